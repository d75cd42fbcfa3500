/* A block of one group's jobs, as flat arrays of integers. Within a window the speed is known, so
   each block advances on its own, in cache, and reports only its edges. An edge is a change w of
   the weight that is drawn, at a time t. Over a step that ends at t_end,

       integral of that weight = its value at the start * step + sum of w (t_end - t)

   so the sums of w and of w t are all that the feedback needs. */
#pragma once

#include "dde/grid/bucket_queue.h"
#include "dde/grid/stage_clocks.h"
#include "dde/stepper.h"

/* A weight of 1 as an integer. A sum of weights times a time within a step then fits in 63 bits. */
#define FULL_WEIGHT 0x1p36

enum { MAX_CHANNELS = MAX_CLOCKS + 1 };

/* Throttling lowers the power of each clock's stages by its own factor, so each clock's weights are
   summed apart, in a channel. One more is for jobs at rest. */
static inline size_t channel_count(const Fleet *fleet)
{
    return takes_fast_path(fleet) ? 1 : fleet->clocks.count + 1;
}

static inline size_t rest_channel(const Fleet *fleet)
{
    return fleet->clocks.count;
}

/* The edges of one channel, in each step of a window. Both sums are signed, modulo 2^64. */
typedef struct {
    uint64_t change[MAX_WINDOW]; /* the sum of w */
    uint64_t moment[MAX_WINDOW]; /* the sum of w t, with t counted from the window's start */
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
    bool counts_on;             /* some job's iterations are numbered on from an earlier run's */
    Ticks shortest[MAX_CLOCKS]; /* stage on each clock, so far */
    int avx2_rest;              /* scans to go before events_avx2 tries this block again */

    Ticks *due;            /* the reading of its clock at which a job's stage or rest ends */
    Ticks *leading, *last; /* of its iteration, with any wait for a slot: C and M for two levels */
    uint8_t *stage;        /* NULL if the block takes the fast path of events.h */
    uint64_t *weight;
    uint32_t *iterations; /* begun since time 0 */
    float *rate;          /* cycles a tick, when not throttled; only for the plainest jobs */
    BucketQueue *queues;  /* one for each clock */
    Heap stops;
} Block;

typedef struct {
    uint64_t all, drawn[MAX_CHANNELS];
} WeightSums;

static inline double per_weight(WeightSums sums)
{
    return sums.all ? 1 / (double)sums.all : 0;
}

/* Whether a block of these jobs has a `rate`. */
static inline bool has_fixed_rates(const Fleet *fleet)
{
    return only_two_levels(fleet) && !fleet->duty.values && !fleet_jitters(fleet) &&
           fleet->cycle == 0;
}

/* These two take a block whose members up to `has_queues` are set. Its memory is aligned to a
   cache line, and its size a multiple of one. */
size_t block_bytes(Block block);
WeightSums block_start(Block *block, char *memory);

static inline void block_note_stage(Block *block, size_t clock, Ticks length)
{
    if (length < block->shortest[clock])
        block->shortest[clock] = length;
}

static inline const Waveform *block_waveform(const Block *block, size_t job)
{
    return job_waveform(block->fleet, block->first + job);
}

static inline const Stage *block_stage(const Block *block, size_t job)
{
    const size_t stage = block->stage ? block->stage[job] : block->due[job] >= WAITING;
    return &block_waveform(block, job)->stages[stage];
}

static inline Activity block_activity(const Block *block, size_t job)
{
    return problem_activity(block->problem, block->first + job);
}

/* What a job draws. A weight at rest may be negative, modulo 2^64. */
typedef struct {
    size_t channel;
    uint64_t weight;
} Draw;

static inline Draw block_draw_in(const Block *block, size_t job, const Stage *stage)
{
    const double weight = (double)(int64_t)block->weight[block->equal_weights ? 0 : job];
    const double level = net_level(block->fleet, block->first + job, stage);
    return (Draw){.channel = stage->clock, .weight = (uint64_t)(int64_t)(weight * level + 0.5)};
}

Draw block_draw(const Block *block, size_t job);

/* Adds the draw at a time within the window, or with a sign of -1 takes it off. */
static inline void add_edge(Edges *edges, Draw draw, int sign, Ticks time)
{
    edges[draw.channel].change[time >> STEP_BITS] += (uint64_t)sign * draw.weight;
    edges[draw.channel].moment[time >> STEP_BITS] += (uint64_t)sign * draw.weight * time;
}

/* Sets a job's `leading` and `last` to those of the iteration with that number. */
void block_time_iteration(Block *block, size_t job, uint64_t number);

/* The same for the iteration that each of those jobs will begin next. */
void block_time_next_iterations(Block *block, DueJobs jobs);

/* Holds a job back for its slot. It has `share_left` of its last stage still to do at `now`. */
void block_wait_for_slot(Block *block, size_t job, Ticks now, double share_left);

/* Sets when a job that is paused, or has not started, falls due. */
void block_begin_rest(Block *block, size_t job, Ticks now);

/* Must follow any change of `due` that the queues did not make. */
void block_clear_queues(Block *block);

/* Puts jobs back to the phases, indexed by the fleet's jobs, that are not NaN. */
void block_kick(Block *block, const StageClocks *clocks, Ticks now, const double *phases,
                Edges *edges);
