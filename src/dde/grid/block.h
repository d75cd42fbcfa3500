/* A block of one group's jobs, as flat arrays of integers. Within a window the speed is known, so
   each block advances on its own, in cache, and reports only its edges. An edge is a change w of
   the weight that is computing, at a time t. Over a step that ends at t_end,

       integral of that weight = its value at the start * step + sum of w (t_end - t)

   so the sums of w and of w t are all that the feedback needs. */
#pragma once

#include "dde/grid/bucket_queue.h"
#include "dde/stepper.h"

/* A weight of 1 as an integer. A sum of weights times a time within a step then fits in 63 bits. */
#define FULL_WEIGHT 0x1p36

/* This bit of `due` marks a job that communicates. */
#define WAITING ((Ticks)1 << 63)

/* The edges within one step. Both sums are signed, modulo 2^64. */
typedef struct {
    _Alignas(16) uint64_t change; /* the sum of w */
    uint64_t moment;              /* the sum of w t, with t counted from the window's start */
} Edges;

typedef struct {
    const Problem *problem;
    const Fleet *fleet;
    size_t group;
    size_t first, count; /* of the fleet's jobs */
    double ticks_a_second;
    bool has_queues;

    bool equal_weights; /* `weight` then holds only one */
    bool iterations_differ;
    Ticks shortest_compute, shortest_comm; /* so far */
    int avx2_rest; /* scans to go before events_avx2 tries this block again */

    /* The work at which a computing job finishes, or WAITING plus the time of its next start. */
    Ticks *due;
    Ticks *compute, *comm; /* C, and M with any wait for a slot */
    uint64_t *weight;
    uint32_t *iterations; /* begun since time 0 */
    float *rate;          /* cycles a tick, when not throttled */
    BucketQueue *finishes, *starts;
} Block;

typedef struct {
    uint64_t all, computing;
} WeightSums;

/* These two take a block whose members up to `has_queues` are set. Its memory is aligned to a
   cache line, and its size a multiple of one. */
size_t block_bytes(Block block);
WeightSums block_start(Block *block, char *memory);

static inline uint64_t block_weight(const Block *block, size_t job)
{
    return block->weight[block->equal_weights ? 0 : job];
}

/* Sets a job's C and M to those of the iteration with that number. */
void block_time_iteration(Block *block, size_t job, uint64_t number);

/* Holds a job back for its slot. It has `share_left` of its communication still to do at `now`. */
void block_wait_for_slot(Block *block, size_t job, Ticks now, double share_left);

/* Must follow any change of `due` that the queues did not make. */
void block_clear_queues(Block *block);

/* Puts jobs back to the phases, indexed by the fleet's jobs, that are not NaN. */
void block_kick(Block *block, const WorkClock *clock, Ticks now, const double *phases,
                Edges *edges);
