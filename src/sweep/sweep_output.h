/* The result file of a run: resumed or made anew, and then written in batches of solved points. */
#pragma once

#include "store/writer.h"
#include "sweep/task_status.h"
#include "text/words.h"

typedef struct {
    const char *path; /* NULL to keep the points in memory */
    Shard shard;
    bool force; /* start afresh, whatever is at the path */
} Destination;

typedef struct {
    TaskStatus status;
    Layout layout;
    OutputFile file;
    Writer writer;
    uint64_t checkpoint_key;
    Phrase other_revision; /* if the file is complete but from one, this says which */

    TaskList unwritten;
    Task *kept; /* its record holds every point's, if there is no file or no sweep */
    double commit_at;
} SweepOutput;

/* What opening a destination would do, without touching it. `done` may be NULL. */
bool sweep_output_preview(const Study *study, Destination destination, size_t *done, Error *error);

/* Resumes the file if it holds this study, and otherwise makes it. Close it even on failure. */
bool sweep_output_open(SweepOutput *output, const Study *study, Destination destination,
                       CancelCallback cancel, Error *error);

/* Returns `ok`, unless closing fails. */
bool sweep_output_close(SweepOutput *output, bool ok, Error *error);

/* Takes over some solved points, or none, and commits if it is time to. */
bool sweep_output_add(SweepOutput *output, TaskList *solved, Error *error);
bool sweep_output_commit(SweepOutput *output, Error *error);
