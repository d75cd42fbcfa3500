/* Stages, pauses, starts and stops in the dde model. */
#include "plain_jobs.h"

#include <stdio.h>

#define THREE_STAGES                                               \
    "waveform.shares=[0.3,0.45,0.25] waveform.levels=[1,0.6,0.2] " \
    "waveform.susceptibility=[1,0.5,0.25] "

/* Its mean level, and the variance of that. */
#define MEAN_LEVEL (0.3 + 0.45 * 0.6 + 0.25 * 0.2)
#define LEVEL_VARIANCE (0.3 + 0.45 * 0.36 + 0.25 * 0.04 - MEAN_LEVEL * MEAN_LEVEL)

static const char *const methods[] = {"exact", "grid"};

static double worst_error(capsync_result *result, const double *phases)
{
    double worst = 0;
    for (size_t i = 0; i < count_of(result, "dde_phase"); i++) {
        const double error = fabs(values(result, "dde_phase")[i] - phases[i]);
        worst = error <= worst ? worst : error;
    }
    return worst;
}

Test(stages, exact_agrees_with_an_independent_integrator)
{
    for (int trial = 0; trial < 12; trial++) {
        PlainFleet fleet = random_plain_fleet(trial < 2 ? 2 : PLAIN_JOBS, trial % 2);
        fleet.delay = trial % 3 ? round(draw(0, 1500)) / 1000 : 0;
        double phases[PLAIN_JOBS];
        const double power = integrate_plainly(&fleet, phases);
        capsync_result *result = solve("%s run.method=exact", plain_settings(&fleet));
        EXPECT_NEAR(worst_error(result, phases), 0, 1e-9);
        EXPECT_RELATIVE(value(result, "dde_power_mean"), power, 1e-10);
    }
}

Test(stages, so_does_a_fine_grid_with_a_power_curve_and_gap_filling)
{
    for (int trial = 0; trial < 8; trial++) {
        PlainFleet fleet = random_plain_fleet(12, trial % 4);
        fleet.delay = trial % 2 ? 0.75 : 0;
        fleet.exponent = trial % 2 ? 1.5 : 0;
        fleet.floor = trial < 4 ? 0 : 0.5;
        fleet.duration = 10;
        double phases[PLAIN_JOBS];
        const double power = integrate_plainly(&fleet, phases), step = 0x1p-15;
        capsync_result *result =
            solve("%s run.method=grid run.step=%.17g", plain_settings(&fleet), step);
        EXPECT_NEAR(worst_error(result, phases), 0, 1e-6);
        EXPECT_RELATIVE(value(result, "dde_power_mean"), power, 1e-6);
    }
}

/* Edges that chance to share a step add an error of the order 3/2, which falls as one over the root
   of the number of jobs, as it does with two levels. So the fleet is large, and half of it aligned.
 */
Test(stages, grid_is_second_order)
{
    static const char *const extras[] = {"", "throttle.delay=0",
                                         "pause.every=5 pause.length=0.7 pause.power=9kW",
                                         "throttle.power_exponent=1 smoother.floor=0.4"};
    for (size_t trial = 0; trial < 2 * COUNT_OF(extras); trial++) {
        const PlainStages stages = random_stages();
        const char *extra = extras[trial % COUNT_OF(extras)];
#define SMOOTH                                                                                   \
    "fleet.period=1 fleet.jobs=10000 fleet.spread=0.03 start.phases=aligned start.fraction=0.5 " \
    "run.duration=12 record.phases=true %s %s "
        capsync_result *reference =
            solve(SMOOTH "%s", waveform_settings(&stages), extra,
                  strstr(extra, "floor") ? "run.method=grid run.step=T/8192" : "run.method=exact");
        /* With no delay the third-order term is large, and has not died away at T/64. */
        const int coarse = strstr(extra, "delay") ? 256 : 64;
        double errors[2];
        for (int i = 0; i < 2; i++)
            errors[i] = rms_difference(reference,
                                       solve(SMOOTH "run.method=grid run.step=T/%d",
                                             waveform_settings(&stages), extra, coarse << 2 * i),
                                       "dde_phase");
        cr_log_info("order %.2f", log2(errors[0] / errors[1]) / 2);
        EXPECT_NEAR(log2(errors[0] / errors[1]) / 2, 2, 0.15);
    }
}

