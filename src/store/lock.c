#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool still_named(int descriptor, const char *path)
{
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

static bool hold(Lock *lock, const char *path, const char *result_path, Error *error)
{
    for (;;) {
        lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock->descriptor < 0)
            return REFUSE(error, "cannot write '%s': %s", result_path, strerror(errno));
        /* Any other failure means a file system without locks, where we can only go on. */
        const bool busy = flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        /* The last holder may have removed the file between our opening and locking it. */
        if (!busy && still_named(lock->descriptor, path))
            return true;
        close(lock->descriptor);
        if (busy)
            return REFUSE(error, "'%s' is locked: another capsync is writing it", result_path);
    }
}

bool lock_take(Lock *lock, const char *result_path, Error *error)
{
    char *path;
    if (asprintf(&path, "%s.lock", result_path) < 0)
        return OUT_OF_MEMORY(error);
    if (!hold(lock, path, result_path, error)) {
        free(path);
        return false;
    }
    lock->path = path;
    return true;
}

void lock_release(Lock *lock)
{
    if (!lock->path)
        return;
    unlink(lock->path);
    close(lock->descriptor);
    free(lock->path);
    lock->path = NULL;
}
