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

static int by_name_then_place(const void *first, const void *second)
{
    const Device *a = *(Device *const *)first, *b = *(Device *const *)second;
    const int order = strcmp(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

bool devices_number_namesakes(Devices *devices)
{
    Device **sorted = devices_list(devices);
    if (!sorted)
        return false;
    qsort(sorted, devices->count, sizeof(Device *), by_name_then_place);
    bool ok = true;
    for (size_t i = 1, first = 0; ok && i < devices->count; i++) {
        if (strcmp(sorted[i]->name, sorted[first]->name) != 0) {
            first = i;
            continue;
        }
        free(sorted[i]->name);
        ok = asprintf(&sorted[i]->name, "%s#%zu", sorted[first]->name, i - first + 1) >= 0;
        if (!ok)
            sorted[i]->name = NULL;
    }
    free(sorted);
    return ok;
}

Device **devices_list(const Devices *devices)
{
    Device **list = calloc(devices->count + 1, sizeof(Device *));
    for (size_t i = 0; list && i < devices->count; i++)
        list[i] = &devices->items[i];
    return list;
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
