/* Domains, the dimmer, coverage, gap filling and the background. */
#include "support.h"

#include <stdio.h>
#include <string.h>

#define SHORT "run.duration=30T record.phases=true "
#define CAPPED "throttle.delay=0.8 throttle.power_exponent=2 "

Test(domains, one_root_is_the_same_as_none)
{
    static const char *const loops[] = {"throttle.power_exponent=0", "throttle.power_exponent=2",
                                        "throttle.power_exponent=1 throttle.delay=0",
                                        "throttle.power_exponent=5 throttle.law=dimmer"};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        capsync_result *none =
            solve(SHORT "fleet.jobs=50 throttle.delay=0.8 throttle.cap=75%% %s", loops[i]);
        capsync_result *root = solve(SHORT "fleet.jobs=50 throttle.delay=0.8 %s "
                                           "domains=[{name:\troot,cap:\t75%%}]",
                                     loops[i]);
        cr_expect(same_bits(none, root, "dde_phase") && same_bits(none, root, "dde_power_series"));
        cr_expect_eq(value(root, "dde_domain_power_mean"), value(none, "dde_power_mean"));
    }
}

/* Rows of two halls, alternating, so that the jobs have to be seated. */
static const char *two_halls(int only, double *phases)
{
    char text[4096] = "period,duty,compute_power,phase,domain\n";
    for (int i = 0; i < 40; i++)
        if (only < 0 || i % 2 == only)
            snprintf(text + strlen(text), 100, "%g,%g,%g,%.17g,%s\n", 1 + 0.003 * i,
                     0.5 + 0.005 * i, 9e4 + 1e3 * i, phases[i], i % 2 ? "b" : "a");
    return scratch_file(text);
}

Test(domains, unconnected_ones_are_separate_runs)
{
    double phases[40];
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        phases[i] = draw(0, 1);
    /* The second delay is no multiple of the step that divides the first; then one is 0. */
    static const char *const delays[][2] = {{"0.75", "0.25"}, {"0.75", "0.3137"}, {"0", "0.6"}};
    /* Their steps then differ, so that case needs the law under which both are second order. */
    static const char *const laws[] = {"cap", "linear", "cap"};
    for (size_t trial = 0; trial < COUNT_OF(delays); trial++) {
#define HALLS                                                            \
    "record.phases=true run.duration=15 run.method=grid run.step=0.001 " \
    "throttle.power_exponent=1 throttle.cap=70%% throttle.law=%s fleet.file=%s "
        capsync_result *both =
            solve(HALLS "domains=[{name:\ta,delay:\t%s},{name:\tb,delay:\t%s}]", laws[trial],
                  two_halls(-1, phases), delays[trial][0], delays[trial][1]);
        for (int hall = 0; hall < 2; hall++) {
            capsync_result *alone = solve(HALLS "throttle.delay=%s", laws[trial],
                                          two_halls(hall, phases), delays[trial][hall]);
            for (int i = 0; i < 20; i++)
                EXPECT_NEAR(values(both, "dde_phase")[2 * i + hall], values(alone, "dde_phase")[i],
                            trial != 1 ? 1e-7 : 2e-5);
            EXPECT_RELATIVE(values(both, "dde_domain_power_mean")[hall],
                            value(alone, "dde_power_mean"), 1e-5);
        }
    }
}

Test(domains, a_job_runs_at_the_least_speed_on_its_path)
{
#define TREE                                                                             \
    SHORT CAPPED "fleet.jobs=60 fleet.jitter=0.01 run.method=grid domains=[{name:\ttop," \
                 "cap:\t%s},{name:\tleaf,parent:\ttop,count:\t3,cap:\t%s}]"
    capsync_result *flat = solve(SHORT CAPPED "fleet.jobs=60 fleet.jitter=0.01 run.method=grid "
                                              "throttle.cap=70%%");
    capsync_result *top_binds = solve(TREE, "70%", "101%"),
                   *leaves_bind = solve(TREE, "101%", "70%");
    cr_expect_lt(rms_difference(flat, top_binds, "dde_phase"), 1e-6);
    cr_expect_gt(rms_difference(flat, leaves_bind, "dde_phase"), 1e-3);
    const double *mean = values(leaves_bind, "dde_domain_power_mean");
    EXPECT_RELATIVE(mean[1] + mean[2] + mean[3], mean[0], 1e-12);
    EXPECT_RELATIVE(values(leaves_bind, "dde_domain_headroom")[1], 0.7 * 20 * 1e5 - mean[1], 1e-9);
    EXPECT_NEAR(values(leaves_bind, "dde_domain_r")[0], value(leaves_bind, "dde_r"), 1e-9);
}

