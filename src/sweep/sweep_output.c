#include "sweep/sweep_output.h"

#include "base/machine.h"
#include "study/provenance.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BATCH_BYTES = 1 << 22, STATUS_CHUNK = 4096 };

bool ledger_is_done(const SweepOutput *output, size_t slot)
{
    return output->done[slot / CHAR_BIT] >> slot % CHAR_BIT & 1;
}

static void set_done(SweepOutput *output, size_t slot, bool done)
{
    if (done == ledger_is_done(output, slot))
        return;
    output->done[slot / CHAR_BIT] ^= (uint8_t)(1U << slot % CHAR_BIT);
    output->slots_done += done ? 1 : SIZE_MAX;
}

static bool ledger_init(SweepOutput *output, const Study *study, Destination destination,
                        Error *error)
{
    memset(output, 0, sizeof *output);
    output->study = study;
    output->share = share_of(study, destination.shard);
    share_layout(&output->share, study, &output->layout);
    output->slots = share_slots(&output->share);
    output->done = calloc(output->slots / CHAR_BIT + 1, 1);
    if (!output->done)
        return OUT_OF_MEMORY(error);
    if (!destination.path)
        return true;
    /* Through a link, lock and replace the file that it names. */
    struct stat facts;
    if (lstat(destination.path, &facts) == 0 && S_ISLNK(facts.st_mode))
        output->path = realpath(destination.path, NULL);
    if (!output->path && !(output->path = strdup(destination.path)))
        return OUT_OF_MEMORY(error);
    return stat(output->path, &facts) != 0 || S_ISREG(facts.st_mode) ||
           REFUSE(error, "cannot write '%s': it is %s", output->path,
                  S_ISDIR(facts.st_mode) ? "a directory" : "not a regular file");
}

/* A task is done when all of its points are. */
static bool read_status(SweepOutput *output, const Result *result, Error *error)
{
    const size_t rows = layout_rows(&output->layout), task_points = output->share.task_points;
    for (size_t first = 0; first < rows; first += STATUS_CHUNK) {
        double status[STATUS_CHUNK];
        const size_t count = min_size(STATUS_CHUNK, rows - first);
        if (!result_read_rows(result, result->layout.fields, first, count, status, error))
            return false;
        for (size_t row = first; row < first + count; row++)
            if (row % task_points == 0 || status[row - first] != STATUS_DONE)
                set_done(output, row / task_points, status[row - first] == STATUS_DONE);
    }
    return true;
}

static bool check_same_shard(const SweepOutput *output, const Provenance *theirs, Error *error)
{
    const Shard ours = output->share.shard;
    if (theirs->shard_index == ours.index && theirs->shard_count == ours.count)
        return true;
    if (theirs->shard_count == 0)
        return REFUSE(error, "'%s' holds the whole sweep, not a shard", output->path);
    return REFUSE(error, "'%s' holds shard %zu/%zu", output->path, theirs->shard_index,
                  theirs->shard_count);
}

static bool inspect(SweepOutput *output, Error *error)
{
    Result *result = result_open(output->path, error);
    const bool ok = result && check_same_study(output->study, result, output->path, error) &&
                    check_same_shard(output, &result->provenance, error) &&
                    read_status(output, result, error);
    result_close(result);
    if (!ok && error->fault == FAULT_INPUT) {
        const Error cause = *error;
        error_set(error, FAULT_INPUT, "%.900s; write elsewhere with -o, or replace it with --force",
                  cause.message);
    }
    return ok;
}

/* An empty file, such as mktemp makes, has nothing to lose. */
static bool is_resumed(const SweepOutput *output, Destination destination)
{
    struct stat facts;
    return !destination.force && stat(output->path, &facts) == 0 && facts.st_size > 0;
}

bool ledger_preview(const Study *study, Destination destination, size_t *slots_done, Error *error)
{
    SweepOutput output;
    bool ok = ledger_init(&output, study, destination, error);
    if (ok && output.path && !is_resumed(&output, destination))
        ok = writer_check_room(output.path, layout_bytes(&output.layout), error);
    else if (ok && output.path && slots_done)
        ok = inspect(&output, error);
    if (slots_done)
        *slots_done = output.slots_done;
    ledger_close(&output);
    return ok;
}

static bool create(SweepOutput *output, CancelCallback cancel, Error *error)
{
    Provenance provenance;
    if (!provenance_of(&provenance, output->study, error))
        return false;
    provenance.shard_index = output->share.shard.index;
    provenance.shard_count = output->share.shard.count;
    const bool ok =
        writer_create(&output->writer, output->path, &output->layout, &provenance, cancel, error);
    free((char *)provenance.scenario);
    output->commit_at = machine_time() + 0.05;
    return ok;
}

bool ledger_open(SweepOutput *output, const Study *study, Destination destination,
                 CancelCallback cancel, Error *error)
{
    if (!ledger_init(output, study, destination, error))
        return false;
    if (!output->path)
        return true;
    if (!lock_take(&output->lock, output->path, error))
        return false;
    if (!is_resumed(output, destination))
        return create(output, cancel, error);
    return inspect(output, error) &&
           (output->slots_done == output->slots ||
            writer_reopen(&output->writer, output->path, &output->layout, error));
}

void ledger_close(SweepOutput *output)
{
    solved_free_list(output->unwritten);
    solved_free_list(output->only);
    writer_close(&output->writer);
    lock_release(&output->lock);
    free(output->done);
    free(output->path);
}

size_t ledger_deal(SweepOutput *output, size_t *tasks, size_t most)
{
    size_t count = 0;
    for (; count < most && output->next_slot < output->slots; output->next_slot++)
        if (!ledger_is_done(output, output->next_slot))
            tasks[count++] = share_task(&output->share, output->next_slot);
    return count;
}

bool ledger_enter(SweepOutput *output, Solved *list, Error *error)
{
    for (Solved *next; list; list = next) {
        next = list->next;
        list->next = output->unwritten;
        output->unwritten = list;
        output->unwritten_count++;
        set_done(output, share_slot(&output->share, list->task), list->failure[0] == '\0');
    }
    const bool due = output->unwritten_count * solved_bytes(output->study) >= BATCH_BYTES ||
                     machine_time() >= output->commit_at;
    return !due || ledger_commit(output, error);
}

static bool write_unwritten(SweepOutput *output, Error *error)
{
    const size_t task_points = output->share.task_points;
    Row *rows = malloc((output->unwritten_count * task_points + 1) * sizeof *rows);
    if (!rows)
        return OUT_OF_MEMORY(error);
    size_t count = 0;
    for (const Solved *solved = output->unwritten; solved; solved = solved->next)
        for (size_t i = 0; i < task_points; i++)
            rows[count++] = (Row){share_slot(&output->share, solved->task) * task_points + i,
                                  solved->records + i * output->layout.record_length};

    const double began = machine_time();
    const bool ok = writer_commit(&output->writer, rows, count, error);
    /* Lose little to a kill, but leave a slow, shared file system mostly in peace. */
    output->commit_at = machine_time() + clamp(20 * (machine_time() - began), 0.1, 10);
    free(rows);
    return ok;
}

bool ledger_commit(SweepOutput *output, Error *error)
{
    if (output->unwritten && output->study->scenario->axis_count == 0)
        output->only = output->unwritten;
    const bool ok = !output->path ||
                    (!output->unwritten && (output->writer.published || !output->writer.path)) ||
                    write_unwritten(output, error);
    if (output->unwritten != output->only)
        solved_free_list(output->unwritten);
    output->unwritten = NULL;
    output->unwritten_count = 0;
    return ok;
}
