/* The account of a run: which tasks are still to do, and the file that solved ones go into. */
#pragma once

#include "store/lock.h"
#include "store/writer.h"
#include "sweep/shard.h"

typedef struct {
    const char *path; /* NULL to keep the one point in memory */
    Shard shard;
    bool force; /* start afresh, whatever is at the path */
} Destination;

typedef struct {
    const Study *study;
    Share share;
    Layout layout;
    char *path;
    Lock lock;
    Writer writer;

    size_t slots, slots_done;
    uint8_t *done;    /* a bit for each slot */
    size_t next_slot; /* to hand out */

    Solved *unwritten;
    size_t unwritten_count;
    Solved *only; /* the task of a study with no sweep, kept after its commit */
    double commit_at;
} SweepOutput;

/* What opening a destination would do, without touching it. */
bool ledger_preview(const Study *study, Destination destination, size_t *slots_done, Error *error);

/* Resumes the file if it holds this study, and otherwise makes it. Close the ledger either way. */
bool ledger_open(SweepOutput *output, const Study *study, Destination destination,
                 CancelCallback cancel, Error *error);
void ledger_close(SweepOutput *output);

bool ledger_is_done(const SweepOutput *output, size_t slot);

/* Hands out up to `most` tasks that are not done, each once. Failed ones are tried again. */
size_t ledger_deal(SweepOutput *output, size_t *tasks, size_t most);

/* Takes over a list of solved tasks, which may be empty, and commits if it is time to. */
bool ledger_enter(SweepOutput *output, Solved *list, Error *error);
bool ledger_commit(SweepOutput *output, Error *error);
