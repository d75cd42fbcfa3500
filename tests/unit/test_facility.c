#include "facility/batch.h"
#include "support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_interp.h>
#include <stdio.h>
#include <string.h>

#define STAGGER "models=stagger stagger.draws=20 clock.preset=perfect "

Test(stagger, removes_all_but_one_slots_share_without_jitter)
{
    for (int group = 1; group <= 16; group *= 2)
        for (int step = 12; step <= 50; step += 19) {
            capsync_result *result =
                solve(STAGGER "stagger.jitter=0 stagger.group=%d stagger.step=%dus", group, step);
            cr_expect_eq(value(result, "stagger_reduction"), 1 - 1.0 / group);
            EXPECT_RELATIVE(value(result, "stagger_sag"), 10e-9 * 512 / group * 400 / 12e-6 / 54,
                            1e-12);
            EXPECT_NEAR(value(result, "stagger_added_time"), 24 * (group - 1) * step * 1e-6, 1e-15);
        }
}

Test(stagger, its_waveform_falls_at_the_peak_rate_and_by_the_whole_drop)
{
    capsync_result *result = solve(STAGGER "stagger.jitter=0 stagger.step=5us");
    const double *power = values(result, "stagger_power_series");
    double steepest = 0;
    for (size_t i = 1; i <= 600; i++)
        steepest = greater(steepest, (power[i - 1] - power[i]) / 1e-6);
    EXPECT_RELATIVE(steepest, value(result, "stagger_ramp"), 1e-9);
    EXPECT_NEAR(value(result, "stagger_reduction"), 1 - 3.0 / 8, 1e-15);
    cr_expect(power[0] == 0 && power[600] == -512 * 400);
}

Test(stagger, adaptive_never_adds_more_time_than_fixed)
{
    for (int trial = 0; trial < 100; trial++) {
        char settings[200];
        snprintf(
            settings, sizeof settings,
            "stagger.draws=1 stagger.ranks=%d stagger.group=%d stagger.jitter=%gus run.seed=%d",
            (int)draw(1, 40), (int)draw(1, 12), draw(0, 200), trial);
        cr_expect_leq(
            value(solve(STAGGER "%s stagger.policy=adaptive", settings), "stagger_added_time"),
            value(solve(STAGGER "%s", settings), "stagger_added_time"));
    }
}

Test(stagger, small_collectives_add_no_time)
{
    const double large =
        value(solve(STAGGER "stagger.counts=24 stagger.bytes=5MiB"), "stagger_added_time");
    EXPECT_RELATIVE(value(solve(STAGGER "stagger.min_bytes=5MiB"), "stagger_added_time"), large,
                    1e-14);
    EXPECT_RELATIVE(value(solve(STAGGER "stagger.min_bytes=0"), "stagger_added_time"), 5 * large,
                    1e-14);
    capsync_result *none = solve(STAGGER "stagger.min_bytes=1GiB");
    cr_expect(value(none, "stagger_added_time") == 0 && value(none, "stagger_reduction") == 0);
}

Test(clock, its_spread_is_the_sum_of_its_parts)
{
    for (int trial = 0; trial < 10; trial++) {
        const int hops = (int)draw(1, 5);
        const double noise = draw(0, 2), averaging = draw(1, 4), asymmetry = draw(0, 2),
                     drift = draw(0, 1), chip = draw(0, 1);
        capsync_result *result =
            solve("models=clock record.series=false "
                  "clock={nodes:\t8,fanout:\t2,draws:\t6000,sync_interval:\t2} clock.hops=%d "
                  "clock.timestamp_noise=%g clock.averaging=%g clock.asymmetry=%g clock.drift=%g "
                  "clock.chip_noise=%g",
                  hops, noise, averaging, asymmetry, drift, chip);
        const double own = hops * square(noise) / averaging + square(2 * drift) / 3 + square(chip);
        EXPECT_RELATIVE(value(result, "clock_spread"), sqrt(own + hops * square(asymmetry / 2)),
                        0.02);
        /* A link that 2^k of the 8 nodes share sets them apart by that much less. */
        double apart = own * 7 / 8;
        for (int k = 0; k < hops; k++)
            apart += square(asymmetry / 2) * (1 - lesser(1 << k, 8) / 8);
        EXPECT_RELATIVE(value(result, "clock_skew"), sqrt(apart), 0.02);
    }
}

