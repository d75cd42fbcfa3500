/* Rates, jitter, starts and the operating point. */
#include "control/operating_point.h"
#include "fleet/jitter.h"
#include "fleet/phase.h"
#include "fleet/rates.h"
#include "support.h"

#include <gsl/gsl_statistics_double.h>

enum { MANY = 20000 };

static double *offsets(int distribution, double spread, double cutoff)
{
    static double e[MANY];
    for (size_t i = 0; i < MANY; i++)
        e[i] = ((double)i + 0.5) / MANY;
    rates_from_quantiles(
        &(FleetSettings){.spread = spread, .cutoff = cutoff, .distribution = distribution}, e,
        MANY);
    return e;
}

Test(rates, have_the_stated_spread)
{
    EXPECT_RELATIVE(gsl_stats_sd(offsets(RATES_NORMAL, 0.02, 0.5), 1, MANY), 0.02, 1e-3);
    EXPECT_RELATIVE(gsl_stats_sd(offsets(RATES_UNIFORM, 0.02, 0.5), 1, MANY), 0.02 / sqrt(3), 1e-3);
    EXPECT_RELATIVE(gsl_stats_sd(offsets(RATES_BIMODAL, 0.02, 0.5), 1, MANY), 0.02 * sqrt(1.16),
                    1e-3);
    EXPECT_RELATIVE(offsets(RATES_LORENTZIAN, 0.02, INFINITY)[3 * MANY / 4], 0.02, 1e-3);
}

Test(rates, follow_their_density_when_cut)
{
    for (int shape = RATES_NORMAL; shape <= RATES_BIMODAL; shape++) {
        const FleetSettings fleet = {.spread = 0.1, .cutoff = 0.08, .distribution = shape};
        const double *e = offsets(shape, fleet.spread, fleet.cutoff);
        EXPECT_NEAR(e[MANY - 1], 0.08, 1e-4);
        for (size_t i = 1; i < MANY; i += 997)
            EXPECT_RELATIVE(1 / (MANY * (e[i] - e[i - 1])), creal(rates_density(&fleet, e[i])),
                            1e-3);
    }
}

Test(jitter, has_mean_one_and_the_stated_deviation)
{
    const Fleet fleet = {.period.shared = 2, .jitter.shared = 0.2, .seed = 1};
    static double lengths[MANY];
    for (size_t i = 0; i < MANY; i++)
        lengths[i] = job_iteration(&fleet, i % 100, (int64_t)i / 100).last;
    EXPECT_NEAR(gsl_stats_mean(lengths, 1, MANY), 2, 4 * 0.4 / sqrt(MANY));
    EXPECT_RELATIVE(gsl_stats_sd(lengths, 1, MANY), 0.4, 0.03);
}

Test(phases, theta_is_the_share_of_time_gone)
{
    for (int i = 0; i < 100; i++) {
        const double duty = draw(0.01, 0.99), speed = draw(0.1, 1.9), x = draw(0, 1);
        const double stretch = stretch_at(&two_level_waveform, duty, speed);
        StageBounds bounds;
        stage_bounds(&bounds, &two_level_waveform, duty, speed, stretch);
        const double theta = theta_of(&bounds, x);
        EXPECT_NEAR(map_phase(theta, bounds.theta, bounds.x, 2), x, 1e-13);
        EXPECT_NEAR(theta * stretch, x + lesser(x, duty) * (1 / speed - 1), 1e-13);
    }
}

Test(operating_point, matches_worked_examples)
{
    Waveform waveform = two_level_waveform;
    const Fleet fleet = {
        .count = 1, .duty.shared = 0.7, .waveforms = &waveform, .clocks = TWO_LEVEL_CLOCKS};
    ThrottledFleet system = {
        &fleet, .throttle = {&cap_law, .gain = 0.5, .setpoint = 0.5, .max_slowdown = 0.9}};
    EXPECT_NEAR(operating_point(&system).slowdown, 0.11219, 5e-6);
    system.throttle.setpoint = 0.4;
    system.curve = (PowerCurve){1, 1};
    EXPECT_NEAR(operating_point(&system).slowdown, 0.11961, 5e-6);
    system.throttle.setpoint = 0.8;
    cr_expect(operating_point(&system).slowdown == 0);
    system = (ThrottledFleet){
        &fleet, .throttle = {&cap_law, .gain = 50, .setpoint = 0.1, .max_slowdown = 0.9}};
    EXPECT_NEAR(operating_point(&system).slowdown, 0.9, 1e-15);
}

Test(starts, have_the_order_that_they_promise)
{
#define AT_START(settings) values(solve("run.duration=2T %s", settings), "dde_r_series")
    const double *r = AT_START("start.phases=even");
    cr_expect(r[0] < 1e-6 && r[3] < 1e-6);
    r = AT_START("start.phases=aligned start.clusters=3 fleet.jobs=999");
    cr_expect(r[0] < 1e-3 && r[2] > 0.999 && r[2] < 1);
    EXPECT_NEAR(AT_START("start.phases=aligned start.fraction=0.4")[0], 0.4, 0.06);
    /* Steady throttling alone is not order. */
    r = AT_START("start.phases=even throttle.cap=40% throttle.delay=1 throttle.power_exponent=0");
    cr_expect(r[0] < 1e-6 && r[2] < 1e-3);
}
