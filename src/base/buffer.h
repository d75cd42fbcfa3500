/* Plain data, packed end to end so that it can be stored or sent. Every part must be a whole number
   of 8-byte words, which keeps the next one aligned. */
#pragma once

#include "base/array.h"

/* A zeroed buffer is empty. The owner frees `bytes`. */
typedef struct {
    char *bytes;
    size_t size, capacity;
    bool out_of_memory; /* stays set, so that a writer need only look at the end */
} Buffer;

static inline void buffer_append(Buffer *buffer, const void *data, size_t size)
{
    assert(size % sizeof(uint64_t) == 0);
    if (!array_reserve(&buffer->bytes, &buffer->capacity, buffer->size + size, 1)) {
        buffer->out_of_memory = true;
    } else if (size > 0) {
        memcpy(buffer->bytes + buffer->size, data, size);
        buffer->size += size;
    }
}

/* Returns the part at the cursor, and moves the cursor past it. */
static inline const void *buffer_take(const char **cursor, size_t size)
{
    *cursor += size;
    return *cursor - size;
}
