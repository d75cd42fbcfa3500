/* Arrays that grow as they are filled. */
#pragma once

#include "base/common.h"

/* Makes room for `count` items in the array whose pointer is at `array`. False, with the array as
   it was, if memory is short. */
static inline bool array_reserve(void *array, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity)
        return true;
    void *items;
    memcpy(&items, array, sizeof items);
    const size_t more = max_size(count, 2 * *capacity + 8);
    items = reallocarray(items, more, item_size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = more;
    return true;
}
