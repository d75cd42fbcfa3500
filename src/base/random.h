/* Counter-based random numbers: a draw depends on what it is for, never on the draws before it,
   so results cannot depend on threads, shards or the order of work. */
#pragma once

#include "base/common.h"

/* Stored results depend on these numbers: add to the end. */
typedef enum {
    STREAM_RATE,
    STREAM_PHASE,
    STREAM_SHUFFLE,
    STREAM_JITTER,
    STREAM_DIFFUSION,
    STREAM_KICKED,
    STREAM_KICK_PHASE,
    STREAM_SLOT,
    STREAM_CLOCK,
    STREAM_ARRIVAL,
    STREAM_CLOCK_NOISE,
    STREAM_SYNC_AGE,
    STREAM_ASYMMETRY,
    STREAM_INFERENCE,
    STREAM_BATCH,
    STREAM_PAUSE
} Stream;

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011), applied to `counter` in place. */
void philox(uint64_t key, uint32_t counter[4]);

/* Uniform on the open interval (0, 1). */
double random_uniform(uint64_t seed, Stream stream, size_t job, uint64_t iteration);

/* Standard normal. */
double random_normal(uint64_t seed, Stream stream, size_t job, uint64_t iteration);

/* Fills `ranks` with 0 .. count-1 in an order that the seed and stream fix. */
void random_ranks(uint64_t seed, Stream stream, double *ranks, size_t count);
