/* A binary heap of jobs, earliest first. */
#pragma once

#include "base/common.h"

typedef struct {
    double due;
    size_t job;
} HeapEntry;

typedef struct {
    HeapEntry *entries; /* room for every job, and one more */
    size_t count;
} Heap;

static inline double heap_next_due(const Heap *heap)
{
    return heap->count ? heap->entries[0].due : INFINITY;
}

static inline void heap_rise(Heap *heap, size_t hole, HeapEntry entry)
{
    for (; hole > 0 && entry.due < heap->entries[(hole - 1) / 2].due; hole = (hole - 1) / 2)
        heap->entries[hole] = heap->entries[(hole - 1) / 2];
    heap->entries[hole] = entry;
}

static inline void heap_push(Heap *heap, HeapEntry entry)
{
    heap_rise(heap, heap->count++, entry);
}

/* Floyd's way: sink the hole to the bottom, which needs no unpredictable branch, then let the
   last entry rise from there, which it seldom does far. */
static inline size_t heap_pop(Heap *heap)
{
    HeapEntry *entries = heap->entries;
    const size_t job = entries[0].job, count = --heap->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += entries[child + 1].due < entries[child].due;
        if (child == count)
            break;
        entries[hole] = entries[child];
        hole = child;
    }
    heap_rise(heap, hole, entries[count]);
    return job;
}
