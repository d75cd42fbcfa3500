/* Random fleets: the simulation must do what the onset model says. */
#include "plain_jobs.h"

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

/* Strong locking may give way to another pattern, so look at the harmonic's whole history. */
static void expect_order(const char *fleet, double gain, size_t harmonic)
{
    const double ordered = pow(JOBS, -0.25);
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
    expect_order(fleet, gain, harmonic);
}

Test(onset_property, random_fleets_scatter_below_onset_and_order_above)
{
    static const char *const shapes[] = {"normal", "lorentzian", "uniform", "bimodal"};
    for (int trial = 0; trial < CASES(24); trial++) {
        const double duty = draw(0.2, 0.8), spread = draw(0.005, 0.04), delay = draw(0, 2);
        check_fleet(shapes[trial % 4], duty, spread, delay);
    }
}

/* Every other fleet has a cap, which moves the operating point, and every third next to no delay.
 */
static void describe_staged_fleet(char *fleet, size_t size, PlainStages stages, int trial)
{
    const double spread = draw(0.005, 0.02), jitter = draw(0, 0.02), exponent = draw(0.1, 1);
    const double delay = trial % 3 ? draw(0, 2) : 0;
    double level = 0;
    for (size_t k = 0; k < stages.count; k++)
        level += stages.share[k] * stages.level[k];
    const int length = snprintf(
        fleet, size,
        "fleet.period=1 fleet.jobs=%d record.harmonics=%d run.method=grid %s fleet.spread=%g "
        "fleet.jitter=%g throttle.power_exponent=%g throttle.delay=%g ",
        JOBS, HARMONICS, waveform_settings(&stages), spread, jitter, exponent, delay);
    if (trial % 2)
        snprintf(fleet + length, size - (size_t)length, "throttle.cap=%g%%",
                 30 + 70 * (level - 0.2));
}

/* False if no gain near the critical one makes any harmonic grow at the target rate. */
static bool check_staged_fleet(const char *fleet, bool is_coupled)
{
    const double critical = value(solve("%s models=onset", fleet), "onset_gain_critical");
    capsync_result *below =
        solve("%s throttle.gain=%g run.duration=400", fleet, lesser(0.9 * critical, 20));
    EXPECT_NEAR(values(below, "dde_r")[strongest(values(below, "dde_r"))], 0, pow(JOBS, -0.25));
    for (int rung = 1; critical < 20 && rung <= 4; rung++) {
        const double gain = critical * pow(1.2, rung);
        size_t harmonic;
        if (fastest_growth(fleet, gain, &harmonic) < TARGET_GROWTH)
            continue;
        if (is_coupled)
            expect_order(fleet, gain, harmonic);
        else
            cr_expect_gt(value(solve("%s throttle.gain=%g", fleet, gain), "dde_amplification"), 3);
        return true;
    }
    return false;
}

Test(onset_property, so_do_fleets_with_stages)
{
    int ordered = 0;
    for (int trial = 0; trial < CASES(18); trial++) {
        char fleet[1024];
        const PlainStages stages = random_stages();
        describe_staged_fleet(fleet, sizeof fleet, stages, trial);
        /* If all stages slow alike, jobs keep their distances, and only the throttle can ring. */
        bool is_coupled = false;
        for (size_t k = 1; k < stages.count; k++)
            is_coupled |= stages.susceptibility[k] != stages.susceptibility[0];
        ordered += check_staged_fleet(fleet, is_coupled);
    }
    cr_log_info("%d fleets with stages were checked above onset too", ordered);
    cr_expect_geq(ordered, CASES(9));
}

Test(onset_property, with_no_delay_the_throttle_runs_away)
{
    check_fleet("normal", 0.7, 0.02, 0);
}
