#include "base/elementary.h"
#include "base/random.h"

#include <Random123/philox.h>
#include <criterion/criterion.h>
#include <float.h>
#include <gsl/gsl_cdf.h>

static bool agree(double ours, double theirs, double units_in_last_place)
{
    return fabs(ours - theirs) <= units_in_last_place * DBL_EPSILON * fabs(theirs);
}

Test(random, is_the_philox_of_random123)
{
    for (uint32_t i = 0; i < 100; i++) {
        const philox4x32_key_t key = {{i * 0x9E3779B9, ~i}};
        const philox4x32_ctr_t counter = {{3, 7 * i, i << 20, i}};
        const philox4x32_ctr_t words = philox4x32(counter, key);
        const uint64_t bits = ((uint64_t)words.v[0] << 32 | words.v[1]) >> 12;
        const uint64_t seed = (uint64_t)key.v[1] << 32 | key.v[0];
        cr_assert_eq(random_uniform(seed, 3, (size_t)7 * i, (uint64_t)i << 32 | i << 20),
                     ((double)bits + 0.5) * 0x1p-52);
    }
}

Test(random, a_batch_has_the_bits_of_single_draws)
{
    static Draws draws;
    double z[MAX_DRAWS];
    for (; draws.count < MAX_DRAWS; draws.count++) {
        const uint64_t seed = draws.count * 0x9E3779B97F4A7C15;
        random_normals(seed, STREAM_JITTER, &draws, z);
        for (size_t i = 0; i < draws.count; i++)
            cr_assert_eq(z[i],
                         random_normal(seed, STREAM_JITTER, draws.job[i], draws.iteration[i]));
        draws.job[draws.count] = seed % 1000000000;
        draws.iteration[draws.count] = seed >> draws.count % 64;
    }
}

Test(elementary, agrees_with_the_libraries_to_rounding)
{
    int wrong = 0;
    for (uint64_t i = 0; i < 200000; i++) {
        const double u = random_uniform(1, STREAM_RATE, 0, i);
        const double x = (2 * u - 1) * (i % 2 ? 700 : 1), tiny = pow(u, 1 + (double)(i % 8));
        wrong += !agree(plain_exp(x), exp(x), 2) + !agree(plain_log(exp(x)), log(exp(x)), 3);
        wrong += !agree(plain_pow(u + 0.01, (double)(i % 24) / 2),
                        pow(u + 0.01, (double)(i % 24) / 2), 64);
        wrong += !agree(normal_quantile(u), gsl_cdf_ugaussian_Pinv(u), 8);
        wrong += !agree(normal_quantile(tiny), gsl_cdf_ugaussian_Pinv(tiny), 8);
    }
    cr_expect_eq(wrong, 0);
    cr_expect(plain_exp(0) == 1 && plain_log(1) == 0 && normal_quantile(0.5) == 0);
}
