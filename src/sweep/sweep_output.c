#include "sweep/sweep_output.h"

#include "base/machine.h"
#include "study/provenance.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BATCH_BYTES = 1 << 22, STATUS_CHUNK = 4096 };

bool ledger_is_done(const Ledger *ledger, size_t slot)
{
    return ledger->done[slot / CHAR_BIT] >> slot % CHAR_BIT & 1;
}

static void set_done(Ledger *ledger, size_t slot, bool done)
{
    if (done == ledger_is_done(ledger, slot))
        return;
    ledger->done[slot / CHAR_BIT] ^= (uint8_t)(1U << slot % CHAR_BIT);
    ledger->slots_done += done ? 1 : SIZE_MAX;
}

static bool ledger_init(Ledger *ledger, const Study *study, Destination destination, Error *error)
{
    memset(ledger, 0, sizeof *ledger);
    ledger->study = study;
    ledger->share = share_of(study, destination.shard);
    share_layout(&ledger->share, study, &ledger->layout);
    ledger->slots = share_slots(&ledger->share);
    ledger->done = calloc(ledger->slots / CHAR_BIT + 1, 1);
    if (!ledger->done)
        return OUT_OF_MEMORY(error);
    if (!destination.path)
        return true;
    /* Through a link, lock and replace the file that it names. */
    struct stat facts;
    if (lstat(destination.path, &facts) == 0 && S_ISLNK(facts.st_mode))
        ledger->path = realpath(destination.path, NULL);
    if (!ledger->path && !(ledger->path = strdup(destination.path)))
        return OUT_OF_MEMORY(error);
    return stat(ledger->path, &facts) != 0 || S_ISREG(facts.st_mode) ||
           REFUSE(error, "cannot write '%s': it is %s", ledger->path,
                  S_ISDIR(facts.st_mode) ? "a directory" : "not a regular file");
}

/* A task is done when all of its points are. */
static bool read_status(Ledger *ledger, const Result *result, Error *error)
{
    const size_t rows = layout_rows(&ledger->layout), task_points = ledger->share.task_points;
    for (size_t first = 0; first < rows; first += STATUS_CHUNK) {
        double status[STATUS_CHUNK];
        const size_t count = min_size(STATUS_CHUNK, rows - first);
        if (!result_read_rows(result, result->layout.fields, first, count, status, error))
            return false;
        for (size_t row = first; row < first + count; row++)
            if (row % task_points == 0 || status[row - first] != STATUS_DONE)
                set_done(ledger, row / task_points, status[row - first] == STATUS_DONE);
    }
    return true;
}

static bool check_same_shard(const Ledger *ledger, const Provenance *theirs, Error *error)
{
    const Shard ours = ledger->share.shard;
    if (theirs->shard_index == ours.index && theirs->shard_count == ours.count)
        return true;
    if (theirs->shard_count == 0)
        return REFUSE(error, "'%s' holds the whole sweep, not a shard", ledger->path);
    return REFUSE(error, "'%s' holds shard %zu/%zu", ledger->path, theirs->shard_index,
                  theirs->shard_count);
}

static bool inspect(Ledger *ledger, Error *error)
{
    Result *result = result_open(ledger->path, error);
    const bool ok = result && check_same_study(ledger->study, result, ledger->path, error) &&
                    check_same_shard(ledger, &result->provenance, error) &&
                    read_status(ledger, result, error);
    result_close(result);
    if (!ok && error->fault == FAULT_INPUT) {
        const Error cause = *error;
        error_set(error, FAULT_INPUT, "%.900s; write elsewhere with -o, or replace it with --force",
                  cause.message);
    }
    return ok;
}

/* An empty file, such as mktemp makes, has nothing to lose. */
static bool is_resumed(const Ledger *ledger, Destination destination)
{
    struct stat facts;
    return !destination.force && stat(ledger->path, &facts) == 0 && facts.st_size > 0;
}

