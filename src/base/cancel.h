/* How a caller has long work given up. */
#pragma once

#include "base/error.h"

/* It is asked now and then, and false gives the work up. A zeroed one never does. */
typedef struct {
    bool (*proceed)(void *owner);
    void *owner;
} CancelCallback;

static inline bool is_cancelled(CancelCallback cancel)
{
    return cancel.proceed && !cancel.proceed(cancel.owner);
}

#define CANCELLED(error) (error_set(error, FAULT_STOPPED, "stopped on request"), false)
