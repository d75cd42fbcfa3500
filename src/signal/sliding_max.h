/* The greatest of the last so many samples, in constant time for each. */
#pragma once

#include "base/common.h"

typedef struct {
    /* The samples that may yet be the greatest, in a ring, oldest and greatest first. */
    struct Candidate {
        double value;
        size_t number;
    } * ring;
    size_t window, mask;
    size_t head, tail, seen;
} SlidingMax;

/* False if memory is short. The caller frees `ring`. */
static inline bool sliding_max_init(SlidingMax *sliding_max, size_t window)
{
    size_t capacity = 1;
    while (capacity <= window)
        capacity *= 2;
    *sliding_max = (SlidingMax){.ring = calloc(capacity, sizeof *sliding_max->ring),
                                .window = window,
                                .mask = capacity - 1};
    return sliding_max->ring != NULL;
}

static inline void sliding_max_clear(SlidingMax *sliding_max)
{
    sliding_max->head = sliding_max->tail;
}

/* Adds a sample, and returns the greatest. */
static inline double sliding_max_add(SlidingMax *sliding_max, double value)
{
    struct Candidate *ring = sliding_max->ring;
    while (sliding_max->tail > sliding_max->head &&
           ring[(sliding_max->tail - 1) & sliding_max->mask].value <= value)
        sliding_max->tail--;
    ring[sliding_max->tail++ & sliding_max->mask] = (struct Candidate){value, sliding_max->seen};
    if (ring[sliding_max->head & sliding_max->mask].number + sliding_max->window <=
        sliding_max->seen++)
        sliding_max->head++;
    return ring[sliding_max->head & sliding_max->mask].value;
}
