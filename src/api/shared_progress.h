/* A progress callback that several threads take turns to call. */
#pragma once

#include "base/cancel.h"

#include <capsync/capsync.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    capsync_progress progress;
    void *user;
    pthread_mutex_t turn;
    double next_call;
    atomic_bool has_stopped;
} SharedProgress;

/* Sets up `shared`, which must outlive the callback. `progress` may be NULL. */
CancelCallback share_progress(SharedProgress *shared, capsync_progress progress, void *user);
