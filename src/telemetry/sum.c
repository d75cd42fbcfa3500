#include "telemetry/sum.h"

#include "base/heap.h"

/* Goes through all readings in order of time. One that does not stand for the last poll's time
   opens a new poll. */
static bool list_polls(LoggedDevice *const *devices, size_t count, Series *polls)
{
    Heap heap = {.entries = calloc(count + 1, sizeof(HeapEntry))};
    size_t *next = calloc(count + 1, sizeof *next);
    bool ok = heap.entries && next;
    for (size_t i = 0; ok && i < count; i++)
        heap_push(&heap, (HeapEntry){devices[i]->series.samples->x, i});
    while (ok && heap.count > 0) {
        const size_t device = heap_pop(&heap), i = next[device]++;
        const Series *series = &devices[device]->series;
        const double time = series->samples[i].x;
        const double earliest = greater(series_hold(series, i).from, time - series->interval / 2);
        if (polls->count == 0 || series_end(polls) < earliest)
            ok = series_add(polls, time, 0);
        if (i + 1 < series->count)
            heap_push(&heap, (HeapEntry){series->samples[i + 1].x, device});
    }
    free(heap.entries);
    free(next);
    return ok;
}

/* A device that reads 0 is still there. */
static double weight_of(const LoggedDevice *device)
{
    return device->gpus * fabs(device->mean_power) + 1e-9;
}

/* `absent` loses the device's mean at the polls where it is logged. */
static void add_device(DeviceSum *sum, const LoggedDevice *device, double share, double *absent)
{
    const Series *series = &device->series;
    Knot *polls = sum->series.samples;
    for (size_t i = 0, poll = 0; i < series->count; i++) {
        const TimeSpan hold = series_hold(series, i);
        poll = series_seek(&sum->series, hold.from, poll);
        for (; poll < sum->series.count; poll++) {
            if (polls[poll].x >= hold.until && polls[poll].x > series->samples[i].x)
                break;
            polls[poll].y += device->gpus * series->samples[i].y;
            sum->presence[poll] += share;
            absent[poll] -= device->gpus * device->mean_power;
        }
    }
}

bool sum_devices(LoggedDevice *const *devices, size_t count, DeviceSum *sum)
{
    *sum = (DeviceSum){0};
    double weight = 0;
    for (size_t i = 0; i < count; i++) {
        sum->series.interval = greater(sum->series.interval, devices[i]->series.interval);
        sum->series.gap = greater(sum->series.gap, devices[i]->series.gap);
        sum->mean += devices[i]->gpus * devices[i]->mean_power;
        weight += weight_of(devices[i]);
    }
    if (!list_polls(devices, count, &sum->series))
        return false;
    sum->presence = calloc(sum->series.count + 1, sizeof *sum->presence);
    double *absent = calloc(sum->series.count + 1, sizeof *absent);
    const bool ok = sum->presence && absent;
    for (size_t i = 0; ok && i < count; i++)
        add_device(sum, devices[i], weight_of(devices[i]) / weight, absent);
    for (size_t poll = 0; ok && poll < sum->series.count; poll++)
        sum->series.samples[poll].y += sum->mean + absent[poll];
    free(absent);
    return ok;
}

bool sum_like_devices(LoggedDevice *const *devices, size_t count, Series *series)
{
    DeviceSum sum;
    const bool ok = sum_devices(devices, count, &sum);
    *series = sum.series;
    for (size_t i = 0; ok && i < series->count; i++)
        series->samples[i].y = sum.mean + (series->samples[i].y - sum.mean) / sum.presence[i];
    free(sum.presence);
    return ok;
}
