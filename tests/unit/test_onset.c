/* The onset model against worked values, an independent sum, and simulation. */
#include "fleet/build.h"
#include "support.h"
#include "theory/loop.h"

#include <stdio.h>

#define ONSET "models=onset fleet.period=1 "

enum { FLOORED = 2, IDLE = 4, SATURATED = 8, NEVER_CRITICAL = 16, RUNAWAY = 32, DIRECT = 64 };

static const struct {
    const char *settings;
    int harmonic;
    double averaged, onset;
} growth_rates[] = {
    {"throttle.gain=0.1 throttle.delay=0.75", 1, 0.04167, 0.04042},
    {"throttle.gain=0.1 throttle.delay=0.25", 1, -0.04167, -0.04210},
    {"throttle.gain=0.5 throttle.delay=0.75", 1, 0.20834, 0.18146},
    {"throttle.gain=0.3 throttle.delay=0.25 fleet.duty=0.5", 3, 0.06366, 0.06268},
    {"throttle.delay=0.8 throttle.cap=65% throttle.power_exponent=0", 1, NAN, 0.16481},
};

Test(onset, growth_rates_of_identical_jobs)
{
    for (size_t i = 0; i < COUNT_OF(growth_rates); i++) {
        capsync_result *result = solve("models=[onset,averaged] fleet.period=1 fleet.spread=0 "
                                       "fleet.jobs=4 run.duration=2 %s",
                                       growth_rates[i].settings);
        const int m = growth_rates[i].harmonic;
        EXPECT_NEAR(values(result, "onset_growth_rate")[m - 1], growth_rates[i].onset, 1e-5);
        if (!isnan(growth_rates[i].averaged))
            EXPECT_NEAR(m * values(result, "averaged_coupling")[m - 1] / 2,
                        growth_rates[i].averaged, 1e-5);
    }
}

Test(onset, growth_rates_are_those_of_the_simulation)
{
    static const char *const others[] = {
        "throttle.delay=0.8 fleet.jitter=0.04",
        "throttle.delay=0.6 throttle.cap=58% throttle.power_exponent=1",
        "throttle.delay=5.7 fleet.spread=0.01 fleet.distribution=uniform",
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        capsync_result *result =
            solve("models=[dde,onset] fleet.period=1 fleet.spread=0 fleet.jobs=1e5 "
                  "run.duration=110 run.method=grid %s",
                  others[i]);
        EXPECT_RELATIVE(simulated_growth(result, 1, 0.02, 0.12), value(result, "onset_growth_rate"),
                        0.06);
    }
    for (size_t i = 2; i < COUNT_OF(growth_rates); i++) {
        capsync_result *result =
            solve("fleet.period=1 fleet.spread=0 fleet.jobs=1e5 start.phases=aligned "
                  "start.fraction=0.0001 run.duration=120 %s",
                  growth_rates[i].settings);
        EXPECT_RELATIVE(simulated_growth(result, growth_rates[i].harmonic, 0.015, 0.06),
                        growth_rates[i].onset, 0.03);
    }
}

Test(onset, critical_gains_of_normal_rates)
{
    const double delay[] = {0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 1.0, 1.15};
    const double gain[] = {1.616, 0.7116, 0.6001, 0.3155, 0.2407, 0.2852, 0.4299, 1.553};
    const double frequency[] = {2.095, 1.987, 1.048, 1.024, 1.001, 0.979, 0.961, 0.870};
    for (size_t i = 0; i < COUNT_OF(delay); i++) {
        capsync_result *result = solve(ONSET "throttle.delay=%g", delay[i]);
        EXPECT_RELATIVE(value(result, "onset_gain_critical"), gain[i], 3e-4);
        EXPECT_NEAR(value(result, "onset_frequency"), frequency[i], 5e-4);
        EXPECT_RELATIVE(value(result, "onset_gain_margin"), gain[i] / 0.5, 3e-4);
    }
}

