/* What this process may use of the machine. */
#pragma once

#include "base/common.h"

/* Seconds on a clock that never jumps. */
double machine_time(void);

void machine_sleep(double seconds);

/* Tells how many processes, with this one, share its CPUs, and how many its node's memory, and
   its place among the latter. */
void machine_share(int for_cpus, int for_memory, int place);
int machine_place(void);

/* The least of the process's share of its affinity mask and of its control group's quota,
   SLURM_CPUS_PER_TASK and OMP_NUM_THREADS. */
int machine_cpus(void);

/* Moves the calling thread to the CPU that is `steps` after `cpu` among those that it may use, and
   leaves it free to move on. New threads can otherwise share one CPU for a good part of a
   second. */
void machine_move_thread(int cpu, int steps);

/* Memory that starts on a cache line. If there is much, it asks for huge pages. */
void *machine_allocate(size_t size);

/* Has all threads allocate from one heap, so that each reuses what the others have freed. For a
   short run, fresh pages cost more than the lock. It affects the process. */
void machine_share_heap(void);

/* Bytes: the least of its share of physical memory and of its control group's limit, and `ulimit
 * -v`. */
double machine_memory(void);
