/* The greatest of the last so many samples, in constant time for each. */
#pragma once

#include "base/common.h"

#include <stdlib.h>

typedef struct {
    /* The samples that may yet be the greatest, in a ring, oldest and greatest first. */
    struct Candidate {
        double value;
        size_t number;
    } * ring;
    size_t window, mask;
    size_t head, tail, seen;
} Summit;

/* False if memory is short. The caller frees `ring`. */
static inline bool summit_start(Summit *summit, size_t window)
{
    size_t room = 1;
    while (room <= window)
        room *= 2;
    *summit = (Summit){calloc(room, sizeof *summit->ring), window, room - 1};
    return summit->ring != NULL;
}

static inline void summit_forget(Summit *summit)
{
    summit->head = summit->tail;
}

/* Adds a sample, and returns the greatest. */
static inline double summit_add(Summit *summit, double value)
{
    struct Candidate *ring = summit->ring;
    while (summit->tail > summit->head && ring[(summit->tail - 1) & summit->mask].value <= value)
        summit->tail--;
    ring[summit->tail++ & summit->mask] = (struct Candidate){value, summit->seen};
    if (ring[summit->head & summit->mask].number + summit->window <= summit->seen++)
        summit->head++;
    return ring[summit->head & summit->mask].value;
}