#define DIMMER                                                                          \
    "throttle.law=dimmer throttle.delay=1 throttle.power_exponent=5 fleet.jitter=0.02 " \
    "throttle.max_slowdown=0.2 run.duration=1200 record.power_interval=1 fleet.file=%s "
#define PRIORITIES "count,period,priority\n200,1.7,5\n200,2.3,-1\n200,2.9,2\n"

Test(dimmer, holds_the_averaged_power_and_slows_low_priorities_first)
{
    static const double caps[] = {46e6, 43e6, 39e6, 36e6};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        capsync_result *result = solve(DIMMER "throttle.cap=%g", scratch_file(PRIORITIES), caps[i]);
        const double *power = values(result, "dde_power_series");
        for (size_t end = 7; end <= count_of(result, "dde_power_series"); end++) {
            double sum = 0;
            for (size_t k = end - 7; k < end; k++)
                sum += power[k];
            cr_assert_lt(sum / 7, caps[i], "at %zu s under %g", end, caps[i]);
        }
        cr_expect_gt(value(result, "dde_power_mean"), 0.94 * caps[i]);
        const double *kept = values(result, "dde_priority_throughput");
        const double floor = 1 / (0.3 + 0.7 / 0.8);
        for (int p = 1; p < 3; p++)
            cr_expect(kept[p] > 0.995 || kept[p - 1] < floor + 0.01, "%g %g", kept[p - 1], kept[p]);
        cr_expect_lt(kept[0], 0.995);
    }
}

Test(dimmer, takes_one_step_a_poll_at_any_delay)
{
    static const char *const delays[] = {"0", "0.001", "1"};
    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        capsync_result *result = solve(
            "throttle.law=dimmer throttle.delay=%s throttle.power_exponent=5 throttle.cap=100MW "
            "run.duration=60 record.power_interval=0.5 background.file=%s",
            delays[i], scratch_file("time,power (MW)\n0,0\n0.1,0\n0.2,90\n60,90\n"));
        const double *slowdown = values(result, "dde_throttle_series");
        cr_expect_gt(slowdown[0], 0.5); /* the mean background is in the operating point */
        result = solve(
            "throttle.law=dimmer throttle.delay=%s throttle.power_exponent=5 "
            "throttle.cap=100MW run.duration=600 record.power_interval=0.5 background.file=%s",
            delays[i], scratch_file("0,0\n500,0\n500.1,9e7\n600,9e7\n"));
        slowdown = values(result, "dde_throttle_series");
        cr_expect_eq(slowdown[990], 0);
        EXPECT_NEAR(slowdown[1101] - slowdown[1095], 0.01, 1e-9);
        EXPECT_NEAR(slowdown[1102] - slowdown[1099], 0, 1e-9);
    }
}

Test(dimmer, falls_back_to_a_safe_slowdown_while_it_is_lost)
{
    capsync_result *result =
        solve(DIMMER "throttle.cap=45MW dimmer.outage_at=300 dimmer.outage_length=100 "
                     "start.phases=aligned",
              scratch_file(PRIORITIES));
    const double *slowdown = values(result, "dde_throttle_series");
    const double safe = 1 - pow((45.0 - 18) / 42, 0.2);
    for (size_t second = 300; second < 400; second++) {
        EXPECT_NEAR(slowdown[second], safe, 1e-3 * (second == 300 || second == 399) + 1e-9);
        cr_expect_lt(values(result, "dde_power_series")[second], 45.1e6);
    }
    cr_expect_lt(slowdown[299], 0.8 * safe);
    cr_expect_lt(slowdown[401], 0.8 * safe);
}

