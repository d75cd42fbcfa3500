#include "telemetry/grouping.h"

#include "telemetry/cycle_search.h"
#include "telemetry/membership.h"
#include "telemetry/sum.h"

/* Of the high level. A smaller swing is a device's own ripple, unless others share it. */
#define MIN_LONE_SWING 0.05

enum { MAX_SUMS = 8 }; /* that are searched for a cycle */

typedef struct {
    Device **devices;
    size_t count;
} DeviceList;

typedef struct {
    DeviceGroup *groups;
    size_t group_count;
    PeriodRange periods;
    int threads;
} Grouping;

static double strength_of(const Device *device)
{
    return cycle_swing(&device->cycle) * time_cycling(&device->cycle);
}

static int by_strength_then_place(const void *first, const void *second)
{
    const Device *a = *(Device *const *)first, *b = *(Device *const *)second;
    if (strength_of(a) != strength_of(b))
        return strength_of(a) < strength_of(b) ? 1 : -1;
    return (a > b) - (a < b);
}

/* Takes the devices that run a job out of the list, into the next group. Returns the one of them
   that cycles for longest, or NULL if there are none. */
static const Device *gather(Grouping *grouping, DeviceList *left, const Series *series,
                            const Cycle *cycle)
{
#pragma omp parallel for schedule(dynamic, 16) num_threads(grouping->threads)
    for (size_t i = 0; i < left->count; i++)
        if (runs_job(left->devices[i], series, cycle))
            left->devices[i]->job = grouping->group_count;
    const Device *longest = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < left->count; i++) {
        Device *device = left->devices[i];
        if (device->job == NO_JOB)
            left->devices[kept++] = device;
        else if (!longest || time_cycling(&device->cycle) > time_cycling(&longest->cycle))
            longest = device;
    }
    left->count = kept;
    return longest;
}

static void close_group(Grouping *grouping, double period)
{
    grouping->groups[grouping->group_count++] = (DeviceGroup){.period = period, .job = NO_JOB};
}

static void group_behind_leaders(Grouping *grouping, DeviceList *left)
{
    while (left->count > 0 && has_cycle(&left->devices[0]->cycle)) {
        Device *leader = *left->devices++;
        left->count--;
        Cycle *cycle = &leader->cycle;
        const Device *longest = gather(grouping, left, &leader->series, cycle);
        if (!longest && cycle_swing(cycle) < MIN_LONE_SWING * cycle->high) {
            cycle_reject(cycle, "the power is steady, but for a ripple of under %.0f%%",
                         100 * MIN_LONE_SWING);
            continue;
        }
        /* Others may show the cycle only at times when the leader does not. */
        if (longest && time_cycling(&longest->cycle) > time_cycling(cycle))
            gather(grouping, left, &longest->series, &longest->cycle);
        leader->job = grouping->group_count;
        close_group(grouping, cycle->period);
    }
}

/* Sets `found` if the mean of the devices has a cycle that some of them follow. False if memory is
   short. */
static bool group_behind_mean(Grouping *grouping, DeviceList *left, bool *found)
{
    Series mean;
    Cycle cycle = {.period = NAN};
    bool ok = sum_like_devices(left->devices, left->count, &mean);
    for (size_t i = 0; ok && i < mean.count; i++)
        mean.samples[i].y /= (double)left->count;
    if (ok)
        ok = find_cycle(&mean, grouping->periods, &cycle);
    *found = ok && has_cycle(&cycle) && gather(grouping, left, &mean, &cycle);
    if (*found)
        close_group(grouping, cycle.period);
    free(cycle.starts);
    free(mean.samples);
    return ok;
}

bool group_devices(Device **devices, size_t count, PeriodRange periods, int threads,
                   DeviceGroup *groups)
{
    Grouping grouping = {.groups = groups, .periods = periods, .threads = threads};
    DeviceList left = {devices, count};
    qsort(devices, count, sizeof(Device *), by_strength_then_place);
    group_behind_leaders(&grouping, &left);
    bool found = true;
    for (size_t i = 0; found && left.count > 1 && i < MAX_SUMS; i++)
        if (!group_behind_mean(&grouping, &left, &found))
            return false;
    return true;
}
