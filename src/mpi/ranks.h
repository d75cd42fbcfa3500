/* The two parts that a rank can play. */
#pragma once

#include "sweep/run.h"

/* Rank 0 is an ordinary `capsync run`, with the other ranks as its remote workers. */
extern RemoteWorkers other_ranks;

/* Tells them that there is nothing to do, if the command gave them nothing. */
void release_other_ranks(void);

/* Each other rank keeps a pool busy with tasks from rank 0, and touches no file. */
void work_for_root(void);
