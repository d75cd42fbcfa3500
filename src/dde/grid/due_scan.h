/* Finds the jobs of a block whose next event falls within a range. */
#pragma once

#include "dde/grid/work_clock.h"

/* A block is padded to whole SIMD batches, with jobs that are never due. */
enum { MAX_BLOCK_JOBS = 16384, SIMD_BATCH = 16 };

typedef uint16_t BlockIndex; /* a job's place in its block */

typedef struct {
    const BlockIndex *at;
    size_t count;
} DueJobs;

/* The first job of each SIMD batch that is worth scanning. */
typedef struct {
    size_t count;
    BlockIndex firsts[MAX_BLOCK_JOBS / SIMD_BATCH];
} BatchList;

/* The spare batch lets a scan write every job, and count only those that are due. */
typedef struct {
    size_t count;
    BlockIndex jobs[MAX_BLOCK_JOBS + SIMD_BATCH];
} DueList;

static inline size_t simd_batches(size_t jobs)
{
    return (jobs + SIMD_BATCH - 1) / SIMD_BATCH;
}

void list_all_batches(size_t jobs, BatchList *batches);

/* Lists the jobs of those batches with from <= due < until. */
void due_scan(const Ticks *due, const BatchList *batches, Ticks from, Ticks until, DueList *list);
