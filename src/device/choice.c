#include "device/choice.h"

#include "base/machine.h"

#include <stdio.h>
#include <strings.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

typedef struct {
    DeviceChoice items[MAX_DEVICES];
    size_t count;
} FoundDevices;

static void add_platform(FoundDevices *list, cl_platform_id platform)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (opencl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (size_t i = 0; i < count && list->count < MAX_DEVICES; i++) {
        DeviceChoice *device = &list->items[list->count++];
        cl_device_type type = 0;
        char name[1024] = "";
        opencl.GetDeviceInfo(ids[i], CL_DEVICE_TYPE, sizeof type, &type, NULL);
        opencl.GetDeviceInfo(ids[i], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        *device = (DeviceChoice){.id = ids[i], .is_gpu = type & CL_DEVICE_TYPE_GPU};
        snprintf(device->name, sizeof device->name, "%.127s", name);
    }
}

/* The kernel needs exact doubles, and shares its structures with the host. */
static bool is_suitable(const DeviceChoice *device)
{
    cl_device_fp_config doubles = 0;
    cl_uint address_bits = 0;
    cl_bool is_little_endian = CL_FALSE;
    opencl.GetDeviceInfo(device->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    opencl.GetDeviceInfo(device->id, CL_DEVICE_ADDRESS_BITS, sizeof address_bits, &address_bits,
                         NULL);
    opencl.GetDeviceInfo(device->id, CL_DEVICE_ENDIAN_LITTLE, sizeof is_little_endian,
                         &is_little_endian, NULL);
    return doubles != 0 && address_bits == 64 && is_little_endian;
}

/* A longer number is part of a name, such as 4090. */
static bool matches(const FoundDevices *list, size_t index, const char *name)
{
    const DeviceChoice *device = &list->items[index];
    if (!name[0])
        return device->is_gpu;
    if (strcasecmp(name, "any") == 0)
        return true;
    const size_t digits = strspn(name, "0123456789");
    if (!name[digits] && digits <= 2)
        return strtoul(name, NULL, 10) == index;
    return strcasestr(device->name, name) != NULL;
}

static size_t list_matches(const FoundDevices *list, const char *name, size_t *found)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        if (matches(list, i, name) && is_suitable(&list->items[i]))
            found[count++] = i;
    return count;
}

static bool refuse(const FoundDevices *list, const char *name, Error *error)
{
    if (list->count == 0)
        return REFUSE(error, "OpenCL finds no device; " WHAT_TO_INSTALL);
    char devices[700] = "";
    for (size_t i = 0; i < list->count; i++) {
        const size_t used = strlen(devices);
        snprintf(devices + used, sizeof devices - used, "\n  %zu  %s%s", i, list->items[i].name,
                 is_suitable(&list->items[i]) ? ""
                                              : " (lacks double precision or 64-bit addresses)");
    }
    if (name[0])
        return REFUSE(error, "no device that can be used matches '%.60s'; OpenCL finds%s", name,
                      devices);
    return REFUSE(error,
                  "there is no GPU that can be used; install the card's OpenCL driver, or ask for "
                  "the device 'any'. OpenCL finds%s",
                  devices);
}

bool device_choose(const char *name, DeviceChoice *choice, Error *error)
{
    if (!opencl_load(error))
        return false;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (opencl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    FoundDevices list = {.count = 0};
    for (size_t i = 0; i < min_size(platform_count, MAX_PLATFORMS); i++)
        add_platform(&list, platforms[i]);

    size_t found[MAX_DEVICES];
    size_t count = strcasecmp(name, "any") == 0 ? list_matches(&list, "", found) : 0;
    if (count == 0)
        count = list_matches(&list, name, found);
    if (count == 0)
        return refuse(&list, name, error);
    *choice = list.items[found[(size_t)machine_place() % count]];
    return true;
}
