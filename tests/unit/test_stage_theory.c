/* Stages in the onset, averaged and Ott-Antonsen models. */
#include "plain_jobs.h"

#include "fleet/build.h"
#include "theory/loop.h"

#include <stdio.h>

#define EARLY "waveform.shares=[0.35,0.35,0.3] waveform.levels=[1,0.6,0] "
#define LORENTZIAN "fleet.period=1 fleet.distribution=lorentzian fleet.cutoff=none "

/* The figures, which docs/theory.md also has, were first found by a separate program. */
Test(stage_onset, matches_the_reference_table)
{
    static const struct {
        PlainStages stages;
        double gain[3], frequency[3];
    } rows[] = {
        {{2, {0.7, 0.3}, {1, 0}, {1, 0}}, {4.762, 1.616, 0.2407}, {0, 2.095, 1.001}},
        {{3, {0.35, 0.35, 0.3}, {1, 0.6, 0}, {1, 1, 0}},
         {0.3965, 1.325, 0.2830},
         {0.969, 2.068, 1.011}},
        {{3, {0.35, 0.35, 0.3}, {0.6, 1, 0}, {1, 1, 0}},
         {1.355, 3.991, 0.2839},
         {1.932, 2.158, 0.991}},
        {{3, {0.55, 0.3, 0.15}, {1, 0, 0.5}, {1, 0, 0}},
         {0.3611, 3.413, 0.1843},
         {0.958, 2.978, 1.005}},
    };
    const double delays[] = {0, 0.25, 0.75};
    for (size_t row = 0; row < COUNT_OF(rows); row++)
        for (size_t i = 0; i < COUNT_OF(delays); i++) {
            capsync_result *result = solve("models=onset fleet.period=1 throttle.delay=%g %s",
                                           delays[i], waveform_settings(&rows[row].stages));
            EXPECT_RELATIVE(value(result, "onset_gain_critical"), rows[row].gain[i], 1e-3);
            EXPECT_RELATIVE(value(result, "onset_frequency"), rows[row].frequency[i], 1e-3);
        }
}

static double complex coefficient(const PlainStages *stages, const double *of_stage, int m)
{
    double complex sum = 0;
    double from = 0;
    for (size_t k = 0; k < stages->count; from += stages->share[k++])
        sum += of_stage[k] *
               (cexp(-TWO_PI * I * m * from) - cexp(-TWO_PI * I * m * (from + stages->share[k])));
    return sum / (TWO_PI * I * m);
}

Test(stage_onset, the_response_is_the_fourier_series)
{
    for (int trial = 0; trial < 10; trial++) {
        const PlainStages stages = random_stages();
        const Point *point =
            point_with("fleet.period=1 fleet.spread=0 %s", waveform_settings(&stages));
        Fleet fleet;
        Loop loop;
        cr_assert(fleet_build_continuum(&fleet, &point->settings, NULL, &(Error){0}));
        const Quadrature quadrature = quadrature_for(&fleet, &point->settings.fleet);
        cr_assert(loop_init(&loop, &quadrature, 0, &point->settings.sensor));
        loop_linearise(&loop, (SteadyState){0});
        const double complex lambda = draw(0.1, 1) + I * draw(0, 20);
        double complex series = 0;
        for (int m = -20000; m <= 20000; m++)
            if (m != 0)
                series += conj(coefficient(&stages, stages.level, m)) *
                          coefficient(&stages, stages.susceptibility, m) * TWO_PI * I * m /
                          (lambda + TWO_PI * I * m);
        EXPECT_NEAR(cabs(loop_gain(&loop, lambda) - series), 0, 2e-5);
        loop_free(&loop);
        free(quadrature.items);
        fleet_free(&fleet);
    }
}

/* Three stages take the general formula, and two levels their own. */
Test(stage_onset, splitting_a_stage_changes_nothing)
{
    static const char *const extras[] = {
        "throttle.delay=0", "throttle.delay=0.75T fleet.jitter=0.03",
        "throttle.delay=0.1T scatter.detune=0.1",
        "throttle.delay=0.8T throttle.cap=70% throttle.power_exponent=1 sensor.lags=[0.1]"};
    static const char *const variables[] = {"onset_gain_critical", "onset_frequency", "averaged_r",
                                            "averaged_coupling"};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
#define BOTH "models=[onset,averaged] fleet.jobs=200 run.duration=50T %s "
        capsync_result *whole = solve(BOTH, extras[i]);
        capsync_result *parts =
            solve(BOTH "waveform.shares=[0.2,0.5,0.1,0.2] waveform.levels=[1,1,0,0]", extras[i]);
        for (size_t k = 0; k < COUNT_OF(variables); k++)
            EXPECT_RELATIVE(value(parts, variables[k]), value(whole, variables[k]), 1e-6);
    }
}

