/* Order parameters and spectra, against direct sums and closed forms. */
#include "signal/order.h"
#include "signal/running_stats.h"
#include "signal/welch.h"
#include "support.h"

Test(order, agrees_with_a_direct_sum)
{
    for (int trial = 0; trial < 200; trial++) {
        const size_t count = trial < 100 ? 1 : (size_t)draw(1, ORDER_BATCH + 1);
        const size_t harmonics = (size_t)draw(1, 12);
        float theta[ORDER_BATCH] = {0}, weight[ORDER_BATCH] = {0};
        double complex direct[12] = {0};
        OrderSums sums = {0};
        for (size_t i = 0; i < count; i++) {
            const double phase = draw(-50, 50);
            theta[i] = within_cycle(phase) + 0.5F;
            weight[i] = (float)draw(0, 1);
            for (size_t m = 0; m < harmonics; m++)
                direct[m] += weight[i] * cexp(TWO_PI * I * (double)(m + 1) * phase);
        }
        order_add(&(PhaseBatch){count, theta, weight}, harmonics, &sums);
        for (size_t m = 0; m < harmonics; m++)
            EXPECT_NEAR(cabs(sums.harmonics[m] - direct[m]) / (double)count, 0,
                        1e-6 * (double)(m + 1));
    }
}

Test(order, tracks_mean_deviation_and_drift)
{
    RunningStats track = {.expected = 5};
    for (int i = 0; i < 5; i++)
        running_stats_add(&track, 0.1 * i, 1);
    EXPECT_NEAR(track.mean, 0.2, 1e-15);
    EXPECT_NEAR(running_stats_std(&track), sqrt(0.02), 1e-15);
    EXPECT_NEAR(running_stats_drift(&track), 0.3, 1e-15);
    cr_expect(order_is_unsettled(&track, 0.03));
}

Test(welch, puts_a_sine_s_variance_at_its_frequency)
{
    /* The second length is shorter than a segment. */
    const size_t lengths[] = {4096, 128};
    for (size_t k = 0; k < COUNT_OF(lengths); k++) {
        Welch *welch = welch_new(256, lengths[k], 0.125);
        for (size_t i = 0; i < lengths[k]; i++)
            welch_add(welch, 1e6 + 3 * cos(TWO_PI * (double)i / 8));
        const double *density = welch_finish(welch);
        double variance = 0;
        for (size_t bin = 0; bin < welch_bins(256); bin++)
            variance += density[bin] / 32;
        EXPECT_RELATIVE(variance, 4.5, 1e-6);
        cr_expect(density[32] > density[31] && density[32] > density[33] && density[0] < 1e-9);
        welch_free(welch);
    }
}