static PlainStages split_stage(PlainStages stages, size_t k, double part)
{
    double *const lists[] = {stages.share, stages.level, stages.susceptibility};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        memmove(lists[i] + k + 1, lists[i] + k, (stages.count - k) * sizeof(double));
    stages.share[k] *= part;
    stages.share[k + 1] *= 1 - part;
    stages.count++;
    return stages;
}

/* The grid rounds each stage to a tick, 6e-11 of a period here, and the run amplifies that. */
Test(stages, splitting_a_stage_changes_nothing_beyond_rounding)
{
    static const char *const extras[] = {
        "run.method=exact fleet.jitter=0.03 kick.at=7.3",
        "run.method=exact scatter.timetable=0.2",
        "run.method=exact scatter.detune=0.1 smoother.overhead=0.05 pause.every=3 pause.length=0.4",
        "throttle.delay=0 throttle.power_exponent=2 smoother.floor=0.5",
        "throttle.cap=60% throttle.delay=0.02 throttle.power_exponent=3 sensor.lags=[0.1] "
        "kick.at=3",
        "throttle.cap=60% throttle.delay=0.3 throttle.power_exponent=1 throttle.law=dimmer "
        "sensor.poll=0.7",
        "throttle.delay=0.3 throttle.power_exponent=1 "
        "domains=[{name:\thall,cap:\t60%},{name:\track,parent:\thall,count:\t3}]",
    };
    for (size_t trial = 0; trial < 4 * COUNT_OF(extras); trial++) {
        PlainStages stages = {2, {0.7, 0.3}, {1, 0}, {1, 0}};
        if (trial >= COUNT_OF(extras))
            do
                stages = random_stages();
            while (stages.count == PLAIN_STAGES);
        const PlainStages split =
            split_stage(stages, (size_t)draw(0, (double)stages.count), draw(0.1, 0.9));
        const char *extra = extras[trial % COUNT_OF(extras)];
#define RUN "fleet.period=1 fleet.jobs=60 run.duration=15 record.phases=true run.method=grid %s %s"
        capsync_result *whole = solve(RUN, extra, waveform_settings(&stages));
        capsync_result *parts = solve(RUN, extra, waveform_settings(&split));
        const double tolerance = strstr(extra, "exact") ? 1e-11 : 1e-7;
        EXPECT_NEAR(rms_difference(whole, parts, "dde_amplification"), 0, tolerance);
        EXPECT_NEAR(rms_difference(whole, parts, "dde_throttle_series"), 0, tolerance);
        /* The last stage takes in the wait for a slot, so x within it depends on where it begins.
         */
        if (strstr(extra, "timetable") && stages.level[stages.count - 1] == 0)
            continue;
        EXPECT_NEAR(rms_difference(whole, parts, "dde_phase"), 0, tolerance);
        EXPECT_NEAR(rms_difference(whole, parts, "dde_throughput"), 0, tolerance);
        EXPECT_NEAR(rms_difference(whole, parts, "dde_r"), 0, 1e-5);
    }
}

Test(stages, two_levels_as_lists_give_the_bits_of_a_duty)
{
    for (size_t m = 0; m < COUNT_OF(methods); m++)
        cr_expect(same_bits(solve("record.phases=true run.method=%s fleet.duty=0.6", methods[m]),
                            solve("record.phases=true run.method=%s waveform.shares=[0.6,0.4] "
                                  "waveform.levels=[1,0]",
                                  methods[m]),
                            "dde_phase"));
}

