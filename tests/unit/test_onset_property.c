/* Random fleets: the simulation must do what the onset model says. */
#include "support.h"

#include <stdio.h>

enum { JOBS = 8000, HARMONICS = 24 };

#define TARGET_GROWTH 0.03

static size_t strongest(const double *by_harmonic)
{
    size_t best = 0;
    for (size_t m = 1; m < HARMONICS; m++)
        if (by_harmonic[m] > by_harmonic[best])
            best = m;
    return best;
}

static double fastest_growth(const char *fleet, double gain, size_t *harmonic)
{
    const double *rates =
        values(solve("%s models=onset throttle.gain=%.12g", fleet, gain), "onset_growth_rate");
    *harmonic = strongest(rates);
    return rates[*harmonic];
}

/* The gain at which some harmonic grows at the target rate, if there is one below `limit`. */
static double gain_for_growth(const char *fleet, double low, double limit, size_t *harmonic)
{
    if (fastest_growth(fleet, limit, harmonic) < TARGET_GROWTH)
        return NAN;
    double high = limit;
    while (high > 1.001 * low) {
        const double middle = sqrt(low * high);
        *(fastest_growth(fleet, middle, harmonic) < TARGET_GROWTH ? &low : &high) = middle;
    }
    fastest_growth(fleet, high, harmonic);
    return high;
}

static void check_fleet(const char *shape, double duty, double spread, double delay)
{
    char fleet[256];
    snprintf(
        fleet, sizeof fleet,
        "fleet.period=1 fleet.jobs=%d record.harmonics=%d run.method=grid fleet.distribution=%s "
        "fleet.duty=%g fleet.spread=%g throttle.delay=%g",
        JOBS, HARMONICS, shape, duty, spread, delay);
    /* The line between scattered and ordered, as in docs/theory.md. */
    const double ordered = pow(JOBS, -0.25), runaway = 1 / (duty * (1 - duty));
    const double critical = value(solve("%s models=onset", fleet), "onset_gain_critical");

    capsync_result *below = solve("%s throttle.gain=0.9Kc run.duration=600", fleet);
    EXPECT_NEAR(values(below, "dde_r")[strongest(values(below, "dde_r"))], 0, ordered);
    EXPECT_NEAR(value(below, "dde_throttle_mean"), 0, 0.05);

    size_t harmonic;
    const double gain = gain_for_growth(fleet, critical, 0.999 * runaway, &harmonic);
    if (isnan(gain)) {
        /* The static runaway comes first: the slowdown leaves its operating point. */
        capsync_result *above =
            solve("%s throttle.gain=%g run.duration=600", fleet, 1.15 * runaway);
        cr_expect(fabs(value(above, "dde_throttle_mean")) > 0.1, "no runaway: %s", fleet);
        cr_log_info("checked as a static runaway: %s", fleet);
        return;
    }
    /* Strong locking may give way to another pattern, so look at the harmonic's whole history. */
    capsync_result *above = solve("%s throttle.gain=%g run.duration=400", fleet, gain);
    const double *series = values(above, "dde_r_series");
    size_t time = 0;
    while (time < 400 && series[time * HARMONICS + strongest(series + time * HARMONICS)] < ordered)
        time++;
    double peak = 0;
    for (; time <= 400; time++)
        peak = fmax(peak, series[time * HARMONICS + harmonic]);
    cr_expect(peak > ordered, "r_%zu reaches only %g at gain %g: %s", harmonic + 1, peak, gain,
              fleet);
}

Test(onset_property, random_fleets_scatter_below_onset_and_order_above)
{
    static const char *const shapes[] = {"normal", "lorentzian", "uniform", "bimodal"};
    for (int trial = 0; trial < 24; trial++) {
        const double duty = draw(0.2, 0.8), spread = draw(0.005, 0.04), delay = draw(0, 2);
        check_fleet(shapes[trial % 4], duty, spread, delay);
    }
}

Test(onset_property, with_no_delay_the_throttle_runs_away)
{
    check_fleet("normal", 0.7, 0.02, 0);
}
