#include "signal/limits.h"
#include "support.h"

Test(limits, swing_and_ramp_agree_with_brute_force)
{
    enum { SAMPLES = 300 };
    for (int trial = 0; trial < 50; trial++) {
        const int window = (int)draw(1, 40), lag = (int)draw(1, 40);
        LimitTracker *watch = limit_tracker_new(
            &(LimitSettings){.window = 0.1 * window, .ramp_time = 0.1 * lag}, 0.1);
        double samples[SAMPLES], swing = 0, ramp = 0;
        for (int i = 0; i < SAMPLES; i++) {
            samples[i] = (i ? samples[i - 1] : 0) + draw(-1, 1);
            limit_tracker_add(watch, samples[i]);
            for (int back = 1; back <= window && back <= i; back++)
                swing = greater(swing, fabs(samples[i] - samples[i - back]));
            if (i >= lag)
                ramp = greater(ramp, fabs(samples[i] - samples[i - lag]) / (0.1 * lag));
        }
        EXPECT_RELATIVE(limit_tracker_read(watch).swing, swing, 1e-12);
        EXPECT_RELATIVE(limit_tracker_read(watch).ramp, ramp, 1e-9);
        limit_tracker_free(watch);
    }
}

#define ONE_JOB \
    "fleet.jobs=1 fleet.duty=0.5 throttle.gain=0 limits.band=[0.25,1] limits.ramp_time=0.5 "

Test(limits, of_one_square_wave)
{
    capsync_result *result =
        solve(ONE_JOB "limits.swing=71kW limits.ramp=141kW/s limits.band_rms=32kW");
    EXPECT_RELATIVE(value(result, "dde_swing"), 70e3, 1e-9);
    EXPECT_RELATIVE(value(result, "dde_ramp"), 140e3, 1e-9);
    EXPECT_RELATIVE(value(result, "dde_band_rms"), 70e3 * sqrt(2) / PI, 5e-3);
    cr_expect_eq(value(result, "dde_limits_met"), 1);
    static const char *const broken[] = {"limits.swing=69kW", "limits.ramp=8MW/min",
                                         "limits.band_rms=31kW"};
    for (size_t i = 0; i < COUNT_OF(broken); i++)
        cr_expect_eq(value(solve(ONE_JOB "%s", broken[i]), "dde_limits_met"), 0, "%s", broken[i]);
}