Test(clock, independent_nodes_wait_for_the_greatest_of_that_many_normals)
{
    static const int sizes[] = {2, 3, 100};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        double expected = 0;
        for (int k = -8000; k < 8000; k++) {
            const double x = k / 1000.0;
            expected += x * sizes[i] * pow(gsl_cdf_ugaussian_P(x), sizes[i] - 1) * exp(-x * x / 2) /
                        sqrt(TWO_PI) / 1000;
        }
        if (sizes[i] <= 3)
            EXPECT_NEAR(expected, sizes[i] / (2 * sqrt(PI)), 1e-9);
        capsync_result *result = solve(
            "models=clock record.series=false clock.preset=perfect clock.fanout=1 clock.hops=4 "
            "clock.asymmetry=1 clock.nodes=%d clock.draws=%d",
            sizes[i], 60000 / sizes[i]);
        EXPECT_RELATIVE(value(result, "clock_barrier_wait"), expected, 0.02);
    }
}

Test(clock, presets_are_in_the_published_ranges)
{
    static const struct {
        const char *name;
        double least, most;
    } presets[] = {{"ntp_wan", 1e-3, 1e-2},
                   {"ntp_lan", 1e-4, 1e-3},
                   {"ptp", 1e-7, 1e-6},
                   {"ptp_boundary", 1e-8, 1e-7}};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        capsync_result *result =
            solve("models=clock clock.draws=20 clock.preset=%s", presets[i].name);
        cr_expect_gt(value(result, "clock_spread"), presets[i].least);
        cr_expect_lt(value(result, "clock_extreme"), presets[i].most);
    }
}

Test(mix, matches_the_table_within_its_scatter)
{
    enum { SEEDS = 4 };
    static const double variability[] = {18.4, 15.0, 14.0, 13.6, 25.6};
    static const double ramps[2][5] = {{0.95, 3.23, 5.55, 7.51, 5.52},
                                       {1.61, 3.38, 5.52, 7.37, 8.99}};
    for (int load = 0; load < 2; load++)
        for (int share = 0; share < 5; share++) {
            double deviation = 0, ramp = 0;
            for (int seed = 1; seed <= SEEDS; seed++) {
                capsync_result *result =
                    solve("models=mix record.series=false mix.load=%g mix.share=%g run.seed=%d",
                          load ? 0.5 : 0.81, share / 4.0, seed);
                deviation += 100 * value(result, "mix_variability") / SEEDS;
                ramp += 100 * value(result, "mix_ramp") / SEEDS;
                cr_expect_eq(value(result, "mix_batch_arrived"),
                             value(result, "mix_batch_served") +
                                 value(result, "mix_batch_backlog"));
                EXPECT_NEAR(value(result, "mix_unserved"), share == 4 && !load ? 0.041 : 0, 0.001);
            }
            EXPECT_NEAR(ramp, ramps[load][share], 0.2);
            if (load == 0)
                EXPECT_NEAR(deviation, variability[share], 2);
        }
}

typedef struct {
    int gpus;
    int64_t left, started; /* `started` counts starts, and is 0 while it waits */
} PlainRequest;

/* The rules as they are written, with a search for everything. */
static int64_t schedule_plainly(PlainRequest *requests, int count, int64_t allowed, int64_t *starts)
{
    int64_t busy = 0;
    for (int i = 0; i < count; i++) {
        requests[i].started *= requests[i].left > 0;
        busy += requests[i].started ? requests[i].gpus : 0;
    }
    while (busy > allowed) {
        PlainRequest *newest = requests;
        for (int i = 0; i < count; i++)
            newest = requests[i].started > newest->started ? &requests[i] : newest;
        newest->started = 0;
        busy -= newest->gpus;
    }
    for (int i = 0; i < count; i++) {
        if (!requests[i].started && requests[i].left > 0 && busy + requests[i].gpus <= allowed) {
            requests[i].started = ++*starts;
            busy += requests[i].gpus;
        }
        requests[i].left -= requests[i].started != 0;
    }
    return busy;
}

