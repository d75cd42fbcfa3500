/* The state of the delay equation at the start or the end of a run:

       x_i and the status of each job,  and for each controller u(t) for t < 0 and the state of its
   law

   It is plain data, and a run only reads the state that it starts from. A saved one restores to the
   bit, except that each past load is rounded on its way through watts. */
#pragma once

#include "base/buffer.h"
#include "control/storage.h"
#include "control/tree.h"
#include "dde/history.h"
#include "dde/job_status.h"

typedef struct {
    History history;
    LawState law;
} ControllerState;

typedef struct {
    double elapsed;      /* over the earlier points of a continuation */
    double *phases;      /* x, unwrapped, in the fleet's order */
    JobStatus *statuses; /* NULL if no job pauses, starts or stops */
    StorageState storage;
    ControllerState *controllers;
    size_t controller_count;
} RunState;

/* Each of these is false if memory is short; free the state either way. */

/* The start that the settings describe, after a steady past at the operating point. */
bool state_start(RunState *state, const ControlTree *tree, const Point *point);

/* The state that state_save wrote for the same jobs and domains. */
bool state_restore(RunState *state, const ControlTree *tree, const char *saved);

/* The one or the other, as `saved` is NULL or not. */
static inline bool state_begin(RunState *state, const ControlTree *tree, const Point *point,
                               const char *saved)
{
    return saved ? state_restore(state, tree, saved) : state_start(state, tree, point);
}

/* Makes ready the state that follows `initial` by `duration`, for the run to fill in. A run that is
   shorter than `span`, the history to keep, passes on some of its own history too. */
bool state_prepare_final(RunState *final, const RunState *initial, const ControlTree *tree,
                         double duration, double span);

void state_save(const RunState *state, const ControlTree *tree, Buffer *buffer);
void state_free(RunState *state);
