#include "control/throttle.h"
#include "support.h"

#define PI_LAW "throttle.law=pi fleet.period=1 throttle.power_exponent=2 "

Test(pi, holds_the_mean_at_a_feasible_cap)
{
    for (int trial = 0; trial < 12; trial++) {
        const double cap = draw(5.5e6, 7.3e6), delay = trial % 4 == 0 ? 0 : draw(0, 1.5);
        capsync_result *result =
            solve(PI_LAW "fleet.jobs=100 throttle.cap=%.17g throttle.delay=%g throttle.gain=%g "
                         "throttle.integral_time=%g throttle.rate_limit=%s sensor.poll=%g "
                         "start.phases=%s run.duration=1200",
                  cap, delay, draw(0.1, 0.5), draw(2, 10), trial % 2 ? "0.05" : "none",
                  trial % 3 ? 0 : 0.3, trial < 6 ? "random" : "aligned");
        EXPECT_RELATIVE(value(result, "dde_power_mean"), cap, 1e-3);
    }
}

/* The command after a steady error has lasted for `steps` of 10 ms. */
static double command_after(const Throttle *throttle, LawState *state, double error, int steps)
{
    const double reading = throttle->setpoint + error;
    double command = NAN;
    for (int i = 0; i < steps; i++)
        pi_law.step(throttle, state, (Steps){.count = 1, .length = 0.01, .run_end = INFINITY},
                    (Readings){.mean = &reading}, &command);
    return command;
}

static Throttle pi_throttle(const char *rate_limit)
{
    const Point *point = point_with(PI_LAW "throttle.cap=1 throttle.delay=1 throttle.gain=0.5 "
                                           "throttle.integral_time=4 throttle.rate_limit=%s",
                                    rate_limit);
    return throttle_for(&point->settings, &(Plant){.swing = 1});
}

Test(pi, follows_its_closed_form_and_does_not_wind_up)
{
    const Throttle throttle = pi_throttle("none");
    LawState state = {0};
    EXPECT_NEAR(command_after(&throttle, &state, 0.2, 100), 0.5 * 0.2 * (1 + 0.995 / 4), 1e-12);
    EXPECT_NEAR(command_after(&throttle, &state, 1, 100000), 0.9, 0);
    EXPECT_NEAR(command_after(&throttle, &state, -0.2, 1), 0.9 - 0.1 * (1 + 0.005 / 4), 1e-12);
    EXPECT_NEAR(command_after(&throttle, &state, -1, 100000), 0, 0);
    EXPECT_NEAR(command_after(&throttle, &state, 0.2, 1), 0.1 * (1 + 0.005 / 4), 1e-12);
}

Test(pi, keeps_to_its_rate_limit)
{
    const Throttle throttle = pi_throttle("0.02");
    LawState state = {0};
    EXPECT_NEAR(command_after(&throttle, &state, 1, 1000), 0.2, 1e-9);
    /* The integral leads by 0.08 at most, so a proportional part of -0.1 turns it back at once. */
    EXPECT_NEAR(command_after(&throttle, &state, -0.2, 10), 0.198, 1e-9);
}

/* At onset the amplification passes N^(1/4), midway on a log scale from chance to full order. */
static double swing_over_threshold(const char *loop, double share_of_critical)
{
    capsync_result *result =
        solve(PI_LAW "%s throttle.gain=%gKc throttle.cap=70%% fleet.jobs=20000 run.method=grid "
                     "run.duration=1000T run.transient=70%% record.spectrum=false",
              loop, share_of_critical);
    return value(result, "dde_amplification") / pow(20000, 0.25);
}

Test(pi, onset_is_within_five_percent_of_the_simulated_threshold)
{
    static const char *const loops[] = {
        "throttle.delay=0.75 throttle.integral_time=10",
        "throttle.delay=0.6 throttle.integral_time=0.4",
        "throttle.delay=0.3 throttle.integral_time=1 sensor.lags=[0.1] sensor.window=0.5",
        "throttle.delay=3 throttle.integral_time=0.5 sensor.window=1"};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        const double below = swing_over_threshold(loops[i], 0.95),
                     above = swing_over_threshold(loops[i], 1.05);
        cr_expect(below < 1 && above > 1, "%s: %g and %g", loops[i], below, above);
    }
}

Test(pi, the_averaged_model_grows_as_onset_says)
{
    capsync_result *result = solve(
        PI_LAW "models=[averaged,onset] throttle.cap=70%% throttle.delay=0.6 throttle.gain=0.03 "
               "throttle.integral_time=0.1 fleet.spread=0 fleet.jobs=2000 start.phases=random "
               "record.harmonics=1 averaged.harmonics=1 run.duration=200");
    const double *r = values(result, "averaged_r_series");
    size_t from = 0, to = 0;
    for (; to + 1 < count_of(result, "averaged_r_series") && r[to] < 0.2; to++)
        from = r[to] < 0.05 ? to : from;
    EXPECT_RELATIVE(log(r[to] / r[from]) / (double)(to - from), value(result, "onset_growth_rate"),
                    0.1);
}
