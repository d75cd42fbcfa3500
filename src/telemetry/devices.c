#include "telemetry/devices.h"

#include "base/array.h"

bool devices_add(Devices *devices, const LogSummary *log, const char *index, Error *error)
{
    if (devices->count == MAX_DEVICES)
        return REFUSE(
            error,
            "there are over %d devices; is the column that names them the right one? See --device",
            MAX_DEVICES);
    Device device = {.log = log, .job = NO_JOB, .gpus = 1};
    if (!array_reserve(&devices->items, &devices->capacity, devices->count + 1, sizeof device) ||
        asprintf(&device.name, "%s%s", log->prefix.text, index) < 0)
        return OUT_OF_MEMORY(error);
    devices->items[devices->count++] = device;
    return true;
}

void devices_free(Devices *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        free(devices->items[i].name);
        free(devices->items[i].series.samples);
        free(devices->items[i].cycle.starts);
    }
    free(devices->items);
    *devices = (Devices){0};
}
