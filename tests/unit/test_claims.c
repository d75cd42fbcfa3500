/* The paper's claims that need only the dde model. */
#include "support.h"

#define LONG_RUN "run.duration=1000T record.series=off "

Test(claims, two_jobs_repel_before_half_a_period_and_attract_after)
{
    for (int twentieths = 1; twentieths < 20; twentieths++) {
        if (twentieths == 10)
            continue;
        capsync_result *result = solve(LONG_RUN "fleet.jobs=2 fleet.spread=0 fleet.duty=0.5 "
                                                "throttle.gain=0.1 throttle.delay=%gT",
                                       twentieths / 20.0);
        /* For two equal jobs the squared amplification is 1 plus their correlation. */
        EXPECT_NEAR(square(value(result, "dde_amplification")) - 1, twentieths < 10 ? -1 : 1, 0.02);
    }
}

Test(claims, two_jobs_are_neutral_with_no_delay)
{
    capsync_result *result =
        solve("fleet.file=%s fleet.duty=0.5 throttle.gain=0.1 throttle.delay=0 record.phases=true "
              "run.duration=1000T",
              scratch_file("period,phase\n1,0\n1,0.2\n"));
    EXPECT_NEAR(values(result, "dde_job_rate")[1], values(result, "dde_job_rate")[0], 5e-5);
    EXPECT_NEAR(values(result, "dde_phase")[1] - values(result, "dde_phase")[0], 0.2, 0.02);
}

#define FLIP LONG_RUN "fleet.jobs=500 fleet.spread=0.005 throttle.gain=0.2 throttle.delay=%gT"

Test(claims, the_sign_flips_at_half_a_period)
{
    EXPECT_NEAR(value(solve(FLIP, 0.2), "dde_r"), 0.01, 0.02);
    EXPECT_NEAR(values(solve(FLIP, 0.4), "dde_r")[1], 0.61, 0.05);
    EXPECT_NEAR(value(solve(FLIP, 0.6), "dde_r"), 0.77, 0.03);
    EXPECT_NEAR(value(solve(FLIP, 0.8), "dde_r"), 0.99, 0.01);
    EXPECT_NEAR(value(solve(FLIP, 1.2), "dde_r"), 0.01, 0.02);
}

Test(claims, a_locked_fleet_swings_about_r_root_n_times_as_much)
{
    EXPECT_RELATIVE(value(solve(FLIP, 0.8), "dde_amplification"), 20.7, 0.03);
    EXPECT_RELATIVE(value(solve(FLIP, 0.6), "dde_amplification"), 14.3, 0.05);
}

static double swing_exponent(const char *settings)
{
    return log(value(solve(LONG_RUN "fleet.jobs=4096 %s", settings), "dde_power_std") /
               value(solve(LONG_RUN "fleet.jobs=64 %s", settings), "dde_power_std")) /
           log(64);
}

Test(claims, swing_grows_as_n_when_locked_and_as_its_root_when_not)
{
    EXPECT_NEAR(swing_exponent("throttle.delay=0.75T throttle.gain=0.8"), 1, 0.02);
    EXPECT_NEAR(swing_exponent("throttle.delay=0.25T"), 0.5, 0.05);
    EXPECT_NEAR(value(solve(LONG_RUN "throttle.delay=0.25T"), "dde_amplification"), 0.67, 0.05);
    EXPECT_NEAR(value(solve(LONG_RUN "throttle.delay=0.002T"), "dde_amplification"), 1, 0.15);
}

Test(claims, critical_gain_grows_with_spread)
{
    const double critical[] = {0.1203, 0.2407, 0.4815};
    for (int i = 0; i < 3; i++) {
#define NEAR_ONSET LONG_RUN "fleet.jobs=8000 fleet.spread=%g throttle.gain=%g"
        cr_expect(
            value(solve(NEAR_ONSET, 0.01 * (1 << i), 0.9 * critical[i]), "dde_amplification") < 4);
        cr_expect(
            value(solve(NEAR_ONSET, 0.01 * (1 << i), 1.1 * critical[i]), "dde_amplification") > 8);
    }
}

Test(claims, a_delay_that_protects_the_fundamental_locks_the_third_harmonic)
{
#define THIRD LONG_RUN "fleet.duty=0.5 throttle.gain=0.3 throttle.delay=0.25T fleet.spread=%g"
    const double *r = values(solve(THIRD, 0.002), "dde_r");
    EXPECT_NEAR(r[2], 0.93, 0.03);
    EXPECT_NEAR(r[0], 0.01, 0.02);
    EXPECT_NEAR(values(solve(THIRD, 0.01), "dde_r")[2], 0, 0.1);
}

Test(claims, a_cap_that_scattered_jobs_never_reach_can_hold_aligned_ones_together)
{
#define PEAK_CAP \
    LONG_RUN "throttle.cap=82.5%% throttle.power_exponent=0 throttle.delay=0.75T throttle.gain=1 "
    EXPECT_NEAR(value(solve(PEAK_CAP), "dde_r"), 0.03, 0.01);
    EXPECT_NEAR(value(solve(PEAK_CAP "start.phases=aligned"), "dde_r"), 0.81, 0.02);
}
