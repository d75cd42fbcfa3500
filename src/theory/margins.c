#include "theory/margins.h"

/* Allowances for the interpolant's error, and for a later resonance topping the last band's. */
#define INTERPOLATION_ALLOWANCE 1.03
#define BOUND_ALLOWANCE 1.3

/* The direct loop alone is critical at infinite frequency. Come this close to it, and stop. */
#define DIRECT_TOLERANCE 1e-3

/* Behind a lag or a window, or with stages, L may never cross the axis, so the search must end
 * somewhere. */
#define MAX_SEARCHED_GAIN 1e4

static void lower_to(Margins *margins, double gain, double frequency)
{
    if (gain > 0 && gain < margins->gain) {
        margins->gain = gain;
        margins->frequency = frequency;
    }
}

/* If the fleet only absorbs, Im G is minus a spectral density. So L starts in the lower half plane,
   and the delay must turn it by at least pi before it can cross the positive axis. Short of that, a
   crossing is rounding where G is real, between resonances. Any other fleet may cross at once. */
static double least_turn(const Loop *loop)
{
    return loop->absorbs ? PI : 0;
}

static void check_gain(const NyquistPath *path, Margins *margins)
{
    NyquistPoint crossing;
    if (path->to.frequency * loop_group_delay(path->loop) < least_turn(path->loop) ||
        !nyquist_crosses(path, &crossing) ||
        INTERPOLATION_ALLOWANCE * creal(crossing.gain) * margins->gain < 1)
        return;
    crossing = nyquist_refine(path, cimag, 0);
    if (creal(crossing.gain) > 0)
        lower_to(margins, 1 / creal(crossing.gain), crossing.frequency);
}

/* More delay turns L clockwise, so where |K L| = 1 the margin is its angle over the frequency. */
static double delay_to_turn(const NyquistPath *path, NyquistPoint point)
{
    const double angle = carg(point.gain);
    const bool barely_turned =
        point.frequency * loop_group_delay(path->loop) < least_turn(path->loop) / 4;
    return (angle < (barely_turned ? PI / 4 : 0) ? angle + TWO_PI : angle) / point.frequency;
}

static void check_delay(const NyquistPath *path, double gain, Margins *margins)
{
    if (gain == 0 || gain >= margins->gain)
        return;
    const bool crosses_unity =
        (gain * cabs(path->from.gain) < 1) != (gain * cabs(path->to.gain) < 1);
    if (!crosses_unity || lesser(delay_to_turn(path, path->from), delay_to_turn(path, path->to)) >
                              1.2 * margins->extra_delay)
        return;
    const NyquistPoint unity = nyquist_refine(path, cabs, 1 / gain);
    if (!isnan(unity.frequency))
        margins->extra_delay = lesser(margins->extra_delay, delay_to_turn(path, unity));
}

/* Any sensor but the bare delay has no response at infinite frequency. */
static double direct_at_infinity(const Loop *loop)
{
    return sensor_is_bare(loop->sensor) ? loop->through_power : 0;
}

static bool never_crosses(const Loop *loop)
{
    return loop->absorbs && loop_group_delay(loop) == 0;
}

static bool search_is_complete(const NyquistPath *path, const Margins *margins, double present_gain)
{
    const Loop *loop = path->loop;
    const double bound = BOUND_ALLOWANCE * path->bound;
    const bool wants_delay_margin = present_gain > 0 && present_gain < margins->gain &&
                                    present_gain * direct_at_infinity(loop) < 1;
    /* With no delay the cut in power only pulls L away from the positive axis. */
    if (loop_group_delay(loop) == 0 && !loop->absorbs &&
        (bound - loop->through_power) * margins->gain >= 1)
        return false;
    if (loop_group_delay(loop) == 0 && !wants_delay_margin)
        return true;
    const double gain = loop_group_delay(loop) == 0 ? present_gain : margins->gain;
    const double highest =
        (bound + loop->through_power) * loop_filter_bound(loop, path->to.frequency);
    return highest * gain < 1 + (loop->through_power > 0) * DIRECT_TOLERANCE;
}

bool find_margins(const Loop *loop, double max_gain, double present_gain, const Context *context,
                  Margins *margins, Error *error)
{
    *margins = (Margins){.gain = max_gain, .frequency = NAN, .extra_delay = INFINITY};
    lower_to(margins, 1 / (loop->through_phases * loop->static_response - loop->through_power), 0);
    if (loop->delay > 0)
        lower_to(margins, 1 / direct_at_infinity(loop), INFINITY);

    if ((!sensor_is_bare(loop->sensor) || !loop->absorbs) && isnan(margins->frequency))
        margins->gain = lesser(max_gain, greater(MAX_SEARCHED_GAIN, 2 * present_gain));

    NyquistPath path;
    /* No crossing comes before pi / tau, but far up a list of jobs has so many resonances that it
       is cheaper to come upon the bound from below. */
    const double furthest = (loop->quadrature->pole_nodes > 1 ? 2.5 : 1e9) * loop->fastest_rate;
    const bool starts_at_zero = present_gain > 0 || !loop->absorbs;
    const double start = starts_at_zero ? 0 : lesser(0.8 * PI / loop_group_delay(loop), furthest);
    nyquist_start(&path, loop, loop->quadrature->growth_floor, start);
    while (!search_is_complete(&path, margins, present_gain)) {
        const double gain = never_crosses(loop) ? present_gain : margins->gain;
        if (!nyquist_step(&path, 1 / gain, context, error))
            return false;
        check_gain(&path, margins);
        check_delay(&path, present_gain, margins);
    }
    if (present_gain >= margins->gain || present_gain * direct_at_infinity(loop) >= 1)
        margins->extra_delay = 0;
    if (isnan(margins->frequency))
        margins->gain = max_gain;
    return true;
}

/* Polling makes the true loop the sum of L over all shifts by the polling frequency. */
bool aliases_matter(const Loop *loop, double gain)
{
    enum { SAMPLES = 900, MOST_IMAGES = 16 };
    if (loop->sensor->poll == 0)
        return false;
    const double polling = TWO_PI / loop->sensor->poll, top = 4.5 * loop->fastest_rate;
    const double images = ceil(2 * top / polling), growth = loop->quadrature->growth_floor;
    if (images > MOST_IMAGES)
        return true;
    for (int i = 0; i < SAMPLES; i++) {
        const double frequency = top * (i + 0.5) / SAMPLES;
        if (gain * cabs(loop_gain(loop, growth + I * frequency)) < 0.4)
            continue;
        double others = 0;
        for (int n = -(int)images; n <= (int)images; n++)
            if (n != 0)
                others += cabs(loop_gain(loop, growth + I * fabs(frequency + n * polling)));
        if (gain * others > 0.04)
            return true;
    }
    return false;
}
