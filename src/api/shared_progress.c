#include "api/shared_progress.h"

#include "base/machine.h"

#define CALLBACK_SECONDS 0.1

static bool ask_progress(void *owner)
{
    SharedProgress *shared = owner;
    if (shared->progress && pthread_mutex_trylock(&shared->turn) == 0) {
        if (!shared->has_stopped && machine_time() >= shared->next_call) {
            shared->has_stopped = shared->progress(0, 0, shared->user) != 0;
            shared->next_call = machine_time() + CALLBACK_SECONDS;
        }
        pthread_mutex_unlock(&shared->turn);
    }
    return !shared->has_stopped;
}

CancelCallback share_progress(SharedProgress *shared, capsync_progress progress, void *user)
{
    *shared =
        (SharedProgress){.progress = progress, .user = user, .turn = PTHREAD_MUTEX_INITIALIZER};
    return (CancelCallback){.proceed = ask_progress, .owner = shared};
}