Test(stage_onset, a_file_of_like_jobs_is_the_keys)
{
    const char *fleet = scratch_file("period,count,shares,levels\n"
                                     "1,30,0.35 0.35 0.3,1 0.6 0\n1,70,0.35 0.35 0.3,1 0.6 0\n");
#define LIKE                                                                                  \
    "models=[onset,averaged] throttle.delay=0.1 fleet.jitter=0.02 throttle.power_exponent=1 " \
    "run.duration=50 "
    capsync_result *listed = solve(LIKE "fleet.file=%s", fleet);
    capsync_result *keyed = solve(LIKE EARLY "fleet.jobs=100 fleet.period=1 fleet.spread=0");
    EXPECT_RELATIVE(value(listed, "onset_gain_critical"), value(keyed, "onset_gain_critical"),
                    1e-9);
    EXPECT_NEAR(rms_difference(listed, keyed, "averaged_r"), 0, 1e-9);
    EXPECT_NEAR(rms_difference(listed, keyed, "averaged_coupling"), 0, 1e-12);
}

Test(stage_onset, its_delay_margin_leads_to_the_critical_gain)
{
#define LATE_ENOUGH "models=onset fleet.period=1 " EARLY "throttle.delay=%.12g throttle.gain=0.5"
    const double margin = value(solve(LATE_ENOUGH, 0.25), "onset_delay_margin");
    EXPECT_RELATIVE(value(solve(LATE_ENOUGH, 0.25 + margin), "onset_gain_critical"), 0.5, 1e-4);
}

Test(stage_oa, follows_the_sign_law_and_meets_onset_as_the_spread_shrinks)
{
    for (int trial = 0; trial < 12; trial++) {
        const PlainStages stages = random_stages();
        const double complex product = conj(coefficient(&stages, stages.level, 1)) *
                                       coefficient(&stages, stages.susceptibility, 1);
        const double delay = fmod(draw(0.65, 0.85) + 1 - carg(product) / TWO_PI, 1);
        const double attraction = -cimag(product * cexp(TWO_PI * I * delay));
        capsync_result *result =
            solve("models=[oa,onset,averaged] " LORENTZIAN "fleet.spread=1e-7 fleet.jobs=1 "
                  "run.duration=1 throttle.gain=1e-3 throttle.delay=%.12g %s",
                  delay, waveform_settings(&stages));
        EXPECT_RELATIVE(value(result, "oa_gain_critical"), 1e-7 / attraction, 1e-3);
        EXPECT_RELATIVE(value(result, "averaged_coupling"), 2 * TWO_PI * 1e-3 * attraction, 1e-6);
        EXPECT_RELATIVE(value(result, "onset_growth_rate"), TWO_PI * (1e-3 * attraction - 1e-7),
                        1e-2);
    }
}

Test(stage_averaged, a_large_fleet_follows_ott_antonsen)
{
    static const char *const cases[] = {"throttle.delay=0", "throttle.delay=0.7",
                                        "throttle.delay=0.9 averaged.closure=mean"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
#define FLEET LORENTZIAN EARLY "fleet.spread=0.005 record.harmonics=1 run.duration=600 %s "
        const double onset = value(solve("models=oa " FLEET, cases[i]), "oa_gain_critical");
        capsync_result *result = solve(
            "models=[averaged,oa] fleet.jobs=10000 averaged.harmonics=1 " FLEET "throttle.gain=%g",
            cases[i], 2.5 * onset);
        cr_expect_gt(value(result, "oa_r"), 0.5);
        EXPECT_NEAR(value(result, "averaged_r"), value(result, "oa_r"), 0.02);
    }
}

/* The cap holds the jobs at a slowdown, so their gates are stretched and scaled. */
Test(stage_averaged, unlike_jobs_follow_dde_at_weak_gain)
{
    const char *fleet = scratch_file("period,phase,shares,levels,susceptibility\n"
                                     "1,0,0.3 0.4 0.3,1 0.6 0,1 0.5 0\n"
                                     "1.0002,0.3,0.3 0.4 0.3,0.7 1 0.2,0.5 1 0\n"
                                     "0.9997,0.55,0.2 0.3 0.2 0.3,1 0.1 0.8 0,1 0 1 0\n");
    capsync_result *result =
        solve("models=[dde,averaged] fleet.file=%s throttle.cap=1 throttle.gain=0.01 "
              "throttle.delay=0.7 throttle.power_exponent=1 background.power=2MW "
              "run.duration=600 averaged.harmonics=32",
              fleet);
    cr_expect_gt(value(result, "dde_throttle_mean"), 0.1);
    for (size_t m = 0; m < 2; m++)
        EXPECT_NEAR(values(result, "averaged_r")[m], values(result, "dde_r")[m], 0.02);
}
