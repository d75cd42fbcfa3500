/* A fast path for the plainest loop with no delay. Its windows are single steps, so going through
   feedback.c and block_advance.c for each costs more than the jobs' events do. This is the same
   arithmetic in one loop. */
#pragma once

#include "dde/grid/feedback.h"

/* `block` must be the fleet's only one. */
bool undelayed_applies(const Feedback *feedback, const Block *block);

/* From the start of the open window, passes that many windows, at most MAX_PIECES, and opens the
   next. */
void undelayed_advance(Feedback *feedback, Block *block, size_t steps);
