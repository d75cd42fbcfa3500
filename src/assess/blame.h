/* The jobs that add most to a limit's measure. A group in step counts as one. */
#pragma once

#include "assess/trial.h"

enum { MAX_CONTRIBUTORS = 3 };

typedef struct {
    const LockedGroup *group; /* NULL for one job */
    size_t job;               /* in the user's order */
    double watts;
} Contributor;

/* The largest first. Those under a twentieth of the fleet's total are left out. */
typedef struct {
    Contributor contributors[MAX_CONTRIBUTORS];
    size_t count;
} Blame;

/* A step in power counts towards the swing, the ramp and the rules, peak to peak. A job's harmonics
   within limits.band count towards its RMS. */
typedef enum { FOR_STEPS, FOR_BAND, BLAME_KINDS } BlameKind;

/* Leaves the blame empty if no limit of that kind is broken. False if memory is short. */
bool find_blame(Blame *blame, BlameKind kind, const Trial *trial);
