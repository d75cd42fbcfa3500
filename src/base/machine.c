#include "base/machine.h"

#include <limits.h>
#include <malloc.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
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

/* A control group's limit reads "max", "amount" or "amount period". */
static double read_limit(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return INFINITY;
    double amount, period = 1;
    const bool is_number = fscanf(file, "%lf %lf", &amount, &period) >= 1;
    fclose(file);
    return is_number && amount > 0 ? amount / greater(period, 1) : INFINITY;
}

/* The tightest limit from this process's control group up to the root. `hierarchy` is "" under
   cgroup v2, and the controller's name under v1. */
static double group_limit(const char *hierarchy, const char *name)
{
    char line[PATH_MAX], tag[32], path[PATH_MAX + 128];
    snprintf(tag, sizeof tag, ":%s:/", hierarchy);
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file)
        return INFINITY;
    char *group = NULL;
    while (!group && fgets(line, sizeof line, file))
        group = strstr(line, tag);
    fclose(file);
    if (!group)
        return INFINITY;

    double limit = INFINITY;
    group = strchr(group, '/');
    for (char *cut = strchrnul(group, '\n'); cut; cut = strrchr(group, '/')) {
        *cut = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup/%s%s/%s", hierarchy, group, name);
        limit = lesser(limit, read_limit(path));
    }
    return limit;
}

int machine_cpus(int sharers)
{
    double cpus = lesser(omp_get_num_procs(), ceil(group_limit("", "cpu.max")));
    cpus = clamp(floor(cpus / sharers), 1, omp_get_max_threads());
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
    bytes = lesser(bytes, group_limit("", "memory.max"));
    bytes = lesser(bytes, group_limit("memory", "memory.limit_in_bytes"));
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = lesser(bytes, (double)limit.rlim_cur);
    return bytes;
}
