/* A binary heap of jobs, earliest first. */
#pragma once

#include "base/common.h"

#include <math.h>

typedef struct {
    double due;
    size_t job;
} Event;

typedef struct {
    Event *events; /* room for every job, and one more */
    size_t count;
} Heap;

static inline double heap_next_due(const Heap *heap)
{
    return heap->count ? heap->events[0].due : INFINITY;
}

static inline void heap_rise(Heap *heap, size_t hole, Event event)
{
    for (; hole > 0 && event.due < heap->events[(hole - 1) / 2].due; hole = (hole - 1) / 2)
        heap->events[hole] = heap->events[(hole - 1) / 2];
    heap->events[hole] = event;
}

static inline void heap_push(Heap *heap, Event event)
{
    heap_rise(heap, heap->count++, event);
}

/* Floyd's way: sink the hole to the bottom, which needs no unpredictable branch, then let the
   last event rise from there, which it seldom does far. */
static inline size_t heap_pop(Heap *heap)
{
    Event *events = heap->events;
    const size_t job = events[0].job, count = --heap->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += events[child + 1].due < events[child].due;
        if (child == count)
            break;
        events[hole] = events[child];
        hole = child;
    }
    heap_rise(heap, hole, events[count]);
    return job;
}
