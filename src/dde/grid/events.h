/* The fast path of stage_events.h for two-level jobs, which have two events. This is where a run
   spends its time.

       START at the time t:    it will finish when the work clock reads S(t) + C
       FINISH at the work S:   it will start again at the time t(S) + M */
#pragma once

#include "dde/grid/block.h"

/* The value is the sign of the event's edge. */
typedef enum { FINISH = -1, START = 1 } Event;

/* Each moves those jobs on to their next event, and adds their edges to those of the window. */
void finish_computing(Block *block, DueJobs jobs, const WorkClock *clock, Edges *edges);
void start_computing(Block *block, DueJobs jobs, const WorkClock *clock, Edges *edges);
