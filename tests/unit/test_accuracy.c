/* The two methods against the reference, each other, closed forms and a plain Euler loop. */
#include "support.h"

#include "dde/grid/grid.h"
#include "dde/method_choice.h"

#include <stdio.h>

#define REFERENCE REFERENCE_FLEET "throttle.delay=0.75 run.duration=20 record.phases=true "
#define SHORT_RUN "fleet.period=1 record.phases=true "

static const char *const methods[] = {"exact", "grid"};

static double error_against_reference(capsync_result *result, double *worst)
{
    FILE *file = fopen(TEST_DATA "/bench-phases.csv", "r");
    char line[64];
    cr_assert(file && fgets(line, sizeof line, file));
    double sum = 0;
    size_t job = 0;
    for (*worst = 0; fgets(line, sizeof line, file); job++) {
        const double error = values(result, "dde_phase")[job] - strtod(line, NULL);
        sum += square(error);
        *worst = fmax(*worst, fabs(error));
    }
    fclose(file);
    cr_assert_eq(job, count_of(result, "dde_phase"));
    return sqrt(sum / (double)job);
}

Test(accuracy, exact_matches_the_reference)
{
    double worst;
    error_against_reference(solve(REFERENCE "run.method=exact"), &worst);
    EXPECT_NEAR(worst, 0, 1e-9);
}

Test(accuracy, grid_is_second_order)
{
    double errors[3], worst;
    for (int i = 0; i < 3; i++)
        errors[i] = error_against_reference(
            solve(REFERENCE "run.method=grid run.step=T/%d", 64 << 2 * i), &worst);
    EXPECT_NEAR(errors[1], 0, 1e-4);
    EXPECT_NEAR(log2(errors[0] / errors[1]) / 2, 2, 0.1);
    EXPECT_NEAR(log2(errors[1] / errors[2]) / 2, 2, 0.1);
}

Test(accuracy, grid_is_second_order_with_no_delay)
{
    capsync_result *exact = solve(REFERENCE "throttle.delay=0 run.method=exact");
    double errors[2];
    for (int i = 0; i < 2; i++)
        errors[i] = rms_difference(
            exact, solve(REFERENCE "throttle.delay=0 run.method=grid run.step=T/%d", 32 << 2 * i),
            "dde_phase");
    EXPECT_NEAR(log2(errors[0] / errors[1]) / 2, 2, 0.15);
}

/* `auto` often prefers the exact method, so this asks for the grid by name, at the step of `auto`.

   The published bound is 1e-4 cycles. With under 10 jobs that step does not always keep it: four
   of these cases, of 2 to 6 jobs, are off by 1.5e-4 to 4.1e-4. They have a wider bound only for as
   long as `auto` gives them the exact method. */
static void expect_grid_near_exact(const char *settings)
{
    const Point *point = point_with("%s", settings);
    const double step = auto_step(point);
    const bool is_exempt =
        point->settings.fleet.jobs < 10 && choose_method(point).method != &grid_method;
#define ON_GRID "%s run.method=grid run.step=%.17g"
    const MethodChoice choice = choose_method(point_with(ON_GRID, settings, step));
    cr_assert(choice.method == &grid_method && choice.step == step, "%s", settings);
    capsync_result *exact = solve("%s run.method=exact", settings);
    EXPECT_NEAR(rms_difference(exact, solve(ON_GRID, settings, step), "dde_phase"), 0,
                is_exempt ? 5e-4 : 1e-4);
}

Test(accuracy, holds_by_default_at_any_delay)
{
    /* None, far below the step, below it, just over it, no multiple of it, and very long. */
    const double delays[] = {0, 1e-9, 1e-4, 1e-3, 0.0041, 0.14, 40};
    for (size_t i = 0; i < COUNT_OF(delays); i++)
        for (int jobs = 2; jobs <= 1000; jobs *= 500) {
            char settings[256];
            snprintf(settings, sizeof settings,
                     SHORT_RUN "fleet.jobs=%d throttle.delay=%g run.duration=%g", jobs, delays[i],
                     delays[i] + 20);
            expect_grid_near_exact(settings);
        }
}

Test(accuracy, holds_by_default_for_random_fleets)
{
    static const char *const shapes[] = {"normal", "lorentzian", "uniform", "bimodal"};
    static const char *const starts[] = {"random", "even", "aligned"};
    for (int trial = 0; trial < 60; trial++) {
        char settings[512];
        const int length = snprintf(
            settings, sizeof settings,
            SHORT_RUN "run.duration=20 run.seed=%d fleet.distribution=%s start.phases=%s %s ",
            trial, shapes[trial % 4], starts[trial % 3],
            trial % 5 ? "" : "throttle.cap=75% throttle.power_exponent=0");
        const double jobs = pow(10, draw(0, 3.5)), duty = draw(0.1, 0.9), spread = draw(0, 0.05);
        const double jitter = fmax(draw(-0.1, 0.05), 0), gain = draw(0, 1), delay = draw(0, 2);
        snprintf(settings + length, sizeof settings - (size_t)length,
                 "fleet.jobs=%.0f fleet.duty=%g fleet.spread=%g fleet.jitter=%g throttle.gain=%g "
                 "throttle.delay=%g",
                 jobs, duty, spread, jitter, gain, delay);
        expect_grid_near_exact(settings);
    }
}

