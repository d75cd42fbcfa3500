#include "theory/oa_states.h"

#include "base/roots.h"

#include <complex.h>

enum { FOLD_SAMPLES = 48, ANGLE_SAMPLES = 96 };

typedef struct {
    LorentzianFleet fleet;
    double k;
    double width;    /* gamma (1 + r^2) / (1 - r^2), for a state of given r */
    double coupling; /* for a state of given kappa */
} Branch;

static double frequency_at(const Branch *branch, double angle)
{
    return ((2 * branch->k + 1) * PI + angle + branch->fleet.lead) / branch->fleet.delay;
}

static Branch nearest_branch(LorentzianFleet fleet, double shift)
{
    return (Branch){.fleet = fleet,
                    .k = round((fleet.rate * fleet.delay - fleet.lead) / TWO_PI - 0.75) + shift};
}

/* For a given r the two equations become  Omega - omega = width cot(alpha). */
static double angle_excess(double angle, void *context)
{
    const Branch *branch = context;
    return angle - atan2(branch->width, frequency_at(branch, angle) - branch->fleet.rate);
}

/* The coupling of the branch's state whose width is gamma e^(log_ratio). */
static double coupling_of(double log_ratio, void *context)
{
    Branch *branch = context;
    branch->width = branch->fleet.width * exp(log_ratio);
    const double detuning =
        frequency_at(branch, solve_root(angle_excess, branch, 0, PI)) - branch->fleet.rate;
    return 2 * hypot(branch->width, detuning) / (1 + tanh(log_ratio / 2));
}

double coupling_at_onset(LorentzianFleet fleet)
{
    double least = INFINITY;
    for (int shift = -1; shift <= 1; shift++) {
        Branch branch = nearest_branch(fleet, shift);
        least = lesser(least, coupling_of(0, &branch));
    }
    return least;
}

double coupling_at_fold(LorentzianFleet fleet)
{
    /* A state's coupling is at least its width, which bounds the search. */
    double least = coupling_at_onset(fleet);
    const double spacing = log(least / fleet.width) / FOLD_SAMPLES;
    for (int shift = -1; shift <= 1; shift++) {
        Branch branch = nearest_branch(fleet, shift);
        /* The first step is short, to catch a fold that has only just left r = 0. */
        double low = 0, middle = 0, high = 1e-4 * spacing;
        double here = coupling_of(0, &branch), after = coupling_of(high, &branch);
        for (int i = 1; i <= FOLD_SAMPLES; i++) {
            const double before = here;
            low = middle;
            middle = high;
            high = i * spacing;
            here = after;
            after = coupling_of(high, &branch);
            if (here < before && here <= after)
                least = lesser(least, solve_minimum(coupling_of, &branch, low, middle, high));
        }
    }
    return least;
}

/* For a given kappa the two equations become  Omega - omega = kappa cos(alpha) - gamma cot(alpha).
 */
static double frequency_excess(double angle, void *context)
{
    const Branch *branch = context;
    return frequency_at(branch, angle) - branch->fleet.rate - branch->coupling * cos(angle) +
           branch->fleet.width / tan(angle);
}

/* A disturbance e^(lambda t) of the state needs D(lambda) = 0, where with E = e^(-lambda tau)
       D = (lambda - a - b E) (lambda - conj(a) - conj(b) E) - |c|^2 E^2.
   One root is 0, the free phase. By the argument principle the rest are all on the left if
   D / lambda turns by a quarter of a circle up the imaginary axis. */
static bool is_stable(LorentzianFleet fleet, double coupling, RotatingState state)
{
    const double complex lag = cexp(I * (state.frequency * fleet.delay - fleet.lead));
    const double c = coupling / 2 * square(state.r);
    const double complex a = I * (fleet.rate - state.frequency) - fleet.width - 2 * I * c * lag;
    const double complex b = -I * coupling / 2 * conj(lag);
    const double end = 4 * (cabs(a) + cabs(b) + c);
    const double longest_step = lesser(0.1 / fleet.delay, end / 400);

    double turned = 0, frequency = 1e-7 * lesser(end, 1 / fleet.delay);
    double complex last = 0;
    while (frequency < end) {
        const double complex lambda = I * frequency, e = cexp(-lambda * fleet.delay);
        const double complex d =
            ((lambda - a - b * e) * (lambda - conj(a) - conj(b) * e) - c * c * e * e) / lambda;
        turned += last == 0 ? 0 : carg(d / last);
        last = d;
        frequency += lesser(frequency / 4, longest_step);
    }
    return fabs(turned - PI / 2) < PI / 2;
}

static void search_branch(Branch *branch, RotatingState *best)
{
    const double least_sine = 2 * branch->fleet.width / branch->coupling;
    const double first = asin(least_sine), spacing = (PI - 2 * first) / ANGLE_SAMPLES;
    for (int i = 0; i < ANGLE_SAMPLES; i++) {
        const double low = first + i * spacing, high = low + spacing;
        if ((frequency_excess(low, branch) < 0) == (frequency_excess(high, branch) < 0))
            continue;
        const double angle = solve_root(frequency_excess, branch, low, high);
        const RotatingState state = {.r = sqrt(1 - least_sine / sin(angle)),
                                     .frequency = frequency_at(branch, angle)};
        if (state.r > best->r && is_stable(branch->fleet, branch->coupling, state))
            *best = state;
    }
}

RotatingState strongest_stable_state(LorentzianFleet fleet, double coupling)
{
    RotatingState best = {.r = 0, .frequency = NAN};
    /* No state is further than kappa from the mean rate. */
    const int reach = (int)(coupling * fleet.delay / TWO_PI) + 1;
    for (int i = 0; coupling > 2 * fleet.width && i <= 2 * reach; i++) {
        const int outwards = i % 2 ? -(i + 1) / 2 : i / 2;
        Branch branch = nearest_branch(fleet, outwards);
        branch.coupling = coupling;
        search_branch(&branch, &best);
    }
    return best;
}
