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

/* Uniform on the open interval (0, 1): the first 52 bits of Philox4x32-10, with the seed as its key
   and the rest as its counter. */
double random_uniform(uint64_t seed, Stream stream, size_t job, uint64_t iteration);

/* Standard normal. */
double random_normal(uint64_t seed, Stream stream, size_t job, uint64_t iteration);

/* A batch and all that is made from it should stay in the first cache. */
enum { MAX_DRAWS = 160 };

typedef struct {
    uint64_t job[MAX_DRAWS], iteration[MAX_DRAWS];
    size_t count;
} Draws;

/* What random_normal gives for each draw, several times as fast. */
void random_normals(uint64_t seed, Stream stream, const Draws *draws, double *z);

/* Fills `ranks` with 0 .. count-1 in an order that the seed and stream fix. */
void random_ranks(uint64_t seed, Stream stream, double *ranks, size_t count);
