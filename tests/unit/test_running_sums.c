#include "base/running_sums.h"

#include <criterion/criterion.h>

Test(running_sums, of_odd_numbers_are_squares_at_every_length)
{
    enum { MOST = 5 * WIDEST_VECTOR };
    uint64_t odd[MOST], sums[MOST];
    for (uint64_t i = 0; i < MOST; i++)
        odd[i] = 2 * i + 1;
    const uint64_t wraps_round = UINT64_MAX - 50;
    for (size_t count = 1; count <= MOST; count++) {
        memset(sums, 0, sizeof sums);
        running_sums(wraps_round, odd, count, sums);
        for (uint64_t i = 0; i < count; i++)
            cr_assert_eq(sums[i], wraps_round + (i + 1) * (i + 1));
    }
}