Test(onset, a_file_of_many_jobs_is_like_their_density)
{
    EXPECT_NEAR(
        value(solve("models=onset throttle.delay=0.75 " REFERENCE_FLEET), "onset_gain_critical"),
        0.1203 + 0.0018, 3e-4); /* the growth floor adds 0.0018 */
}

/* The arc, against a plain sum over many real rates, well clear of their poles. */
Test(onset, the_arc_gives_the_integral_over_real_rates)
{
    for (int trial = 0; trial < 24; trial++) {
        Settings settings = {.fleet = {200000, 1, draw(0.1, 0.9), 2, 1, .distribution = trial % 4},
                             .smoother = {.ramp_up = INFINITY, .ramp_down = INFINITY},
                             .scatter.timetable = INFINITY};
        settings.fleet.spread = pow(10, draw(-2.5, -0.7));
        settings.fleet.cutoff = lesser(settings.fleet.spread * pow(10, draw(-0.3, 1.3)), 0.8);
        double complex response[2];
        const double complex lambda =
            TWO_PI * (settings.fleet.spread / 2 + I * (1 + settings.fleet.spread * draw(-2, 2)));
        for (int listed = 0; listed < 2; listed++) {
            settings.fleet.file = listed;
            Fleet fleet;
            Error error;
            Loop loop;
            cr_assert(
                (listed ? fleet_build : fleet_build_continuum)(&fleet, &settings, NULL, &error));
            const Quadrature quadrature = quadrature_for(&fleet, &settings.fleet);
            cr_assert(loop_init(&loop, &quadrature, 0, &settings.sensor));
            loop_linearise(&loop, (SteadyState){.slowdown = 0.2});
            response[listed] = loop_gain(&loop, lambda);
            loop_free(&loop);
            free(quadrature.items);
            fleet_free(&fleet);
        }
        cr_expect(cabs(response[0] / response[1] - 1) < 1e-5,
                  "shape %d, spread %g, cutoff %g: off by %g", trial % 4, settings.fleet.spread,
                  settings.fleet.cutoff, cabs(response[0] / response[1] - 1));
    }
}

/* Near a narrow normal resonance |G| peaks at |c_1|^2 sqrt(pi / 2) / spread. */
static double least_possible_gain(double spread)
{
    return spread / (square(sin(0.7 * PI) / PI) * sqrt(PI / 2));
}

Test(onset, misses_no_narrow_resonance_and_no_root_at_a_long_delay)
{
    EXPECT_RELATIVE(value(solve(ONSET "fleet.spread=1e-7"), "onset_gain_critical"),
                    least_possible_gain(1e-7), 1e-4);
    const double delays[] = {333.3, 4000.123};
    for (size_t i = 0; i < COUNT_OF(delays); i++)
        EXPECT_RELATIVE(value(solve(ONSET "throttle.delay=%.9g", delays[i]), "onset_gain_critical"),
                        value(solve(ONSET "throttle.delay=1000.5"), "onset_gain_critical"), 2e-3);
    /* A tenth of the fleet, with a tight period of its own, locks long before the rest. */
    capsync_result *result = solve("models=onset throttle.delay=0.08 fleet.file=%s",
                                   scratch_file("period,count,jitter\n3,900,0.1\n0.11,100,0\n"));
    EXPECT_NEAR(value(result, "onset_frequency"), 1 / 0.11, 1e-3);
}

