#include "theory/branch_cache.h"

#include <pthread.h>

static void keep_shared_settings(Settings *shared, const Settings *settings)
{
    memcpy(shared, settings, sizeof *shared);
    shared->throttle.gain = shared->throttle.band = 0;
    shared->direction = 0;
    shared->row = 0;
    memset(&shared->run, 0, sizeof shared->run);
    memset(&shared->start, 0, sizeof shared->start);
}

static struct {
    pthread_mutex_t lock;
    BranchSet *sets[CACHED_SETS];
    size_t added;
} recent = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool branch_cache_find(BranchSet *set, const Settings *settings)
{
    keep_shared_settings(&set->settings, settings);
    bool found = false;
    pthread_mutex_lock(&recent.lock);
    for (size_t i = 0; !found && i < COUNT_OF(recent.sets) && recent.sets[i]; i++) {
        found = memcmp((const char *)&recent.sets[i]->settings, (const char *)&set->settings,
                       sizeof(Settings)) == 0;
        if (found)
            memcpy(set, recent.sets[i], sizeof *set);
    }
    pthread_mutex_unlock(&recent.lock);
    return found;
}

void branch_cache_add(const BranchSet *set)
{
    pthread_mutex_lock(&recent.lock);
    BranchSet **place = &recent.sets[recent.added % COUNT_OF(recent.sets)];
    if (!*place)
        *place = malloc(sizeof *set);
    if (*place) {
        memcpy(*place, set, sizeof *set);
        recent.added++;
    }
    pthread_mutex_unlock(&recent.lock);
}
