/* Means of order parameters are means over time, whatever the fleet's frequency. */
#include "support.h"

#include "dde/measure/output_variables.h"
#include "signal/sample_times.h"

#include <complex.h>

Test(sampling, no_frequency_keeps_step_with_the_samples)
{
    const SampleTimes times = sample_times(200, 400, 1, 1);
    for (int i = 50; i <= 8000; i++) {
        const double frequency = i / 1000.0;
        double complex mean = 0;
        for (size_t part = 0; part < times.parts; part++)
            mean +=
                cexp(TWO_PI * I * frequency * sample_time(times, part, 0, 1)) / (double)times.parts;
        cr_assert_lt(cabs(mean), 4 / sqrt((double)times.parts), "at %g", frequency);
    }
}

Test(sampling, times_rise_within_the_span)
{
    for (int trial = 0; trial < 200; trial++) {
        const double from = draw(0, 50), until = from + draw(0.01, 300);
        const SampleTimes times = sample_times(from, until, draw(0.1, 400), draw(0.5, 5));
        double last = from;
        for (size_t i = 0; i < times.parts * DENSE_SAMPLES; i++) {
            const double time =
                sample_time(times, i / DENSE_SAMPLES, i % DENSE_SAMPLES, DENSE_SAMPLES);
            cr_assert(time >= last && time <= until);
            last = time;
        }
    }
}

#define NEAR_ITS_PERIOD "throttle.gain=1.5 fleet.spread=0.08 throttle.delay=%gT record.interval=%s"

/* The reference is the plain mean of a series that is 16 times as dense. */
Test(sampling, a_fleet_locked_at_the_sampling_rate_gives_its_time_means)
{
    for (int i = 0; i <= 10; i++) {
        const double delay = i == 6 ? 0.778 : 0.72 + 0.01 * i;
        const double *series = values(solve(NEAR_ITS_PERIOD, delay, "T/16"), "dde_r_series");
        const char *const intervals[] = {"1T", "2T", "70T"};
        capsync_result *result = solve(NEAR_ITS_PERIOD, delay, intervals[i % 3]);
        for (int m = 0; m < 4; m++) {
            double mean = 0;
            for (int row = 3200; row < 6400; row++)
                mean += series[4 * row + m] / 3200;
            EXPECT_NEAR(values(result, "dde_r")[m], mean, 0.01);
        }
        cr_expect_not((unsigned)value(result, "dde_status") & DDE_UNSETTLED);
    }
}

Test(sampling, the_series_changes_no_statistic)
{
    const char *settings =
        "models=[dde,averaged] fleet.jobs=200 throttle.gain=1.5 run.duration=250T";
    capsync_result *with = solve("%s", settings),
                   *without = solve("%s record.series=off", settings);
    cr_expect(same_bits(with, without, "dde_r") && same_bits(with, without, "averaged_r"));
}

/* Two jobs whose offset goes round once in each interval have r = |cos(pi offset)|. */
Test(sampling, a_beat_at_the_interval_is_averaged_by_both_models)
{
    capsync_result *result = solve(
        "models=[dde,averaged] fleet.file=%s throttle.gain=0 record.interval=20 run.duration=400",
        scratch_file("period,phase\n1,0\n0.952380952381,0\n"));
    EXPECT_NEAR(value(result, "dde_r"), 2 / PI, 0.01);
    EXPECT_NEAR(value(result, "averaged_r"), 2 / PI, 0.01);
}
