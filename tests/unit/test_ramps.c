#include "support.h"

#define ONE_JOB                                                                          \
    "fleet.jobs=1 fleet.period=10 fleet.duty=0.4 fleet.comm_power=20kW throttle.gain=0 " \
    "start.phases=aligned run.duration=200 record.power_interval=0.05 limits.ramp_time=1 "

/* The swing is 80 kW, so these ramps take 2 s down and 1 s up. */
#define RAMPS "smoother.hold=1 smoother.ramp_down=40%% smoother.ramp_up=80%% "

Test(ramps, make_a_trapezium)
{
    capsync_result *result = solve(ONE_JOB RAMPS);
    const double *watts = values(result, "dde_power_series");
    for (int i = 0; i < 200; i++) {
        const double time = 0.05 * (i + 0.5);
        const double level = clamp(greater(1 - (time - 5) / 2, time - 9), 0, 1);
        EXPECT_NEAR(watts[i], 20e3 + 80e3 * level, 80e3 / 32 + 1);
    }
    EXPECT_RELATIVE(value(result, "dde_power_mean"), 20e3 + 80e3 * 0.65, 1e-6);
    EXPECT_RELATIVE(value(result, "dde_extra_energy"), 80 * 0.25 / 52, 1e-6);
    EXPECT_RELATIVE(value(result, "dde_throughput"), 1, 1e-6);
}

Test(ramps, end_at_the_floor)
{
    capsync_result *result = solve(ONE_JOB RAMPS "smoother.floor=0.6");
    const double mean = 60e3 + 40e3 * 0.575;
    EXPECT_RELATIVE(value(result, "dde_power_mean"), mean, 1e-6);
    EXPECT_RELATIVE(value(result, "dde_extra_energy"), mean / 52e3 - 1, 1e-6);
}

Test(ramps, a_hold_as_long_as_the_gap_leaves_no_swing)
{
    EXPECT_NEAR(value(solve(ONE_JOB "smoother.hold=6"), "dde_power_std"), 0, 1e-3);
}

Test(ramps, each_listed_job_keeps_the_same_seconds)
{
    const char *file =
        scratch_file("period,duty,compute_power,comm_power\n10,0.4,100,20\n20,0.5,300,0\n");
    capsync_result *result = solve("fleet.file=%s throttle.gain=0 run.duration=400 " RAMPS, file);
    EXPECT_RELATIVE(value(result, "dde_power_mean"), 72 + 300 * (10 + 1 + 2.5 / 2 + 1.25 / 2) / 20,
                    1e-6);
}

Test(ramps, bound_the_rate_and_keep_the_timing_of_any_stages)
{
    for (int trial = 0; trial < 20; trial++) {
        const double first = draw(0.1, 0.4), second = draw(0.1, 0.4), rate = draw(0.05, 0.5);
        const Phrase job =
            phrase_format(ONE_JOB "waveform.shares=[%.17g,%.17g,%.17g] waveform.levels=[%g,%g,%g]",
                          first, second, 1 - first - second, draw(0, 1), draw(0, 1), draw(0, 1));
        capsync_result *bare = solve("%s", job.text);
        capsync_result *ramped =
            solve("%s smoother.hold=%g smoother.ramp_up=%g smoother.ramp_down=%g", job.text,
                  draw(0, 2), rate, rate);
        cr_expect_leq(value(ramped, "dde_ramp"), rate * 100e3 + 80e3 / 8);
        cr_expect_leq(value(ramped, "dde_power_peak"), value(bare, "dde_power_peak") + 1e-3);
        EXPECT_RELATIVE(value(ramped, "dde_throughput"), 1, 1e-6);
        EXPECT_NEAR(value(ramped, "dde_extra_energy"),
                    value(ramped, "dde_power_mean") / value(bare, "dde_power_mean") - 1, 1e-5);
    }
}