/* A saturated throttle holds h at its limit, here 0.4. */
Test(stages, a_steady_slowdown_gives_the_closed_forms_and_no_order)
{
    const double speeds[] = {0.6, 0.8, 0.9}, shares[] = {0.3, 0.45, 0.25}, levels[] = {1, 0.6, 0.2};
    double period = 0, load = 0;
    for (size_t k = 0; k < 3; k++) {
        period += shares[k] / speeds[k];
        load += shares[k] / speeds[k] * levels[k] * square(speeds[k]);
    }
    capsync_result *result = solve(
        THREE_STAGES
        "fleet.jobs=4000 start.phases=even fleet.spread=0 throttle.cap=1 throttle.gain=9 "
        "throttle.max_slowdown=0.4 throttle.delay=0.3T throttle.power_exponent=2 run.duration=20T");
    EXPECT_RELATIVE(value(result, "dde_throughput"), 1 / period, 1e-6);
    EXPECT_RELATIVE(value(result, "dde_power_mean"), 4000 * (30e3 + 70e3 * load / period), 1e-6);
    for (size_t m = 0; m < 4; m++)
        EXPECT_NEAR(values(result, "dde_r")[m], 0, 1e-5);
}

/* Over whole cycles one job has exactly the variance of an independent one. */
Test(stages, one_unthrottled_job_has_the_independent_level)
{
#define ALONE                                                                                   \
    THREE_STAGES "fleet.jobs=1 fleet.spread=0 fleet.period=1 throttle.gain=0 run.method=exact " \
                 "run.transient=0 "
    capsync_result *result = solve(ALONE "run.duration=20");
    EXPECT_RELATIVE(value(result, "dde_power_std"), 70e3 * sqrt(LEVEL_VARIANCE), 1e-10);
    EXPECT_NEAR(value(result, "dde_amplification"), 1, 1e-10);

    static const char *const everies[] = {"4", "5.5s"};
    for (size_t i = 0; i < COUNT_OF(everies); i++) {
        result = solve(
            ALONE
            "run.transient=11 run.duration=66 pause.every=%s pause.length=1.5 pause.power=5kW",
            everies[i]);
        EXPECT_RELATIVE(value(result, "dde_power_mean"),
                        (4 * (30e3 + 70e3 * MEAN_LEVEL) + 1.5 * 5e3) / 5.5, 1e-10);
        EXPECT_NEAR(value(result, "dde_amplification"), 1, 1e-10);
        EXPECT_NEAR(value(result, "dde_throughput"), 1, 1e-10);
    }
}

Test(stages, gap_filling_lifts_each_stage_and_pause_to_the_floor)
{
    /* The stages draw 100, 72 and 44 kW, and the overhead adds a tenth of their susceptibility. */
    const double times[] = {0.3 * 1.1, 0.45 * 1.05, 0.25 * 1.025},
                 period = times[0] + times[1] + times[2];
    const double cycle = 2 * period + 0.5;
    const double bare = 2 * (100 * times[0] + 72 * times[1] + 44 * times[2]) + 0.5 * 10;
    const double dummy = 2 * 16 * times[2] + 0.5 * 50;
    capsync_result *result =
        solve(ALONE "run.method=grid smoother.floor=0.6 smoother.overhead=0.1 pause.every=2 "
                    "pause.length=0.5 pause.power=10kW run.duration=%.17g",
              8 * cycle);
    EXPECT_RELATIVE(value(result, "dde_power_mean"), 1e3 * (bare + dummy) / cycle, 1e-4);
    EXPECT_RELATIVE(value(result, "dde_extra_energy"), dummy / bare, 1e-3);
    EXPECT_RELATIVE(value(result, "dde_throughput"), 2.5 / cycle, 1e-6);
}

Test(stages, a_timetable_waits_at_the_level_zero)
{
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        capsync_result *result =
            solve(ALONE "run.method=%s scatter.timetable=0.25 run.transient=5 run.duration=30",
                  methods[m]);
        EXPECT_RELATIVE(value(result, "dde_power_mean"), 30e3 + 70e3 * MEAN_LEVEL / 1.25, 1e-6);
        EXPECT_NEAR(value(result, "dde_throughput"), 0.8, 1e-6);
    }
}

