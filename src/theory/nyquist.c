#include "theory/nyquist.h"

#include "base/roots.h"

#define KNOT_SPACING 0.4 /* of the clearance */
#define TURN_A_STEP 0.25 /* radians */
#define MAX_KNOTS 5e7

/* If the delay turns L round very many times between two knots, its size hardly changes in one
   turn, and a few whole turns, evenly spaced, find every crossing that could matter. */
enum {
    LEAST_PARTS = 3,
    STEPS_A_TURN = 32,
    SAMPLED_TURNS = 64,
    MOST_PARTS = STEPS_A_TURN * SAMPLED_TURNS
};

static void add_knot(NyquistPath *path)
{
    NyquistPoint *knots = path->knots;
    const double stride =
        KNOT_SPACING * lesser(path->clearance * path->loop->quadrature->smoothness,
                              path->loop->fastest_rate / 4 + knots[3].frequency / 8);
    path->stride = lesser(stride, 3 * path->stride);
    const double frequency = knots[3].frequency + greater(path->stride, 1e-13 * knots[3].frequency);
    const LoopResponse response = loop_response(path->loop, path->growth + I * frequency);
    for (int i = 0; i < 3; i++)
        knots[i] = knots[i + 1];
    knots[3] = (NyquistPoint){.frequency = frequency, .gain = response.undelayed};
    path->clearance = response.clearance;
    path->knot_count++;

    /* The bound diverges at 0, where there is no resonance. */
    if (frequency > path->loop->fastest_rate / 4)
        path->bound_so_far = greater(path->bound_so_far, response.bound);
    if (frequency > path->band_end) {
        path->bound = path->bound_so_far;
        path->bound_so_far = 0;
        path->band_end = frequency + path->loop->fastest_rate;
    }
}

static NyquistPoint sensed_point(const NyquistPath *path, double frequency,
                                 double complex undelayed)
{
    const double complex lambda = path->growth + I * frequency;
    return (NyquistPoint){.frequency = frequency,
                          .gain = loop_sensed(path->loop, lambda, undelayed)};
}

void nyquist_start(NyquistPath *path, const Loop *loop, double growth, double frequency)
{
    *path = (NyquistPath){.loop = loop,
                          .growth = growth,
                          .clearance = INFINITY,
                          .bound = INFINITY,
                          .band_end =
                              greater(frequency, 0.3 * loop->fastest_rate) + loop->fastest_rate};
    /* The first knots lie close together, so the path can pass over no crossing before it starts.
     */
    path->knots[3].frequency =
        greater(frequency, lesser(1e-4 * loop->mean_rate, 0.1 / loop_group_delay(loop)));
    path->stride = 1e-3 * lesser(path->knots[3].frequency, loop->mean_rate);
    for (int i = 0; i < 3; i++)
        add_knot(path);
    path->to = sensed_point(path, path->knots[2].frequency, path->knots[2].gain);
}

static double complex interpolate(const NyquistPoint *knots, double frequency)
{
    double complex sum = 0;
    for (int i = 0; i < 4; i++) {
        double above = 1, below = 1;
        for (int k = 1; k < 4; k++) {
            above *= frequency - knots[(i + k) % 4].frequency;
            below *= knots[i].frequency - knots[(i + k) % 4].frequency;
        }
        sum += knots[i].gain * (above / below);
    }
    return sum;
}

/* How far the delay and the sensor turn L between the two knots, at most. */
static double turning_of(const NyquistPath *path)
{
    const double group_delay =
        path->loop->delay + sensor_group_delay(path->loop->sensor, path->knots[1].frequency);
    return (path->knots[2].frequency - path->knots[1].frequency) * group_delay;
}

/* How far between the two knots a step ends. */
static double share_at(const NyquistPath *path, size_t part)
{
    if (path->parts < MOST_PARTS || part == MOST_PARTS)
        return (double)part / (double)path->parts;
    const size_t turn = part / STEPS_A_TURN;
    return (double)turn / SAMPLED_TURNS +
           (double)(part % STEPS_A_TURN) * TURN_A_STEP / turning_of(path);
}

bool nyquist_step(NyquistPath *path, double negligible, const Context *context, Error *error)
{
    const NyquistPoint *knots = path->knots;
    if (path->part == path->parts) {
        add_knot(path);
        const double turns = turning_of(path);
        const bool is_negligible = greater(cabs(knots[1].gain), cabs(knots[2].gain)) *
                                       loop_filter_bound(path->loop, knots[1].frequency) <
                                   0.6 * negligible;
        path->part = 0;
        path->parts =
            is_negligible ? 1 : (size_t)clamp(turns / TURN_A_STEP, LEAST_PARTS, MOST_PARTS);
        if ((double)path->knot_count > MAX_KNOTS)
            return FAIL(error, "the fleet has too many resonances to search");
        if (!context_proceed(context, 0, error))
            return false;
    }
    const double share = share_at(path, ++path->part);
    const double frequency = knots[1].frequency + share * (knots[2].frequency - knots[1].frequency);
    const double complex undelayed = share == 1 ? knots[2].gain : interpolate(knots, frequency);
    path->from = path->to;
    path->to = sensed_point(path, frequency, undelayed);
    return true;
}

bool nyquist_crosses(const NyquistPath *path, NyquistPoint *crossing)
{
    const NyquistPoint a = path->from, b = path->to;
    if ((cimag(a.gain) < 0) == (cimag(b.gain) < 0))
        return false;
    const double share = cimag(a.gain) / cimag(a.gain - b.gain);
    crossing->frequency = a.frequency + share * (b.frequency - a.frequency);
    crossing->gain = creal(a.gain + share * (b.gain - a.gain));
    return creal(crossing->gain) > 0;
}

typedef struct {
    const NyquistPath *path;
    double (*part)(double complex);
    double level;
} Equation;

static double residual(double frequency, void *context)
{
    const Equation *equation = context;
    const NyquistPath *path = equation->path;
    return equation->part(loop_gain(path->loop, path->growth + I * frequency)) - equation->level;
}

NyquistPoint nyquist_refine(const NyquistPath *path, double (*part)(double complex), double level)
{
    Equation equation = {.path = path, .part = part, .level = level};
    const double low = path->from.frequency, high = path->to.frequency, step = high - low;
    /* The interpolant may have put the root just within this step when it is just outside. */
    double root = solve_root_roughly(residual, &equation, low, high, 1e-9);
    if (isnan(root))
        root = solve_root_roughly(residual, &equation, high, high + step, 1e-9);
    if (isnan(root))
        root = solve_root_roughly(residual, &equation, greater(low - step, low / 2), low, 1e-9);
    return (NyquistPoint){.frequency = root,
                          .gain = isnan(root) ? 0 : loop_gain(path->loop, path->growth + I * root)};
}
