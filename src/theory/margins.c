#include "theory/margins.h"

/* Allowances for the interpolant's error, and for a later resonance topping the last stretch's. */
#define ROUGHNESS 1.03
#define CEILING_ALLOWANCE 1.3

/* The direct loop alone is critical at infinite frequency. Come this close to it, and stop. */
#define DIRECT_TOLERANCE 1e-3

/* Behind a lag or a window, L may never cross the axis, so the search must end somewhere. */
#define MAX_SEARCHED_GAIN 1e4

static double imaginary_part(double complex gain, double level)
{
    (void)level;
    return cimag(gain);
}

static double excess_size(double complex gain, double level)
{
    return cabs(gain) - level;
}

static void lower_to(Margins *margins, double gain, double frequency)
{
    if (gain > 0 && gain < margins->gain) {
        margins->gain = gain;
        margins->frequency = frequency;
    }
}

/* The fleet only absorbs: Im G is minus a spectral density. So L starts in the lower half plane,
   and the delay must turn it by at least pi before it can cross the positive axis. Short of that, a
   crossing is rounding where G is real, between resonances. */
static void check_gain(const Walk *walk, Margins *margins)
{
    Place crossing;
    if (walk->to.frequency * loop_lateness(walk->loop) < PI || !walk_crosses(walk, &crossing) ||
        ROUGHNESS * creal(crossing.gain) * margins->gain < 1)
        return;
    crossing = walk_polish(walk, imaginary_part, 0);
    if (creal(crossing.gain) > 0)
        lower_to(margins, 1 / creal(crossing.gain), crossing.frequency);
}

/* More delay turns L clockwise, so where |K L| = 1 the margin is its angle over the frequency. */
static double delay_to_turn(const Walk *walk, Place place)
{
    const double angle = carg(place.gain);
    const bool barely_turned = place.frequency * loop_lateness(walk->loop) < PI / 4;
    return (angle < (barely_turned ? PI / 4 : 0) ? angle + TWO_PI : angle) / place.frequency;
}

static void check_delay(const Walk *walk, double gain, Margins *margins)
{
    if (gain == 0 || gain >= margins->gain ||
        (gain * cabs(walk->from.gain) < 1) == (gain * cabs(walk->to.gain) < 1) ||
        lesser(delay_to_turn(walk, walk->from), delay_to_turn(walk, walk->to)) >
            1.2 * margins->extra_delay)
        return;
    const Place unity = walk_polish(walk, excess_size, 1 / gain);
    if (!isnan(unity.frequency))
        margins->extra_delay = lesser(margins->extra_delay, delay_to_turn(walk, unity));
}

/* Any sensor but the bare delay is deaf at infinite frequency. */
static double direct_at_infinity(const Loop *loop)
{
    return sensor_is_bare(loop->sensor) ? loop->through_power : 0;
}

static bool nothing_left(const Walk *walk, const Margins *margins, double present_gain)
{
    const Loop *loop = walk->loop;
    const double ceiling = CEILING_ALLOWANCE * walk->ceiling;
    const bool wants_delay_margin = present_gain > 0 && present_gain < margins->gain &&
                                    present_gain * direct_at_infinity(loop) < 1;
    if (loop_lateness(loop) == 0 && !wants_delay_margin)
        return true;
    const double gain = loop_lateness(loop) == 0 ? present_gain : margins->gain;
    return (ceiling + loop->through_power) * sensor_ceiling(loop->sensor, walk->to.frequency) *
               gain <
           1 + (loop->through_power > 0) * DIRECT_TOLERANCE;
}

bool find_margins(const Loop *loop, double ceiling, double present_gain, const Context *context,
                  Margins *margins, Error *error)
{
    *margins = (Margins){ceiling, NAN, INFINITY};
    lower_to(margins, 1 / (loop->through_phases * loop->static_response - loop->through_power), 0);
    if (loop->delay > 0)
        lower_to(margins, 1 / direct_at_infinity(loop), INFINITY);

    if (!sensor_is_bare(loop->sensor) && isnan(margins->frequency))
        margins->gain = lesser(ceiling, greater(MAX_SEARCHED_GAIN, 2 * present_gain));

    Walk walk;
    /* No crossing comes before pi / tau, but far up a list of jobs has so many resonances that it
       is cheaper to come upon the ceiling from below. */
    const double furthest = (loop->cohorts->real_kinds > 1 ? 2.5 : 1e9) * loop->fastest_rate;
    const double start = present_gain > 0 ? 0 : lesser(0.8 * PI / loop_lateness(loop), furthest);
    walk_begin(&walk, loop, loop->cohorts->growth_floor, start);
    while (!nothing_left(&walk, margins, present_gain)) {
        if (!walk_on(&walk, 1 / (loop_lateness(loop) == 0 ? present_gain : margins->gain), context,
                     error))
            return false;
        check_gain(&walk, margins);
        check_delay(&walk, present_gain, margins);
    }
    if (present_gain >= margins->gain || present_gain * direct_at_infinity(loop) >= 1)
        margins->extra_delay = 0;
    if (isnan(margins->frequency))
        margins->gain = ceiling;
    return true;
}

/* Polling makes the true loop the sum of L over all shifts by the polling frequency. */
bool aliases_matter(const Loop *loop, double gain)
{
    enum { SAMPLES = 900, MOST_IMAGES = 16 };
    if (loop->sensor->poll == 0)
        return false;
    const double polling = TWO_PI / loop->sensor->poll, top = 4.5 * loop->fastest_rate;
    const double images = ceil(2 * top / polling), growth = loop->cohorts->growth_floor;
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
