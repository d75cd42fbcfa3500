#include "base/random.h"

#include <gsl/gsl_cdf.h>

void philox(uint64_t key, uint32_t counter[4])
{
    uint32_t key0 = (uint32_t)key, key1 = (uint32_t)(key >> 32);
    uint32_t a = counter[0], b = counter[1], c = counter[2], d = counter[3];
    for (int round = 0; round < 10; round++) {
        const uint64_t first = UINT64_C(0xD2511F53) * a, second = UINT64_C(0xCD9E8D57) * c;
        a = (uint32_t)(second >> 32) ^ b ^ key0;
        b = (uint32_t)second;
        c = (uint32_t)(first >> 32) ^ d ^ key1;
        d = (uint32_t)first;
        key0 += 0x9E3779B9;
        key1 += 0xBB67AE85;
    }
    counter[0] = a;
    counter[1] = b;
    counter[2] = c;
    counter[3] = d;
}

double random_uniform(uint64_t seed, Stream stream, size_t job, uint64_t iteration)
{
    uint32_t words[4] = {stream, (uint32_t)job, (uint32_t)iteration, (uint32_t)(iteration >> 32)};
    philox(seed, words);
    const uint64_t bits = ((uint64_t)words[0] << 32 | words[1]) >> 12;
    return ((double)bits + 0.5) * 0x1p-52;
}

double random_normal(uint64_t seed, Stream stream, size_t job, uint64_t iteration)
{
    return gsl_cdf_ugaussian_Pinv(random_uniform(seed, stream, job, iteration));
}

void random_ranks(uint64_t seed, Stream stream, double *ranks, size_t count)
{
    /* Fisher and Yates's shuffle, inside out. */
    for (size_t i = 0; i < count; i++) {
        const size_t place = (size_t)(random_uniform(seed, stream, i, 0) * (double)(i + 1));
        if (place < i)
            ranks[i] = ranks[place];
        ranks[min_size(place, i)] = (double)i;
    }
}
