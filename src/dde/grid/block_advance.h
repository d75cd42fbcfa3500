/* Takes a block through a part of a window: finds the jobs that fall due, and gives them their
   events. Short windows take them from queues, and long ones scan the whole block. */
#pragma once

#include "dde/grid/block.h"

/* Handles the events at the times from <= t < until, and adds their edges to the window's. */
void block_advance(Block *block, const StageClocks *clocks, Ticks from, Ticks until, Edges *edges);