bool ledger_preview(const Study *study, Destination destination, size_t *slots_done, Error *error)
{
    Ledger ledger;
    bool ok = ledger_init(&ledger, study, destination, error);
    if (ok && ledger.path && !is_resumed(&ledger, destination))
        ok = writer_check_room(ledger.path, layout_bytes(&ledger.layout), error);
    else if (ok && ledger.path && slots_done)
        ok = inspect(&ledger, error);
    if (slots_done)
        *slots_done = ledger.slots_done;
    ledger_close(&ledger);
    return ok;
}

static bool create(Ledger *ledger, Patience patience, Error *error)
{
    Provenance provenance;
    if (!provenance_of(&provenance, ledger->study, error))
        return false;
    provenance.shard_index = ledger->share.shard.index;
    provenance.shard_count = ledger->share.shard.count;
    const bool ok =
        writer_create(&ledger->writer, ledger->path, &ledger->layout, &provenance, patience, error);
    free((char *)provenance.scenario);
    ledger->commit_at = machine_time() + 0.05;
    return ok;
}

bool ledger_open(Ledger *ledger, const Study *study, Destination destination, Patience patience,
                 Error *error)
{
    if (!ledger_init(ledger, study, destination, error))
        return false;
    if (!ledger->path)
        return true;
    if (!lock_take(&ledger->lock, ledger->path, error))
        return false;
    if (!is_resumed(ledger, destination))
        return create(ledger, patience, error);
    return inspect(ledger, error) &&
           (ledger->slots_done == ledger->slots ||
            writer_reopen(&ledger->writer, ledger->path, &ledger->layout, error));
}

void ledger_close(Ledger *ledger)
{
    solved_free_list(ledger->unwritten);
    solved_free_list(ledger->only);
    writer_close(&ledger->writer);
    lock_release(&ledger->lock);
    free(ledger->done);
    free(ledger->path);
}

size_t ledger_deal(Ledger *ledger, size_t *tasks, size_t most)
{
    size_t count = 0;
    for (; count < most && ledger->next_slot < ledger->slots; ledger->next_slot++)
        if (!ledger_is_done(ledger, ledger->next_slot))
            tasks[count++] = share_task(&ledger->share, ledger->next_slot);
    return count;
}

bool ledger_enter(Ledger *ledger, Solved *list, Error *error)
{
    for (Solved *next; list; list = next) {
        next = list->next;
        list->next = ledger->unwritten;
        ledger->unwritten = list;
        ledger->unwritten_count++;
        set_done(ledger, share_slot(&ledger->share, list->task), list->failure[0] == '\0');
    }
    const bool due = ledger->unwritten_count * solved_bytes(ledger->study) >= BATCH_BYTES ||
                     machine_time() >= ledger->commit_at;
    return !due || ledger_commit(ledger, error);
}

static bool write_unwritten(Ledger *ledger, Error *error)
{
    const size_t task_points = ledger->share.task_points;
    Row *rows = malloc((ledger->unwritten_count * task_points + 1) * sizeof *rows);
    if (!rows)
        return OUT_OF_MEMORY(error);
    size_t count = 0;
    for (const Solved *solved = ledger->unwritten; solved; solved = solved->next)
        for (size_t i = 0; i < task_points; i++)
            rows[count++] = (Row){share_slot(&ledger->share, solved->task) * task_points + i,
                                  solved->records + i * ledger->layout.record_length};

    const double began = machine_time();
    const bool ok = writer_commit(&ledger->writer, rows, count, error);
    /* Lose little to a kill, but leave a slow, shared file system mostly in peace. */
    ledger->commit_at = machine_time() + clamp(20 * (machine_time() - began), 0.1, 10);
    free(rows);
    return ok;
}

bool ledger_commit(Ledger *ledger, Error *error)
{
    if (ledger->unwritten && ledger->study->scenario->axis_count == 0)
        ledger->only = ledger->unwritten;
    const bool ok = !ledger->path ||
                    (!ledger->unwritten && (ledger->writer.published || !ledger->writer.path)) ||
                    write_unwritten(ledger, error);
    if (ledger->unwritten != ledger->only)
        solved_free_list(ledger->unwritten);
    ledger->unwritten = NULL;
    ledger->unwritten_count = 0;
    return ok;
}
