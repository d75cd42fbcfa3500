/* The averaged and Ott-Antonsen models against closed forms, each other and the full model. */
#include "support.h"

#define LORENTZIAN \
    "fleet.period=1 fleet.distribution=lorentzian fleet.cutoff=none fleet.spread=0.01 "
#define LARGE "models=[averaged,oa] fleet.jobs=10000 averaged.harmonics=1 record.harmonics=1 "

static const char *const closures[] = {"mean", "delayed", "twisted"};

Test(oa, onset_and_order_at_three_quarters_of_a_period)
{
    for (int i = 0; i < 2; i++) {
        capsync_result *result = solve("models=oa " LORENTZIAN "averaged.closure=%s", closures[i]);
        EXPECT_NEAR(value(result, "oa_gain_critical"), 0.15079, 5e-6);
        EXPECT_NEAR(value(result, "oa_gain_fold"), 0.15079, 5e-6);
        EXPECT_NEAR(value(result, "oa_r"), sqrt(1 - 0.15079 / 0.5), 1e-5);
        EXPECT_NEAR(value(result, "oa_frequency"), 1, 1e-9);
    }
}

Test(oa, each_harmonic_follows_the_sign_law)
{
    const double *gain =
        values(solve("models=oa " LORENTZIAN "averaged.closure=mean fleet.duty=0.5 "
                     "throttle.delay=0.25"),
               "oa_gain_critical");
    cr_expect(isinf(gain[0]) && isinf(gain[1]) && isinf(gain[3]));
    EXPECT_RELATIVE(gain[2], 0.01 * square(3 * PI), 1e-12);
}

Test(oa, special_cases_are_right_and_explained)
{
    static const char *const never[] = {"throttle.delay=0",
                                        "throttle.delay=T/2 averaged.closure=mean"};
    for (size_t i = 0; i < COUNT_OF(never); i++) {
        capsync_result *result = solve("models=oa " LORENTZIAN "%s", never[i]);
        cr_expect(isinf(value(result, "oa_gain_critical")) && value(result, "oa_r") == 0);
        cr_expect_eq((int)value(result, "oa_status"), 2 | 16);
    }
    capsync_result *identical = solve("models=oa fleet.spread=0");
    cr_expect(value(identical, "oa_gain_critical") == 0 && value(identical, "oa_gain_fold") == 0);
    EXPECT_NEAR(value(identical, "oa_r"), 1, 1e-9);
}

Test(oa, meets_the_unaveraged_onset_as_the_spread_shrinks)
{
    for (int trial = 0; trial < 10; trial++) {
        capsync_result *result =
            solve("models=[oa,onset] " LORENTZIAN "fleet.spread=1e-5 throttle.delay=%g",
                  draw(0.6, 0.9) + 100 * trial);
        EXPECT_RELATIVE(value(result, "oa_gain_critical"), value(result, "onset_gain_critical"),
                        1e-3);
    }
}

Test(averaged, a_large_fleet_follows_ott_antonsen)
{
    const double delays[] = {0.75, 0.62, 1.9}, over_onset[] = {1.6, 3};
    for (int i = 0; i < 6; i++) {
#define FLEET LORENTZIAN "averaged.closure=%s throttle.delay=%g "
        const double onset =
            value(solve("models=oa " FLEET, closures[i % 2], delays[i % 3]), "oa_gain_critical");
        capsync_result *result = solve(LARGE FLEET "throttle.gain=%g", closures[i % 2],
                                       delays[i % 3], onset * over_onset[i / 3]);
        EXPECT_NEAR(value(result, "averaged_r"), value(result, "oa_r"), 0.02);
    }
}

Test(averaged, is_bistable_between_the_fold_and_onset)
{
#define FOLDED LORENTZIAN "throttle.delay=1.1 run.duration=200 "
    capsync_result *theory = solve("models=oa " FOLDED);
    const double fold = value(theory, "oa_gain_fold"), onset = value(theory, "oa_gain_critical");
    cr_assert(fold < 0.9 * onset);
    capsync_result *result =
        solve(LARGE FOLDED "throttle.gain=%g start.phases=aligned", (fold + onset) / 2);
    cr_expect(value(result, "oa_r") > 0.5);
    EXPECT_NEAR(value(result, "averaged_r"), value(result, "oa_r"), 0.02);
    EXPECT_NEAR(value(solve(LARGE FOLDED "throttle.gain=%g", (fold + onset) / 2), "averaged_r"), 0,
                0.05);
    result = solve(LARGE FOLDED "throttle.gain=%g start.phases=aligned", 0.95 * fold);
    EXPECT_NEAR(value(result, "averaged_r") + value(result, "oa_r"), 0, 0.05);
}

