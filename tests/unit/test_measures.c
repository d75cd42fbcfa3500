/* What dde reports, against closed forms. */
#include "support.h"

static const char *const methods[] = {"exact", "grid"};

Test(measures, one_free_job_is_a_square_wave)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        capsync_result *result =
            solve("fleet.jobs=1 throttle.gain=0 throttle.cap=90kW throttle.delay=1 "
                  "throttle.power_exponent=0 record.power_interval=T/128 "
                  "run.step=T/4096 run.method=%s",
                  methods[i]);
        EXPECT_RELATIVE(value(result, "dde_power_mean"), 79e3, 1e-8);
        EXPECT_RELATIVE(value(result, "dde_power_std"), 70e3 * sqrt(0.21), 1e-3);
        EXPECT_RELATIVE(value(result, "dde_power_peak"), 100e3, 1e-12);
        EXPECT_NEAR(value(result, "dde_amplification"), 1, 1e-3);
        EXPECT_NEAR(value(result, "dde_time_over_cap"), 0.7, 1e-3);
        EXPECT_NEAR(value(result, "dde_throughput"), 1, 1e-9);
        EXPECT_NEAR(value(result, "dde_r_floor"), 1, 0);
        for (int m = 1; m <= 4; m++)
            EXPECT_RELATIVE(values(result, "dde_line_amplitude")[m - 1],
                            2 * 70e3 * fabs(sin(PI * m * 0.7)) / (PI * m), 5e-3);
    }
}

Test(measures, the_spectrum_integrates_to_the_variance_of_the_series)
{
    capsync_result *result = solve("throttle.delay=0.8T");
    const size_t samples = count_of(result, "dde_power_series"), first = samples / 2;
    const double *power = values(result, "dde_power_series");
    double mean = 0, variance = 0, integral = 0;
    for (size_t i = first; i < samples; i++)
        mean += power[i] / (double)(samples - first);
    for (size_t i = first; i < samples; i++)
        variance += square(power[i] - mean) / (double)(samples - first);
    for (size_t k = 0; k < count_of(result, "dde_psd"); k++)
        integral += values(result, "dde_psd")[k] * values(result, "frequency")[1];
    EXPECT_RELATIVE(mean, value(result, "dde_power_mean"), 1e-10);
    EXPECT_RELATIVE(integral, variance, 0.01);
}

Test(measures, independent_jobs_sit_at_the_floor)
{
    capsync_result *result =
        solve("throttle.gain=0 fleet.spread=0.1 fleet.jitter=0.05 run.duration=1000T");
    EXPECT_NEAR(value(result, "dde_amplification"), 1, 0.1);
    /* The mean of a Rayleigh distribution. */
    EXPECT_RELATIVE(value(result, "dde_r"), sqrt(PI) / 2 / sqrt(1000), 0.1);
    EXPECT_NEAR(value(result, "dde_throughput"), 1, 1e-3);
    EXPECT_NEAR(value(result, "dde_status"), 0, 0);
}

Test(measures, order_parameters_weigh_jobs_by_their_swing)
{
    capsync_result *result =
        solve("fleet.file=%s throttle.gain=0 throttle.delay=0.25 run.duration=10 run.transient=9.5 "
              "record.phases=true record.interval=0.001",
              scratch_file("period,compute_power,comm_power,phase\n1,40,10,0\n0.5,20,10,0.5\n"));
    EXPECT_NEAR(values(result, "dde_r_series")[0], 0.5, 1e-6);
    EXPECT_NEAR(values(result, "dde_r_series")[1], 1, 1e-6);
    EXPECT_NEAR(value(result, "dde_r_floor"), sqrt(10) / 4, 1e-15);
    EXPECT_NEAR(values(result, "dde_job_rate")[1], 2, 1e-9);
    double mean = 0;
    for (int i = 0; i < 1000; i++) {
        const double sensed = 9.5 + (i + 0.5) / 2000 - 0.25;
        mean += sqrt(10 + 6 * cos(TWO_PI * (sensed - (0.5 + sensed / 0.5)))) / 4 / 1000;
    }
    EXPECT_NEAR(value(result, "dde_r_twisted"), mean, 1e-4);
}

Test(measures, a_steady_cap_costs_what_the_operating_point_says)
{
    capsync_result *result =
        solve("throttle.cap=65%% throttle.delay=0.25T throttle.power_exponent=0");
    EXPECT_NEAR(value(result, "dde_throttle_mean"), 0.11219, 1e-3);
    EXPECT_NEAR(value(result, "dde_throughput"), 1 / (0.3 + 0.7 / (1 - 0.11219)), 1e-3);
    EXPECT_NEAR(value(result, "dde_r"), 0, 0.04);
}

Test(measures, a_band_is_a_gain)
{
#define CAPPED                                                                       \
    "throttle.cap=70%% throttle.delay=1 throttle.power_exponent=0 run.duration=10T " \
    "run.method=exact "
    EXPECT_RELATIVE(value(solve(CAPPED "throttle.band=126MW"), "dde_throttle_mean"),
                    value(solve(CAPPED "throttle.gain=0.5"), "dde_throttle_mean"), 1e-9);
}

Test(measures, cautions_are_flagged)
{
#define CAUTIONS(settings) (int)value(solve("fleet.jobs=500 %s", settings), "dde_status")
#define CAP "throttle.delay=1 throttle.power_exponent=0 run.duration=40T "
    cr_expect_eq(CAUTIONS("run.duration=40T"), 1);
    cr_expect(CAUTIONS(CAP "throttle.cap=20% throttle.gain=5") & 2);
    cr_expect(CAUTIONS(CAP "throttle.cap=100%") & 4);
    cr_expect(CAUTIONS("record.harmonics=20") & 8);
    cr_expect(CAUTIONS("run.duration=1T") & 16);
}
