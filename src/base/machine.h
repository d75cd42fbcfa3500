/* What this process may use of the machine. */
#pragma once

#include "base/common.h"

/* Seconds on a clock that never jumps. */
double machine_time(void);

void machine_sleep(double seconds);

/* The CPUs that the process was given: the least of its affinity mask, its container's quota,
   SLURM_CPUS_PER_TASK and OMP_NUM_THREADS. The first two are divided among `sharers` processes. */
int machine_cpus(int sharers);

/* Moves the calling thread to the CPU that is `steps` after `cpu` among those that it may use, and
   leaves it free to move on. New threads can otherwise share one CPU for a good part of a
   second. */
void machine_move_thread(int cpu, int steps);

/* Memory that starts on a cache line. If there is much, it asks for huge pages. */
void *machine_allocate(size_t size);

/* Has all threads allocate from one heap, so that each reuses what the others have freed. For a
   short run, fresh pages cost more than the lock. It affects the process. */
void machine_share_heap(void);

/* Bytes: the least of physical memory, the control group's limit and `ulimit -v`. */
double machine_memory(void);