/* For two identical jobs and one harmonic, tan(difference / 2) decays as e^(-a_1 t). */
Test(averaged, two_jobs_follow_the_closed_form)
{
    capsync_result *result = solve("models=averaged averaged.harmonics=1 averaged.closure=mean "
                                   "throttle.delay=0.6 run.duration=10 fleet.file=%s",
                                   scratch_file("period,phase\n1,0\n1,0.4\n"));
    const double coupling = -2 * square(sin(0.7 * PI) / PI) * 0.5 * TWO_PI * sin(0.6 * TWO_PI);
    EXPECT_RELATIVE(value(result, "averaged_coupling"), coupling, 1e-12);
    for (int t = 0; t <= 10; t++)
        EXPECT_NEAR(values(result, "averaged_r_series")[4 * t],
                    cos(atan(tan(0.4 * PI) * exp(-coupling * t))), 5e-4);
}

Test(averaged, the_twisted_closure_sets_in_earlier)
{
#define TWISTED                                                                               \
    "models=averaged " LORENTZIAN "fleet.jobs=20000 averaged.harmonics=1 record.harmonics=1 " \
    "start.phases=aligned start.fraction=0.2 run.duration=1200 averaged.closure=twisted "     \
    "throttle.gain=%g"
    cr_expect(value(solve(TWISTED, 0.1442 * 0.95), "averaged_r") < 0.06);
    cr_expect(value(solve(TWISTED, 0.1442 * 1.04), "averaged_r") > 0.12); /* still below 0.15079 */
}

Test(averaged, jitter_diffuses_the_phases)
{
    capsync_result *result =
        solve("models=averaged fleet.period=1 fleet.jobs=20000 fleet.spread=0 "
              "throttle.gain=0 start.phases=aligned fleet.jitter=0.05 run.duration=20");
    EXPECT_NEAR(values(result, "averaged_r_series")[4 * 20], exp(-square(TWO_PI * 0.05) / 2 * 20),
                0.015);
}

static double distance_from_dde(const char *settings, double scale)
{
    capsync_result *result =
        solve("start.phases=aligned start.fraction=0.2 "
              "models=[dde,averaged] %s fleet.jobs=500 averaged.harmonics=24 "
              "throttle.gain=%g fleet.spread=%g run.duration=%gT record.interval=%gT",
              settings, 0.4 * scale, 0.015 * scale, 30 / scale, 1 / scale);
    double worst = 0;
    for (size_t i = 0; i < count_of(result, "dde_r_series"); i += 4)
        worst = fmax(worst, fabs(values(result, "dde_r_series")[i] -
                                 values(result, "averaged_r_series")[i]));
    return worst;
}

Test(averaged, converges_to_dde_as_gain_and_spread_shrink)
{
    static const char *const cases[] = {
        "averaged.closure=delayed",
        "averaged.closure=mean throttle.delay=0.85T",
        "averaged.closure=twisted throttle.delay=0.65T",
        "start.fraction=0.6 throttle.delay=0.03T",
        "throttle.cap=30% throttle.power_exponent=1 throttle.delay=0.8T",
    };
    for (size_t i = 0; i < CASES(COUNT_OF(cases)); i++) {
        const double coarse = distance_from_dde(cases[i], 0.25),
                     fine = distance_from_dde(cases[i], 1.0 / 256);
        cr_expect(fine < coarse / 8 && fine < 0.002, "%s: %g, then %g", cases[i], coarse, fine);
    }
}

Test(averaged, uneven_jobs_follow_dde_at_weak_gain)
{
    const char *fleet = scratch_file("period,duty,compute_power,phase\n1,0.7,100e3,0\n"
                                     "1.0001,0.4,200e3,0.45\n0.9999,0.55,60e3,0.8\n");
    for (size_t i = 0; i < COUNT_OF(closures); i++) {
        capsync_result *result = solve("models=[dde,averaged] fleet.file=%s averaged.harmonics=48 "
                                       "throttle.gain=0.004 run.duration=3000 averaged.closure=%s",
                                       fleet, closures[i]);
        EXPECT_NEAR(value(result, "averaged_r"), value(result, "dde_r"), 0.005);
        EXPECT_NEAR(value(result, "averaged_r_twisted"), value(result, "dde_r_twisted"), 0.005);
    }
}

Test(averaged, an_idle_cap_couples_nothing_and_says_so)
{
    capsync_result *result =
        solve("models=averaged throttle.cap=95%% throttle.delay=0.75T throttle.power_exponent=0");
    cr_expect(value(result, "averaged_coupling") == 0 && (int)value(result, "averaged_status") & 8);
    EXPECT_NEAR(value(result, "averaged_r"), 0, 0.05);
}
