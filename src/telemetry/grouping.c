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
} Grouping;

static double strength_of(const Device *device)
{
    const Cycle *cycle = &device->cycle;
    return has_cycle(cycle) ? cycle_swing(cycle) * cycle->period * (double)cycle->iterations : 0;
}

static int by_strength_then_place(const void *first, const void *second)
{
    const Device *a = *(Device *const *)first, *b = *(Device *const *)second;
    if (strength_of(a) != strength_of(b))
        return strength_of(a) < strength_of(b) ? 1 : -1;
    return (a > b) - (a < b);
}

/* Takes the devices that run a job out of the list, into the next group. Returns how many. */
static size_t gather(Grouping *grouping, DeviceList *left, const Series *series, const Cycle *cycle)
{
    const size_t before = left->count;
    left->count = 0;
    for (size_t i = 0; i < before; i++) {
        Device *device = left->devices[i];
        if (runs_job(device, series, cycle))
            device->job = grouping->group_count;
        else
            left->devices[left->count++] = device;
    }
    return before - left->count;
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
        if (gather(grouping, left, &leader->series, cycle) == 0 &&
            cycle_swing(cycle) < MIN_LONE_SWING * cycle->high) {
            cycle_reject(cycle, "the power is steady, but for a ripple of under %.0f%%",
                         100 * MIN_LONE_SWING);
            continue;
        }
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
    *found = ok && has_cycle(&cycle) && gather(grouping, left, &mean, &cycle) > 0;
    if (*found)
        close_group(grouping, cycle.period);
    free(cycle.starts);
    free(mean.samples);
    return ok;
}

bool group_devices(Device **devices, size_t count, PeriodRange periods, DeviceGroup *groups)
{
    Grouping grouping = {.groups = groups, .periods = periods};
    DeviceList left = {devices, count};
    qsort(devices, count, sizeof(Device *), by_strength_then_place);
    group_behind_leaders(&grouping, &left);
    bool found = true;
    for (size_t i = 0; found && left.count > 1 && i < MAX_SUMS; i++)
        if (!group_behind_mean(&grouping, &left, &found))
            return false;
    return true;
}
