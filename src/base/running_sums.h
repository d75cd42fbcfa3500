/* The running sums of whole numbers, modulo 2^64. */
#pragma once

#include "base/common.h"

/* Sets each sum to `start` plus the terms up to its own. Both arrays are padded to whole vectors,
   and the sums' padding is spoilt. */
void running_sums(uint64_t start, const uint64_t *terms, size_t count, uint64_t *sums);
