#include "base/machine.h"

#include "base/control_group.h"

#include <malloc.h>
#include <omp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

double machine_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void machine_sleep(double seconds)
{
    const struct timespec span = {(time_t)seconds, (long)(1e9 * (seconds - floor(seconds)))};
    nanosleep(&span, NULL);
}

static int cpu_sharers = 1, memory_sharers = 1, place_on_node;

void machine_share(int for_cpus, int for_memory, int place)
{
    cpu_sharers = for_cpus;
    memory_sharers = for_memory;
    place_on_node = place;
}

int machine_place(void)
{
    return place_on_node;
}

static GroupLimits group_limits(void)
{
    return control_group_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

int machine_cpus(void)
{
    double cpus = lesser(omp_get_num_procs(), ceil(group_limits().cpus));
    cpus = clamp(floor(cpus / cpu_sharers), 1, omp_get_max_threads());
    const char *slurm = getenv("SLURM_CPUS_PER_TASK");
    const long granted = slurm ? strtol(slurm, NULL, 10) : 0;
    return (int)(granted > 0 ? lesser(cpus, (double)granted) : cpus);
}

void machine_move_thread(int cpu, int steps)
{
    cpu_set_t allowed, one;
    if (cpu < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    for (steps %= CPU_COUNT(&allowed); steps > 0; steps -= CPU_ISSET((size_t)cpu, &allowed) != 0)
        cpu = (cpu + 1) % CPU_SETSIZE;
    CPU_ZERO(&one);
    CPU_SET((size_t)cpu, &one);
    if (CPU_ISSET((size_t)cpu, &allowed) && sched_setaffinity(0, sizeof one, &one) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

void *machine_allocate(size_t size)
{
    enum { HUGE_PAGE = 1 << 21 };
    if (size < HUGE_PAGE)
        return aligned_alloc(CACHE_LINE, (size / CACHE_LINE + 1) * CACHE_LINE);
    void *block = aligned_alloc(HUGE_PAGE, (size / HUGE_PAGE + 1) * HUGE_PAGE);
    if (block)
        madvise(block, size, MADV_HUGEPAGE);
    return block;
}

void machine_share_heap(void)
{
#if defined(__GLIBC__)
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 1 << 21);
    mallopt(M_TRIM_THRESHOLD, 1 << 22);
    mallopt(M_TOP_PAD, 1 << 20);
#endif
}

double machine_memory(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = lesser(bytes, group_limits().bytes) / memory_sharers;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = lesser(bytes, (double)limit.rlim_cur);
    return bytes;
}
