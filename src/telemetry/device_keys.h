/* Finds the devices that a row or a series of a log belongs to. */
#pragma once

#include "text/number.h"

/* The text that names some devices in the rows or the series of a log. */
typedef struct DeviceKey {
    const char *text;
    bool has_devices; /* false in a new key, until the caller sets this and the next */
    size_t first_device;
    size_t field;               /* for the caller: the place in power_fields of what it has read */
    ShortString partition;      /* the first that was seen */
    struct DeviceKey *follower; /* the key that last came after this one */
} DeviceKey;

typedef struct {
    void *tree; /* for tsearch */
    DeviceKey *last;
} DeviceKeys;

/* Adds the key if it is new. NULL if memory is short. */
DeviceKey *device_keys_find(DeviceKeys *keys, const char *text);
void device_keys_free(DeviceKeys *keys);

/* Every partition of a GPU gives the whole GPU's power, so only the first is read. */
bool is_first_partition(DeviceKey *key, const char *partition);