Test(pauses, scattered_ones_are_steady_from_the_start_and_those_together_swing)
{
    static const char *const everies[] = {"10", "14s"};
    for (size_t i = 0; i < COUNT_OF(everies); i++) {
#define PAUSING                                                                       \
    "fleet.jobs=2000 fleet.period=1 throttle.gain=0 run.duration=140 pause.length=4 " \
    "pause.every=%s "
        capsync_result *result = solve(PAUSING, everies[i]);
        EXPECT_NEAR(value(result, "dde_amplification"), 1, 0.35);
        EXPECT_RELATIVE(value(result, "dde_r_floor"), 1 / sqrt(2000 * 10 / 14.0), 1e-3);
        EXPECT_RELATIVE(value(result, "dde_r"), 0.886 * value(result, "dde_r_floor"), 0.35);
        cr_expect_gt(value(solve(PAUSING "pause.together=true", everies[i]), "dde_amplification"),
                     10);
    }
}

Test(starts_and_stops, only_running_jobs_count_towards_order_rate_and_throughput)
{
    const char *fleet = scratch_file("period,phase,start,stop,idle_power\n"
                                     "1,0.25,,10,5000\n1,0.6,10,,5000\n1,0,99,,1000\n");
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        capsync_result *result =
            solve("fleet.file=%s throttle.gain=0 run.duration=20 run.transient=0 "
                  "record.phases=true run.method=%s",
                  fleet, methods[m]);
        EXPECT_NEAR(value(result, "dde_r"), 1, 1e-5);
        EXPECT_NEAR(value(result, "dde_throughput"), 1, 1e-7);
        EXPECT_RELATIVE(value(result, "dde_power_mean"), 79e3 + 5e3 + 1e3, 1e-7);
        const double phases[] = {10.25, 10, 0}, rates[] = {1, 1, 0};
        for (size_t i = 0; i < 3; i++) {
            EXPECT_NEAR(values(result, "dde_phase")[i], phases[i], 1e-7);
            EXPECT_NEAR(values(result, "dde_job_rate")[i], rates[i], 1e-7);
        }
    }
}

/* A job's power is sampled in the middle of each interval, over which the total is a mean. */
Test(starts_and_stops, the_jobs_powers_sum_to_the_total)
{
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        PlainFleet fleet = random_plain_fleet(6, true);
        fleet.exponent = (double)m;
        fleet.floor = 0.5 * (double)m;
        capsync_result *result = solve("%s run.method=%s run.step=T/4096 record.job_power=true "
                                       "record.power_interval=T/4096 record.segment=1T",
                                       plain_settings(&fleet), methods[m]);
        const size_t rows = count_of(result, "dde_power_series");
        const double *each = values(result, "dde_job_power"),
                     *total = values(result, "dde_power_series");
        size_t agreeing = 0;
        for (size_t row = 0; row < rows; row++) {
            double sum = 0;
            for (size_t job = 0; job < fleet.count; job++)
                sum += each[row * fleet.count + job];
            agreeing += fabs(sum / total[row] - 1) < 1e-3;
        }
        cr_expect_gt((double)agreeing, 0.97 * (double)rows, "%zu of %zu", agreeing, rows);
    }
}

Test(starts_and_stops, sampling_changes_no_bit)
{
    for (int trial = 0; trial < 8; trial++) {
        PlainFleet fleet = random_plain_fleet(PLAIN_JOBS, true);
        fleet.delay = trial % 4 ? 0.25 / (1 << trial) : 0.75;
        const char *settings = plain_settings(&fleet);
        cr_expect(same_bits(
            solve("%s run.method=%s kick.at=9", settings, methods[trial > 0]),
            solve("%s run.method=%s kick.at=9 record.interval=0.013", settings, methods[trial > 0]),
            "dde_phase"));
    }
}
