/* Kicks, detuning and timetables. */
#include "support.h"

static const char *const methods[] = {"exact", "grid"};

Test(kick, restarts_its_share_of_the_jobs)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
#define FREE                                                                           \
    "throttle.gain=0 fleet.period=1 fleet.spread=0 start.phases=even run.duration=10 " \
    "record.phases=on "
        capsync_result *result =
            solve(FREE "kick.at=4.25 kick.fraction=0.3 run.method=%s", methods[i]);
        capsync_result *spared = solve(FREE);
        int restarted = 0;
        for (size_t job = 0; job < 1000; job++) {
            const double x = values(result, "dde_phase")[job],
                         free = values(spared, "dde_phase")[job];
            if (fabs(x - free) < 1e-7)
                continue;
            restarted++;
            EXPECT_NEAR(x, floor(free - 5.75 + 1e-7) + 5.75 + 0.5e-3, 0.5e-3);
        }
        cr_expect_eq(restarted, 300);
        EXPECT_NEAR(values(result, "dde_r_series")[4 * 4], 0, 1e-6);
        EXPECT_NEAR(values(result, "dde_r_series")[4 * 5], 0.3, 0.05);
    }
}

Test(scatter, both_methods_agree)
{
    static const char *const cases[] = {
        "kick.at=7.3 kick.fraction=0.5",
        "kick.at=0 throttle.delay=0.005",
        "scatter.detune=0.1 fleet.jitter=0.02",
        "scatter.timetable=0.3 fleet.jitter=0.01 scatter.clock_error=0.05 kick.at=9",
        "scatter.timetable=0.2 throttle.delay=0.01 start.phases=aligned",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
#define SHORT                                                                            \
    "fleet.period=1 fleet.jobs=300 run.duration=20 record.phases=on run.step=T/4096 %s " \
    "run.method=%s"
        capsync_result *exact = solve(SHORT, cases[i], "exact"),
                       *grid = solve(SHORT, cases[i], "grid");
        EXPECT_NEAR(rms_difference(exact, grid, "dde_phase"), 0, 1e-5);
        EXPECT_NEAR(rms_difference(exact, grid, "dde_r_series"), 0, 1e-5);
    }
}

Test(detune, slows_each_job_by_its_rank_and_costs_half_its_depth)
{
#define ALONE "throttle.gain=0 fleet.jobs=100 fleet.sampling=random record.phases=on "
    const double *natural = values(solve(ALONE), "dde_job_rate");
    capsync_result *result = solve(ALONE "scatter.detune=0.1");
    for (size_t i = 0; i < 100; i++) {
        int faster = 0;
        for (size_t j = 0; j < 100; j++)
            faster += natural[j] > natural[i];
        EXPECT_RELATIVE(values(result, "dde_job_rate")[i],
                        natural[i] * (1 - 0.1 * (faster + 0.5) / 100), 1e-8);
    }
    EXPECT_NEAR(value(result, "dde_throughput"), 0.95, 1e-8);
    EXPECT_RELATIVE(value(result, "dde_power_mean"), 100 * (30e3 + 70e3 * 0.7 * 0.95), 1e-3);
}

Test(detune, moves_the_critical_gain_as_a_list_of_such_jobs_does)
{
#define DETUNED \
    "models=onset record.harmonics=1 throttle.gain=1.5 throttle.delay=%g scatter.detune=%g "
#define DENSITY "fleet.period=1 fleet.spread=0.01"
    /* The list's growth floor raises its critical gain by a per cent or so. */
    EXPECT_RELATIVE(value(solve(DETUNED DENSITY, 0.75, 0.05), "onset_gain_critical"),
                    value(solve(DETUNED REFERENCE_FLEET, 0.75, 0.05), "onset_gain_critical"),
                    0.015);
    EXPECT_RELATIVE(value(solve(DETUNED DENSITY, 1.15, 0.1), "onset_growth_rate"),
                    value(solve(DETUNED REFERENCE_FLEET, 1.15, 0.1), "onset_growth_rate"), 0.002);
    EXPECT_RELATIVE(value(solve("models=onset scatter.detune=1e-9"), "onset_gain_critical"),
                    0.24071, 2e-3);
}

Test(timetable, flattens_the_power_at_the_cost_of_its_slack)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        capsync_result *result = solve("fleet.spread=0 start.phases=aligned scatter.timetable=0.25 "
                                       "record.phases=on run.duration=40T run.method=%s",
                                       methods[i]);
        EXPECT_NEAR(value(result, "dde_throughput"), 0.8, 1e-6);
        EXPECT_NEAR(value(result, "dde_amplification"), 0, 0.01);
        EXPECT_NEAR(value(result, "dde_r"), 0, 1e-5);
        EXPECT_RELATIVE(value(result, "dde_power_mean"), 30e6 + 70e6 * 0.7 * 0.8, 1e-6);
        /* With no slack the slowest job still meets every slot. */
        result =
            solve("throttle.gain=0 fleet.jobs=5 scatter.timetable=0 record.phases=on run.method=%s",
                  methods[i]);
        EXPECT_RELATIVE(values(result, "dde_job_rate")[0], values(result, "dde_job_rate")[4], 1e-3);
    }
}

Test(timetable, a_late_job_waits_for_its_next_slot)
{
    /* Always slowed by a half, a job needs 1.7 periods, and so takes every second slot. */
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        EXPECT_NEAR(value(solve("fleet.spread=0 scatter.timetable=0.1 throttle.cap=1W "
                                "throttle.gain=10 throttle.delay=1 "
                                "throttle.power_exponent=0 throttle.max_slowdown=0.5 run.method=%s",
                                methods[i]),
                          "dde_throughput"),
                    1 / 2.2, 1e-3);
}
