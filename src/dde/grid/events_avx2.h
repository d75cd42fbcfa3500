/* The events of events.h, four jobs at a time. In a locked fleet, long runs of neighbouring jobs
   have their events within one step, and such a run needs one look-up of the work clock for all its
   jobs. The bits are those of taking them singly. */
#pragma once

#include "dde/grid/events.h"

/* Gives that event to every such run whose `due` is before `limit`, and lists the batches that may
   have other jobs due for it. False, with nothing done, if this block or CPU is not suited. */
bool events_avx2(Block *block, Event event, Ticks limit, const WorkClock *clock, Edges *edges,
                 BatchList *left);