Test(coverage, saves_only_its_share_in_theory_and_simulation)
{
    /* A cap this low keeps the throttle at its limit. */
    capsync_result *result =
        solve(CAPPED "throttle.cap=31%% throttle.gain=100 throttle.max_slowdown=0.5 "
                     "throttle.coverage=0.4");
    EXPECT_RELATIVE(value(result, "dde_power_mean"), 30e6 + 70e6 * (1.4 / 1.7) * (0.6 + 0.4 * 0.25),
                    1e-3);
    result =
        solve("models=[dde,onset] fleet.period=1 fleet.spread=0 fleet.jobs=1e5 throttle.delay=0.7 "
              "throttle.cap=65%% throttle.power_exponent=3 throttle.coverage=0.3 run.method=grid "
              "run.duration=40");
    EXPECT_RELATIVE(simulated_growth(result, 1, 0.02, 0.12), value(result, "onset_growth_rate"),
                    0.03);
}

Test(smoother, matches_closed_forms)
{
    const char *file = scratch_file("count,period,duty,compute_power,comm_power\n"
                                    "50,2,0.7,1000,300\n50,1.3,0.4,500,450\n");
    capsync_result *plain = solve("throttle.gain=0 fleet.jitter=0.01 fleet.file=%s", file);
    capsync_result *filled =
        solve("throttle.gain=0 fleet.jitter=0.01 fleet.file=%s smoother.floor=0.8", file);
    const double real = value(plain, "dde_power_mean"), dummy = 50 * 500 * 0.3;
    EXPECT_RELATIVE(value(filled, "dde_power_mean"), real + dummy, 1e-3);
    EXPECT_RELATIVE(value(filled, "dde_extra_energy"), dummy / real, 3e-3);

    capsync_result *slower = solve("throttle.gain=0 smoother.floor=1 smoother.overhead=0.03");
    EXPECT_NEAR(value(slower, "dde_throughput"), 1 / (1 + 0.7 * 0.03), 1e-6);
    EXPECT_NEAR(value(slower, "dde_power_std"), 0, 1e-3);
}

Test(smoother, weakens_the_coupling_as_a_lower_gain_would)
{
    capsync_result *filled = solve(SHORT "run.method=grid smoother.floor=0.65 throttle.gain=0.8");
    capsync_result *weaker = solve(SHORT "run.method=grid throttle.gain=0.4");
    cr_expect_lt(rms_difference(filled, weaker, "dde_phase"), 1e-6);
    EXPECT_RELATIVE(value(filled, "dde_amplification"), value(weaker, "dde_amplification") / 2,
                    1e-4);
}

Test(background, a_constant_one_is_a_lower_cap)
{
    capsync_result *lower = solve(SHORT CAPPED "models=[dde,onset] throttle.cap=70MW");
    capsync_result *with =
        solve(SHORT CAPPED "models=[dde,onset] throttle.cap=90MW background.power=20MW");
    capsync_result *file =
        solve(SHORT CAPPED "throttle.cap=90MW background.file=%s background.scale=2 "
                           "background.start=100",
              scratch_file("Time (min);Load (MW)\n0;3,5\n1;10\n9;10\n"));
    cr_expect_lt(rms_difference(lower, with, "dde_phase"), 1e-6);
    cr_expect_lt(rms_difference(lower, file, "dde_phase"), 1e-6);
    EXPECT_RELATIVE(value(file, "dde_power_mean"), value(lower, "dde_power_mean") + 20e6, 1e-7);
    EXPECT_RELATIVE(value(with, "onset_gain_critical"), value(lower, "onset_gain_critical"), 1e-6);
}

Test(background, a_varying_one_is_in_the_power_but_not_the_amplification)
{
    capsync_result *plain = solve("throttle.gain=0 run.method=grid");
    capsync_result *ramped =
        solve("throttle.gain=0 run.method=grid background.file=%s",
              scratch_file("2025-12-31 23:59:00,0\n2026-01-01 00:12:20,8e8\n"));
    EXPECT_RELATIVE(value(ramped, "dde_power_mean"), value(plain, "dde_power_mean") + 6e8, 1e-6);
    EXPECT_RELATIVE(value(ramped, "dde_power_std"), 4e8 / sqrt(12), 1e-3);
    EXPECT_RELATIVE(value(ramped, "dde_amplification"), value(plain, "dde_amplification"), 1e-9);
}
