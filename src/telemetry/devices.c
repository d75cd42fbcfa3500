#include "telemetry/devices.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdio.h>

#define KEEP_ONE \
    "if they are one, as when two jobs of Prometheus scrape a GPU, keep only one in the log"

bool devices_add(LoggedDevices *devices, const LogSummary *log, const char *index, Error *error)
{
    if (devices->count == MAX_DEVICES)
        return REFUSE(
            error,
            "there are over %d devices; is the column that names them the right one? See --device",
            MAX_DEVICES);
    LoggedDevice device = {.log = log, .job = NO_JOB, .gpus = 1};
    if (!array_reserve(&devices->items, &devices->capacity, devices->count + 1, sizeof device) ||
        asprintf(&device.name, "%s%s", log->prefix.text, index) < 0)
        return OUT_OF_MEMORY(error);
    devices->items[devices->count++] = device;
    return true;
}

static int by_name_then_place(const void *first, const void *second)
{
    const LoggedDevice *a = *(LoggedDevice *const *)first, *b = *(LoggedDevice *const *)second;
    const int order = strcmp(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

bool devices_number_namesakes(LoggedDevices *devices, Warnings *warnings)
{
    LoggedDevice **sorted = devices_list(devices);
    if (!sorted)
        return false;
    qsort(sorted, devices->count, sizeof(LoggedDevice *), by_name_then_place);
    const size_t warned = warnings->count;
    bool ok = true;
    for (size_t i = 1, first = 0; ok && i < devices->count; i++) {
        if (strcmp(sorted[i]->name, sorted[first]->name) != 0) {
            first = i;
            continue;
        }
        if (warnings->count == warned)
            warnings_add(warnings, "several devices are named %s, and all are counted; " KEEP_ONE,
                         sorted[i]->name);
        free(sorted[i]->name);
        ok = asprintf(&sorted[i]->name, "%s#%zu", sorted[first]->name, i - first + 1) >= 0;
        if (!ok)
            sorted[i]->name = NULL;
    }
    free(sorted);
    return ok;
}

typedef struct {
    uint64_t hash;
    const LoggedDevice *device;
} ReadingsHash;

static int by_hash_then_place(const void *first, const void *second)
{
    const ReadingsHash *a = first, *b = second;
    return a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash)
                              : (a->device > b->device) - (a->device < b->device);
}

bool devices_warn_of_copies(const LoggedDevices *devices, Warnings *warnings)
{
    enum { COMPARED = 256, MIN_CHANGES = 16 }; /* idle devices may well read alike */
    ReadingsHash *hashes = calloc(devices->count + 1, sizeof *hashes);
    if (!hashes)
        return false;
    size_t count = 0;
    for (const LoggedDevice *device = devices->items; device < devices->items + devices->count;
         device++) {
        const Series *series = &device->series;
        uint64_t hash = EMPTY_HASH;
        size_t changes = 0;
        for (size_t i = 1; i < series->count && changes < COMPARED; i++)
            if (series->samples[i].y != series->samples[i - 1].y) {
                hash = hash_bytes(hash, &series->samples[i], sizeof(Knot));
                changes++;
            }
        if (changes >= MIN_CHANGES)
            hashes[count++] = (ReadingsHash){hash, device};
    }
    qsort(hashes, count, sizeof *hashes, by_hash_then_place);
    size_t i = 1;
    while (i < count && hashes[i].hash != hashes[i - 1].hash)
        i++;
    if (i < count)
        warnings_add(warnings, "%s and %s have the same readings, and both are counted; " KEEP_ONE,
                     hashes[i - 1].device->name, hashes[i].device->name);
    free(hashes);
    return true;
}

LoggedDevice **devices_list(const LoggedDevices *devices)
{
    LoggedDevice **list = calloc(devices->count + 1, sizeof(LoggedDevice *));
    for (size_t i = 0; list && i < devices->count; i++)
        list[i] = &devices->items[i];
    return list;
}

void devices_free(LoggedDevices *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        free(devices->items[i].name);
        free(devices->items[i].series.samples);
        free(devices->items[i].cycle.starts);
    }
    free(devices->items);
    *devices = (LoggedDevices){0};
}