Test(onset, the_margins_lead_exactly_to_instability)
{
    static const char *const laws[] = {"", "throttle.cap=70% throttle.power_exponent=0",
                                       "throttle.cap=60% throttle.power_exponent=0.5"};
    for (int trial = 0; trial < 30; trial++) {
        char fleet[256];
        const double duty = draw(0.6, 0.8), spread = draw(0.01, 0.03), delay = draw(0, 3);
        snprintf(fleet, sizeof fleet, ONSET "record.harmonics=12 fleet.duty=%g fleet.spread=%g %s",
                 duty, spread, laws[trial % 3]);
        const double critical =
            value(solve("%s throttle.delay=%.12g", fleet, delay), "onset_gain_critical");
        const double margin =
            value(solve("%s throttle.delay=%.12g throttle.gain=0.9Kc", fleet, delay),
                  "onset_delay_margin");
        const double gains[] = {critical, 0.9 * critical}, delays[] = {delay, delay + margin};
        for (int i = 0; i < 2 && isfinite(delays[i] + critical); i++) {
            capsync_result *result =
                solve("%s throttle.gain=%.12g throttle.delay=%.12g", fleet, gains[i], delays[i]);
            double fastest = -INFINITY;
            for (int m = 0; m < 12; m++)
                fastest = fmax(fastest, values(result, "onset_growth_rate")[m]);
            if (i == 1 || value(result, "onset_frequency") > 0)
                EXPECT_NEAR(fastest, 0, 1e-5);
        }
    }
}

Test(onset, special_cases_are_right_and_explained)
{
    capsync_result *result = solve(ONSET "throttle.delay=0");
    EXPECT_RELATIVE(value(result, "onset_gain_critical"), 1 / 0.21, 1e-9);
    cr_expect(value(result, "onset_frequency") == 0 &&
              (int)value(result, "onset_status") & RUNAWAY);

    result = solve(ONSET "fleet.spread=0 fleet.duty=0.5");
    EXPECT_RELATIVE(value(result, "onset_gain_critical"), 1e-3 * PI / 2, 2e-3);
    EXPECT_NEAR(values(result, "onset_growth_rate")[1], 0, 1e-9);
    cr_expect((int)value(result, "onset_status") & FLOORED);

#define CAPPED ONSET "throttle.delay=0.75 throttle.power_exponent=0 throttle.cap=%s"
    result = solve(CAPPED, "90%");
    cr_expect(isinf(value(result, "onset_gain_critical")) &&
              isinf(value(result, "onset_delay_margin")));
    cr_expect(value(result, "onset_growth_rate") < 0);
    cr_expect_eq((int)value(result, "onset_status") & 31, IDLE | NEVER_CRITICAL);
    cr_expect((int)value(solve(CAPPED " throttle.gain=50", "40%"), "onset_status") & SATURATED);

    result = solve(ONSET "throttle.delay=1e-5 throttle.power_exponent=1");
    EXPECT_RELATIVE(value(result, "onset_gain_critical"), 1 / 0.7, 1e-9);
    cr_expect((int)value(result, "onset_status") & DIRECT);
}

Test(onset, extreme_fleets_get_an_answer)
{
    for (int tenths = 2; tenths <= 10; tenths++) {
        const double *rates =
            values(solve(ONSET "fleet.spread=0 record.harmonics=8 fleet.jitter=%g", tenths / 10.0),
                   "onset_growth_rate");
        for (int m = 0; m < 8; m++)
            cr_expect(rates[m] <= 0 && rates[m] > -100, "jitter %d tenths, harmonic %d: %g", tenths,
                      m + 1, rates[m]);
    }
    /* For a short duty the resonance scales as its square, and the static response as itself. */
    EXPECT_RELATIVE(value(solve(ONSET "fleet.duty=1e-7"), "onset_gain_critical"), 1e7, 1e-3);
    EXPECT_RELATIVE(value(solve(ONSET "fleet.spread=1e-12 scatter.detune=1e-9 throttle.delay=1e-9"),
                          "onset_gain_critical"),
                    1 / 0.21, 1e-3);
}

Test(onset, a_gain_in_kc_is_resolved_and_stored)
{
    capsync_result *result = solve("models=[dde,onset] throttle.gain=2Kc run.duration=20T");
    EXPECT_RELATIVE(value(result, "throttle_gain_resolved"), 2 * 0.2407, 3e-4);
    EXPECT_NEAR(value(result, "onset_gain_margin"), 0.5, 1e-15);
    cr_expect(same_bits(
        result,
        solve("throttle.gain=%.17g run.duration=20T", value(result, "throttle_gain_resolved")),
        "dde_r"));
}