Test(mix, its_scheduler_follows_the_rules_as_written)
{
    enum { MINUTES = 2000 };
    static PlainRequest requests[MINUTES];
    BatchScheduler batch = {0};
    int64_t starts = 0;
    for (int minute = 0; minute < MINUTES; minute++) {
        requests[minute] =
            (PlainRequest){(int)(1 + 63.9 * pow(draw(0, 1), 6)), (int64_t)draw(1, 16)};
        batch_submit(&batch, requests[minute].gpus, requests[minute].left);
        const int64_t allowed = (int64_t)draw(0, 60) + (minute % 100 < 70 ? 80 : 0);
        batch_schedule(&batch, minute, allowed);
        cr_assert_eq(batch.busy, schedule_plainly(requests, minute + 1, allowed, &starts),
                     "minute %d", minute);
    }
    batch_free(&batch);
}

Test(provision, passes_the_published_check_and_second_step)
{
    capsync_result *result =
        solve("models=provision provision.limits=[1200,1000] provision.speeds=[100%%,95%%]");
    EXPECT_NEAR(value(result, "provision_limit"), 1000, 0.1);
    EXPECT_NEAR(value(result, "provision_gain"), 0.090, 5e-4);
    result = solve("models=provision provision.gpus=83135");
    EXPECT_NEAR(value(result, "provision_limit"), 960, 0.1);
    result =
        solve("models=provision provision.gpus=83135 provision.measured_draw=%.9f", 1317.0 / 1377);
    EXPECT_NEAR(value(result, "provision_limit"), 1020, 0.1);
    cr_expect_eq(value(result, "provision_gpus_fitted"), 83135);
}

Test(provision, agrees_with_brute_force_on_random_curves)
{
    enum { TRIES = 20000 };
    for (int trial = 0; trial < 60; trial++) {
        const size_t count = 3 + (size_t)draw(0, 17) % 17;
        double x[20] = {0}, y[20] = {0};
        char text[2000] = "";
        for (size_t i = 0; i < count; i++) {
            x[i] = (i ? x[i - 1] : 300) + draw(5, 100);
            y[i] = (i ? y[i - 1] : 2) + draw(trial % 2 ? -0.1 : 0, 0.3);
        }
        for (size_t i = 0; i < count; i++) /* in another order */
            snprintf(text + strlen(text), 60, "%.17g,%.17g\n", x[count - 1 - i], y[count - 1 - i]);
        const double budget = draw(3e3, 1e5), host = draw(0, 600);
        capsync_result *result = solve("models=provision provision.file=%s provision.budget=%.17g "
                                       "provision.host_power=%.17g provision.facility_factor=1",
                                       scratch_file(text), budget, host);
        gsl_interp *speed = gsl_interp_alloc(gsl_interp_steffen, count);
        gsl_interp_init(speed, x, y, count);
        double best = 0;
        for (int i = 0; i <= TRIES; i++) {
            const double limit = lesser(x[0] + (x[count - 1] - x[0]) * i / TRIES, x[count - 1]);
            best = greater(best, floor(budget / (limit + host)) *
                                     gsl_interp_eval(speed, x, y, limit, NULL));
        }
        gsl_interp_free(speed);
        const double gpus = value(result, "provision_gpus_fitted"),
                     found = gpus * value(result, "provision_speed");
        cr_expect(found >= best * (1 - 1e-12) && found < best * 1.002, "%g against %g", found,
                  best);
        cr_expect_leq(gpus * (value(result, "provision_limit") + host), budget * (1 + 1e-12));
    }
}