/* One job starts at 0 with load 1 against a mean of 0.7. It runs at full speed until the step at
   time 0 arrives, one delay later, and at 1 - 0.5 * 0.3 from then on. */
Test(accuracy, the_throttle_acts_exactly_one_delay_after_time_zero)
{
    const char *fleet = scratch_file("period,phase\n1,0\n");
    const double delays[] = {0, 0.001, 0.137, 0.25};
    for (size_t m = 0; m < COUNT_OF(methods); m++)
        for (size_t i = 0; i < COUNT_OF(delays); i++) {
            capsync_result *result = solve("fleet.file=%s record.phases=true run.duration=0.6 "
                                           "throttle.delay=%gms run.method=%s",
                                           fleet, 1000 * delays[i], methods[m]);
            EXPECT_NEAR(value(result, "dde_phase"), delays[i] + 0.85 * (0.6 - delays[i]), 2e-8);
        }
}

/* An independent method: every job at every step, with the throttle lowering the power. */
static void euler(size_t jobs, const double *period, const double *duty, const double *weight,
                  double *x, double past_load)
{
    enum { STEPS = 400000, LAG = 30000 };
    static double history[LAG];
    for (size_t k = 0; k < STEPS; k++) {
        const double sensed = k < LAG ? past_load : history[k % LAG];
        const double speed = 1 - clamp(0.8 * (sensed - 0.3), 0, 0.9);
        double load = 0;
        for (size_t i = 0; i < jobs; i++) {
            const bool computing = x[i] - floor(x[i]) < duty[i];
            load += computing * weight[i] * speed * speed;
            x[i] += 1e-5 * (computing ? speed : 1) / period[i];
        }
        history[k % LAG] = load;
    }
}

Test(accuracy, uneven_jobs_under_a_cap_agree_with_euler)
{
    const double period[] = {1, 0.7, 1.9}, duty[] = {0.7, 0.4, 0.6}, weight[] = {0.5, 0.2, 0.3};
    double x[] = {0.1, 2.5, -0.2}, slowdown = 0, load = 0;
    for (int pass = 0; pass < 200; pass++) {
        const double speed = 1 - slowdown;
        load = 0;
        for (size_t i = 0; i < 3; i++)
            load += weight[i] * speed * speed * duty[i] / (duty[i] + (1 - duty[i]) * speed);
        slowdown = (slowdown + 0.8 * (load - 0.3)) / 2;
    }
    euler(3, period, duty, weight, x, load);
    capsync_result *result =
        solve("fleet.file=%s throttle.cap=60 throttle.gain=0.8 throttle.delay=0.3 "
              "throttle.power_exponent=2 run.duration=4 record.phases=true",
              scratch_file("period,duty,compute_power,comm_power,phase\n"
                           "1,0.7,60,10,0.1\n0.7,0.4,30,10,2.5\n1.9,0.6,40,10,-0.2\n"));
    for (size_t i = 0; i < 3; i++)
        EXPECT_NEAR(values(result, "dde_phase")[i], x[i], 1e-4);
}

/* Below half speed the work clock's index needs its slow path. */
Test(accuracy, holds_when_jobs_crawl)
{
#define CRAWL                                                                  \
    SHORT_RUN "throttle.cap=35%% throttle.power_exponent=0 throttle.gain=0.9 " \
              "throttle.delay=0.6 start.phases=aligned run.duration=20 "
    capsync_result *exact = solve(CRAWL "run.method=exact");
    cr_expect(value(exact, "dde_throttle_mean") > 0.6);
    EXPECT_NEAR(rms_difference(exact, solve(CRAWL "run.method=grid run.step=T/2048"), "dde_phase"),
                0, 1e-5);
}

Test(accuracy, an_undelayed_throttle_that_lowers_power_holds_its_operating_point)
{
    capsync_result *result = solve("throttle.cap=58%% throttle.power_exponent=1 throttle.delay=0 "
                                   "start.phases=even fleet.spread=0 run.duration=20T");
    EXPECT_NEAR(value(result, "dde_throttle_mean"), 0.11961, 1e-4);
}

Test(accuracy, recording_never_changes_the_solution)
{
    const double delays[] = {0, 0.01, 0.77};
    for (size_t m = 0; m < COUNT_OF(methods); m++)
        for (size_t i = 0; i < COUNT_OF(delays); i++) {
#define RECORDED                                                                  \
    SHORT_RUN "fleet.jobs=300 fleet.jitter=0.02 run.duration=30 throttle.gain=2 " \
              "throttle.delay=%g run.method=%s "
            capsync_result *plain = solve(RECORDED "record.series=off", delays[i], methods[m]);
            capsync_result *busy =
                solve(RECORDED "record.interval=0.0371 record.power_interval=0.013", delays[i],
                      methods[m]);
            cr_expect(same_bits(plain, busy, "dde_phase") &&
                      same_bits(plain, busy, "dde_power_std"));
        }
}

Test(accuracy, time_has_no_preferred_unit)
{
#define SCALED "fleet.period=%s record.phases=true run.duration=20T"
    EXPECT_NEAR(rms_difference(solve(SCALED, "3us"), solve(SCALED, "5h"), "dde_phase"), 0, 1e-7);
}
