/* Lags, window and polling: on the grid, and in the theories. */
#include "dde/grid/sensor_filter.h"
#include "support.h"

enum { ALIASED = 1 << 9 };

/* The filter's gain at an angular frequency, read off many whole cycles of a sine. */
static double complex measured_response(const SensorSettings *sensor, double frequency, double step)
{
    SensorFilter filter;
    cr_assert(sensor_filter_init(&filter, sensor, step, 0, 0, false));
    const int steps = (int)lround(200 / step);
    double complex sum = 0;
    for (int k = 0; k < 2 * steps; k++) {
        const double complex wave = cexp(I * frequency * (k + 0.5) * step);
        const double expected = sensor_filter_peek(&filter, creal(wave), &(FilterState){0});
        const double reading = sensor_filter_step(&filter, creal(wave));
        cr_assert(reading == expected);
        sum += k >= steps ? reading * conj(wave) : 0;
    }
    free(filter.inputs);
    return 2 * sum / steps;
}

Test(sensor, the_filter_has_the_stated_response_to_second_order)
{
    const SensorSettings sensors[] = {
        {.lags = {3, {0.1, 0, 0.37}}},
        {.window = 0.4321},
        {.window = 0.0007},
        {.poll = 200.0 / 1237},
        {.lags = {1, {0.05}}, .window = 0.13, .poll = 200.0 / 701},
    };
    for (size_t i = 0; i < COUNT_OF(sensors); i++) {
        const double complex expected = sensor_response(&sensors[i], TWO_PI * I);
        for (int steps = 100; steps <= 400; steps *= 4)
            EXPECT_NEAR(cabs(measured_response(&sensors[i], TWO_PI, 1.0 / steps) - expected), 0,
                        square(TWO_PI / steps) / 4);
        cr_expect(cabs(expected) <= sensor_gain_bound(&sensors[i], TWO_PI));
    }
}

Test(sensor, a_short_lag_or_window_is_a_delay)
{
#define SHORT "fleet.period=1 run.duration=20 record.phases=on run.step=T/1024 "
    for (int i = 0; i < 2; i++) {
        const double delay = 0.7 * i;
        capsync_result *exact = solve(SHORT "run.method=exact throttle.delay=%g", delay + 0.002);
        EXPECT_NEAR(rms_difference(exact,
                                   solve(SHORT "throttle.delay=%g sensor.lags=[1ms,1ms]", delay),
                                   "dde_phase"),
                    0, 3e-5);
        EXPECT_NEAR(rms_difference(exact, solve(SHORT "throttle.delay=%g sensor.window=4ms", delay),
                                   "dde_phase"),
                    0, 3e-5);
        cr_expect(rms_difference(exact, solve(SHORT "throttle.delay=%g", delay), "dde_phase") >
                  3e-4);
    }
}

Test(sensor, a_polled_throttle_changes_only_at_polls)
{
    capsync_result *result =
        solve("fleet.period=1 run.duration=10 run.method=grid sensor.poll=0.5");
    const double *slowdown = values(result, "dde_throttle_series");
    for (size_t i = 33; i < count_of(result, "power_time"); i++)
        cr_expect((fabs(slowdown[i] - slowdown[i - 1]) > 1e-12) == (i % 16 == 0), "bin %zu", i);
}

/* A strong throttle that cuts power overcorrects at every poll. A poll that coincides with the
   effect of one reads what came before it, just as if the delay were a little longer. */
Test(sensor, a_poll_never_reads_its_own_effect)
{
#define RINGING                                                                                    \
    "fleet.jobs=300 run.duration=40T throttle.cap=70%% throttle.power_exponent=1 throttle.gain=3 " \
    "sensor.poll=0.1 throttle.delay=%g"
    for (int polls = 0; polls < 2; polls++) {
        const double resolved =
            value(solve(RINGING " run.step=T/16384", 0.1 * polls + 0.001), "dde_power_std");
        cr_expect(resolved > 4e6);
        EXPECT_RELATIVE(value(solve(RINGING, 0.1 * polls), "dde_power_std"), resolved, 0.03);
        EXPECT_RELATIVE(value(solve(RINGING, 0.1 * polls + 1e-4), "dde_power_std"), resolved, 0.03);
    }
}

Test(sensor, the_growth_rate_behind_two_lags)
{
    capsync_result *result = solve(
        "models=[dde,onset,averaged] fleet.period=1 fleet.spread=0 fleet.jobs=1e5 "
        "averaged.harmonics=1 start.phases=aligned start.fraction=0.0001 run.duration=80 "
        "throttle.delay=0.6 throttle.cap=58%% throttle.power_exponent=1 sensor.lags=[0.1,0.1]");
    EXPECT_NEAR(value(result, "onset_growth_rate"), 0.1182, 5e-5);
    EXPECT_RELATIVE(simulated_growth(result, 1, 0.015, 0.06), 0.1182, 0.02);
    EXPECT_RELATIVE(value(result, "averaged_coupling") / 2, 0.1182, 0.15);
}

/* With no phases involved, three equal lags and a gain of 8 ring at sqrt(3) over the lag. */
Test(sensor, slow_lags_make_the_throttle_hunt)
{
    capsync_result *result =
        solve("models=onset fleet.period=1 fleet.duty=0.99 fleet.jitter=0.5 throttle.delay=0 "
              "throttle.power_exponent=1 sensor.lags=[500,500,500]");
    EXPECT_RELATIVE(value(result, "onset_gain_critical"), 8 / (0.99 - 0.99 * 0.01), 5e-3);
    EXPECT_RELATIVE(value(result, "onset_frequency"), sqrt(3) / 500 / TWO_PI, 1e-3);
}

Test(sensor, onset_is_within_five_per_cent_of_the_simulation_or_warns)
{
    static const char *const sensors[] = {
        "sensor.lags=[0.1,0.15] throttle.delay=0.55",
        "sensor.window=0.4 throttle.delay=0.5",
        "sensor.poll=0.15 throttle.delay=0.7",
        "sensor.poll=0.3 sensor.window=0.2 sensor.lags=0.05 throttle.delay=0.45",
        "sensor.lags=[0.2,0.2] sensor.window=0.7 throttle.delay=0",
    };
#define FLEET                                                                                 \
    "models=[dde,onset] fleet.period=1 fleet.jobs=20000 fleet.spread=0.01 run.duration=1500 " \
    "run.method=grid "
    for (size_t i = 0; i < COUNT_OF(sensors); i++) {
        capsync_result *below = solve(FLEET "%s throttle.gain=0.95Kc", sensors[i]);
        cr_expect_not((int)value(below, "onset_status") & ALIASED, "%s", sensors[i]);
        cr_expect(value(below, "dde_r") < pow(20000, -0.25), "%s", sensors[i]);
        cr_expect(value(solve(FLEET "%s throttle.gain=1.05Kc", sensors[i]), "dde_r") >
                      pow(20000, -0.25),
                  "%s", sensors[i]);
    }
    const double polls[] = {0.5, 1, 1.5, 3.7, 40};
    for (size_t i = 0; i < COUNT_OF(polls); i++)
        cr_expect((int)value(solve("models=onset sensor.poll=%gT", polls[i]), "onset_status") &
                      ALIASED,
                  "%g", polls[i]);
}
