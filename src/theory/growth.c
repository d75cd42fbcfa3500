#include "theory/growth.h"

enum { GUESSES_A_HARMONIC = 4, FEW_POLES = 32, MAX_ITERATIONS = 60 };

typedef struct {
    const Loop *loop;
    double gain;
    size_t harmonics;
    double *rates;
    /* Between the harmonics on either side: the strongest crossings, and the peak of |L|. */
    NyquistPoint crossings[MAX_HARMONICS + 2][GUESSES_A_HARMONIC], peak[MAX_HARMONICS + 2];
} RootSearch;

static size_t harmonic_at(const RootSearch *search, double frequency)
{
    return (size_t)clamp(round(frequency / search->loop->mean_rate), 0,
                         (double)search->harmonics + 1);
}

static void record_root(RootSearch *search, double complex root)
{
    const size_t m = harmonic_at(search, cimag(root));
    if (m < 1 || m > search->harmonics)
        return;
    const double complex offset = root / (I * (double)m * search->loop->mean_rate) - 1;
    if (quadrature_holds_at(search->loop->quadrature, offset))
        search->rates[m - 1] = greater(search->rates[m - 1], creal(root));
}

/* Newton's method on log(K L), in which the delay is linear, kept from leaping over a pole. */
static void newton_root(RootSearch *search, double complex lambda)
{
    const Loop *loop = search->loop;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        const LoopResponse here = loop_response(loop, lambda);
        const double reach = lesser(here.clearance, loop->mean_rate / 4), increment = 1e-5 * reach;
        const double complex value = here.undelayed * loop_filter(loop, lambda);
        const double complex beside = loop_response(loop, lambda + increment).undelayed *
                                      loop_filter(loop, lambda + increment);
        const double complex slope = (beside / value - 1) / increment - loop->delay;
        const double complex excess = clog(search->gain * value) - lambda * loop->delay;
        const double complex step = -(creal(excess) + I * remainder(cimag(excess), TWO_PI)) / slope;
        if (!isfinite(cabs(step)))
            return;
        lambda += step * lesser(0.7 * reach / cabs(step), 1);
        if (cabs(step) < 1e-7 * reach) {
            record_root(search, lambda);
            return;
        }
    }
}

/* At weak gain each root sits beside a pole, away from it by K times the residue. */
static void search_from_pole(RootSearch *search, size_t node, size_t harmonic)
{
    const double complex pole = loop_pole(search->loop, node, harmonic);
    if (isnan(creal(pole)))
        return;
    const double increment = 1e-6 * search->loop->mean_rate;
    const double complex shift =
        search->gain * increment / 2 *
        (loop_gain(search->loop, pole + increment) - loop_gain(search->loop, pole - increment));
    if (cabs(shift) < increment)
        record_root(search, pole + shift);
    else if (isfinite(cabs(shift)))
        newton_root(search, pole + shift / (1 + cabs(shift) * (loop_group_delay(search->loop) +
                                                               4 / search->loop->mean_rate)));
}

static void keep_if_strong(NyquistPoint *points, size_t count, NyquistPoint point)
{
    NyquistPoint *weakest = points;
    for (NyquistPoint *other = points; other < points + count; other++)
        if (cabs(other->gain) < cabs(weakest->gain))
            weakest = other;
    if (cabs(point.gain) > cabs(weakest->gain))
        *weakest = point;
}

/* Every root to the right of the line shows as a crossing on it. */
static bool search_from_line(RootSearch *search, double growth, const Context *context,
                             Error *error)
{
    NyquistPath path;
    nyquist_start(&path, search->loop, growth, 0);
    while (path.to.frequency < ((double)search->harmonics + 0.75) * search->loop->mean_rate) {
        if (!nyquist_step(&path, 0, context, error))
            return false;
        const size_t m = harmonic_at(search, path.to.frequency);
        NyquistPoint crossing;
        if (nyquist_crosses(&path, &crossing))
            keep_if_strong(search->crossings[m], GUESSES_A_HARMONIC, crossing);
        keep_if_strong(&search->peak[m], 1, path.to);
    }
    for (size_t m = 0; m <= search->harmonics + 1; m++) {
        for (size_t i = 0; i < GUESSES_A_HARMONIC && search->crossings[m][i].frequency > 0; i++)
            newton_root(search, growth + I * search->crossings[m][i].frequency);
        if (m >= 1 && m <= search->harmonics)
            newton_root(search, growth + I * search->peak[m].frequency);
    }
    return true;
}

/* How a harmonic decays with no feedback. For a distribution that is only a bound, as it is when
   jitter puts a pole out of reach and a lower harmonic's stands in. */
static double free_rate(const Loop *loop, size_t harmonic, bool *bounded)
{
    const Quadrature *quadrature = loop->quadrature;
    if (quadrature->pole_nodes == 0) {
        *bounded = true;
        return 0 - quadrature_depth(quadrature) * (double)harmonic * loop->mean_rate;
    }
    double rate = -INFINITY;
    for (size_t i = 0; i < quadrature->pole_nodes; i++) {
        double own = NAN;
        for (size_t m = harmonic; isnan(own); m--) {
            own = m > 0 ? creal(loop_pole(loop, i, m)) : 0;
            *bounded |= m < harmonic;
        }
        rate = greater(rate, own);
    }
    return rate;
}

bool find_growth_rates(const Loop *loop, double gain, size_t harmonics, const Context *context,
                       double *rates, bool *bounded, Error *error)
{
    const Quadrature *quadrature = loop->quadrature;
    const bool has_many_poles = quadrature->pole_nodes > FEW_POLES;
    RootSearch search = {.loop = loop, .gain = gain, .harmonics = harmonics, .rates = rates};
    for (size_t m = 1; m <= harmonics; m++)
        rates[m - 1] = has_many_poles ? free_rate(loop, m, bounded) : -INFINITY;
    /* Among many poles, a line further right smooths single jobs away and takes fewer steps. */
    const double line =
        has_many_poles ? 8 * GROWTH_FLOOR * loop->mean_rate / TWO_PI : quadrature->growth_floor;
    if (gain > 0 && !search_from_line(&search, line, context, error))
        return false;
    for (size_t m = 1; m <= harmonics && gain > 0 && !has_many_poles; m++)
        for (size_t i = 0; i < quadrature->pole_nodes; i++)
            search_from_pole(&search, i, m);

    for (size_t m = 1; m <= harmonics; m++)
        if (isinf(rates[m - 1]))
            rates[m - 1] = free_rate(loop, m, bounded);
    return true;
}
