/* A calendar queue (Brown 1988) with no sorting: a ring of buckets, each a linked list of the jobs
   that fall due in one step's worth of ticks. Its answers may include jobs that are not due, from
   a later turn of the ring or later in the last bucket, which the caller files again. */
#pragma once

#include "dde/sift.h"

#include <string.h>

enum { BUCKETS = 1024, NO_SLOT = UINT16_MAX };

typedef struct {
    Slot first[BUCKETS];
} Calendar;

static inline void calendar_clear(Calendar *calendar)
{
    memset(calendar->first, 0xff, sizeof calendar->first);
}

static inline void calendar_file(Calendar *calendar, Slot *next, Slot slot, Ticks due)
{
    Slot *first = &calendar->first[(due >> STEP_BITS) % BUCKETS];
    next[slot] = *first;
    *first = slot;
}

/* Empties the buckets that overlap [from, until) onto the end of the agenda. */
static inline void calendar_take(Calendar *calendar, const Slot *next, Ticks from, Ticks until,
                                 Agenda *agenda)
{
    size_t count = agenda->count;
    for (Ticks bucket = from >> STEP_BITS; bucket << STEP_BITS < until; bucket++) {
        Slot *first = &calendar->first[bucket % BUCKETS];
        for (Slot slot = *first; slot != NO_SLOT; slot = next[slot])
            agenda->slots[count++] = slot;
        *first = NO_SLOT;
    }
    agenda->count = count;
}
