/* Keeps a second writer away from a result file. The lock is on a file of its own, so that it never
   meets the locks that HDF5 takes for readers, and the system drops it if the holder is killed. */
#pragma once

#include "base/error.h"

typedef struct {
    int descriptor;
    char *path; /* NULL if not held */
} Lock;

bool lock_take(Lock *lock, const char *result_path, Error *error);
void lock_release(Lock *lock);
