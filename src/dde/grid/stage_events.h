/* The event of a job on the grid. When its clock reaches `due`, at the time t,

       its stage ends, and the next will end when that stage's clock reads S(t) + its length

   unless the job pauses first. events.h is the fast path of this for two-level jobs. */
#pragma once

#include "dde/grid/block.h"

/* Takes each of those jobs through all its events before the clocks have the readings `until`, and
   adds their edges to those of the window. A job that is not due on `clock` is left alone. */
void end_stages(Block *block, size_t clock, DueJobs jobs, const StageClocks *clocks,
                const ClockReadings *until, Edges *edges);

/* Takes each job that stops before that time to its stop. */
void stop_jobs(Block *block, const StageClocks *clocks, Ticks until, Edges *edges);
