#include "telemetry/device_keys.h"

#include <search.h>
#include <stdio.h>

static int by_text(const void *a, const void *b)
{
    return strcmp(((const DeviceKey *)a)->text, ((const DeviceKey *)b)->text);
}

static DeviceKey *find_or_add(DeviceKeys *keys, const char *text)
{
    DeviceKey **known = tfind(&(DeviceKey){.text = text}, &keys->tree, by_text);
    if (known)
        return *known;
    const size_t size = strlen(text) + 1;
    DeviceKey *key = malloc(sizeof *key + size);
    if (!key)
        return NULL;
    *key = (DeviceKey){.text = memcpy(key + 1, text, size)};
    if (tsearch(key, &keys->tree, by_text))
        return key;
    free(key);
    return NULL;
}

DeviceKey *device_keys_find(DeviceKeys *keys, const char *text)
{
    /* Devices nearly always come in the same order. With thousands, a search costs a third more. */
    DeviceKey *key = keys->last ? keys->last->follower : NULL;
    if (!key || strcmp(key->text, text) != 0)
        key = find_or_add(keys, text);
    if (keys->last)
        keys->last->follower = key;
    keys->last = key;
    return key;
}

void device_keys_free(DeviceKeys *keys)
{
    tdestroy(keys->tree, free);
}

bool is_first_partition(DeviceKey *key, const char *partition)
{
    if (!key->partition.text[0])
        snprintf(key->partition.text, sizeof key->partition.text, "%s", partition);
    return !*partition || strcmp(key->partition.text, partition) == 0;
}
