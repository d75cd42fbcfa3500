/* Arrays on the heap. */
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

/* Like calloc, but aligned to a cache line, which no vector then straddles. */
static inline void *array_aligned(size_t count, size_t item_size)
{
    const size_t bytes = (count * item_size / CACHE_LINE + 1) * CACHE_LINE;
    void *items = aligned_alloc(CACHE_LINE, bytes);
    return items ? memset(items, 0, bytes) : NULL;
}
