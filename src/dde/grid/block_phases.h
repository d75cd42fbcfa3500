/* From a job's next event back to its phase x within the iteration. With two levels,

       computing:      x = (C - (due - S)) / (C + M)
       communicating:  x = 1 - (due - t) / (C + M) */
#pragma once

#include "dde/grid/block.h"

/* `job` and `first` count from the start of the block. */
double block_phase(const Block *block, const ClockReadings *now, size_t job);
void block_read_phases(const Block *block, const ClockReadings *now, size_t first, size_t count,
                       double *x);
void block_read_phases_f32(const Block *block, const ClockReadings *now, size_t first, size_t count,
                           float *x);
