#include "theory/walk.h"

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

static void add_knot(Walk *walk)
{
    Place *knots = walk->knots;
    const double stride =
        KNOT_SPACING * lesser(walk->clearance * walk->loop->cohorts->smoothness,
                              walk->loop->fastest_rate / 4 + knots[3].frequency / 8);
    walk->stride = lesser(stride, 3 * walk->stride);
    const double frequency = knots[3].frequency + greater(walk->stride, 1e-13 * knots[3].frequency);
    const Response response = loop_response(walk->loop, walk->growth + I * frequency);
    for (int i = 0; i < 3; i++)
        knots[i] = knots[i + 1];
    knots[3] = (Place){frequency, response.undelayed};
    walk->clearance = response.clearance;
    walk->knot_count++;

    /* The ceiling diverges at 0, where there is no resonance. */
    if (frequency > walk->loop->fastest_rate / 4)
        walk->rising_ceiling = greater(walk->rising_ceiling, response.ceiling);
    if (frequency > walk->stretch_end) {
        walk->ceiling = walk->rising_ceiling;
        walk->rising_ceiling = 0;
        walk->stretch_end = frequency + walk->loop->fastest_rate;
    }
}

void walk_begin(Walk *walk, const Loop *loop, double growth, double frequency)
{
    *walk =
        (Walk){loop, growth, .clearance = INFINITY, .ceiling = INFINITY,
               .stretch_end = greater(frequency, 0.3 * loop->fastest_rate) + loop->fastest_rate};
    /* The strides grow from almost nothing, so the knots before the first step skip next to
       none. */
    walk->knots[3].frequency =
        greater(frequency, lesser(1e-4 * loop->mean_rate, 0.1 / loop_lateness(loop)));
    walk->stride = 1e-3 * lesser(walk->knots[3].frequency, loop->mean_rate);
    for (int i = 0; i < 3; i++)
        add_knot(walk);
    const Place first = walk->knots[2];
    walk->to =
        (Place){first.frequency, loop_sensed(loop, growth + I * first.frequency, first.gain)};
}

static double complex interpolate(const Place *knots, double frequency)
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
static double turning_of(const Walk *walk)
{
    const double lateness =
        walk->loop->delay + sensor_lateness(walk->loop->sensor, walk->knots[1].frequency);
    return (walk->knots[2].frequency - walk->knots[1].frequency) * lateness;
}

/* How far between the two knots a step ends. */
static double share_at(const Walk *walk, size_t part)
{
    if (walk->parts < MOST_PARTS || part == MOST_PARTS)
        return (double)part / (double)walk->parts;
    const size_t turn = part / STEPS_A_TURN;
    return (double)turn / SAMPLED_TURNS +
           (double)(part % STEPS_A_TURN) * TURN_A_STEP / turning_of(walk);
}

bool walk_on(Walk *walk, double faint, const Context *context, Error *error)
{
    const Place *knots = walk->knots;
    if (walk->part == walk->parts) {
        add_knot(walk);
        const double turns = turning_of(walk);
        const bool is_faint = greater(cabs(knots[1].gain), cabs(knots[2].gain)) *
                                  sensor_ceiling(walk->loop->sensor, knots[1].frequency) <
                              0.6 * faint;
        walk->part = 0;
        walk->parts = is_faint ? 1 : (size_t)clamp(turns / TURN_A_STEP, LEAST_PARTS, MOST_PARTS);
        if ((double)walk->knot_count > MAX_KNOTS)
            return FAIL(error, "the fleet has too many resonances to search");
        if (!context_proceed(context, 0, error))
            return false;
    }
    const double share = share_at(walk, ++walk->part);
    const double frequency = knots[1].frequency + share * (knots[2].frequency - knots[1].frequency);
    const double complex undelayed = share == 1 ? knots[2].gain : interpolate(knots, frequency);
    walk->from = walk->to;
    walk->to = (Place){frequency, loop_sensed(walk->loop, walk->growth + I * frequency, undelayed)};
    return true;
}

bool walk_crosses(const Walk *walk, Place *crossing)
{
    const Place a = walk->from, b = walk->to;
    if ((cimag(a.gain) < 0) == (cimag(b.gain) < 0))
        return false;
    const double share = cimag(a.gain) / cimag(a.gain - b.gain);
    *crossing = (Place){a.frequency + share * (b.frequency - a.frequency),
                        creal(a.gain + share * (b.gain - a.gain))};
    return creal(crossing->gain) > 0;
}

typedef struct {
    const Walk *walk;
    double (*f)(double complex, double);
    double level;
} Equation;

static double residual(double frequency, void *context)
{
    const Equation *equation = context;
    const Walk *walk = equation->walk;
    return equation->f(loop_gain(walk->loop, walk->growth + I * frequency), equation->level);
}

Place walk_polish(const Walk *walk, double (*f)(double complex gain, double level), double level)
{
    Equation equation = {walk, f, level};
    const double low = walk->from.frequency, high = walk->to.frequency, step = high - low;
    /* The interpolant may have put the root just within this step when it is just outside. */
    double root = solve_root_roughly(residual, &equation, low, high, 1e-9);
    if (isnan(root))
        root = solve_root_roughly(residual, &equation, high, high + step, 1e-9);
    if (isnan(root))
        root = solve_root_roughly(residual, &equation, greater(low - step, low / 2), low, 1e-9);
    return (Place){root, isnan(root) ? 0 : loop_gain(walk->loop, walk->growth + I * root)};
}
