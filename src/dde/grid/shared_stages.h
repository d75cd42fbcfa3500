/* A fast path of stage_events.h, for jobs that share a waveform of few stages and never rest. It
   takes the jobs a stage at a time, so that all that depends on the stage is found once. */
#pragma once

#include "dde/grid/block.h"

bool shared_stages_apply(const Block *block, const StageClocks *clocks);

/* As end_stages, for jobs that are all due on that clock. */
void end_shared_stages(Block *block, size_t clock, DueJobs jobs, const StageClocks *clocks,
                       const ClockReadings *until, Edges *edges);
