#include "sweep/sweep_output.h"

#include "base/machine.h"
#include "store/output_file.h"
#include "study/provenance.h"
#include "sweep/checkpoint.h"

#include <sys/stat.h>

enum { BATCH_BYTES = 1 << 22 };

static bool initialise(SweepOutput *output, const Study *study, Destination destination,
                       Error *error)
{
    memset(output, 0, sizeof *output);
    if (!task_status_init(&output->status, study, destination.shard, error))
        return false;
    shard_layout(&output->status.map, study, &output->layout);
    if (!destination.path)
        return true;
    /* Through a link, lock and replace the file that it names. */
    struct stat facts;
    if (lstat(destination.path, &facts) == 0 && S_ISLNK(facts.st_mode))
        output->path = realpath(destination.path, NULL);
    if (!output->path && !(output->path = strdup(destination.path)))
        return OUT_OF_MEMORY(error);
    if (stat(output->path, &facts) != 0 || S_ISREG(facts.st_mode))
        return true;
    return REFUSE(error, "cannot write '%s': it is %s", output->path,
                  S_ISDIR(facts.st_mode) ? "a directory" : "not a regular file");
}

static bool check_same_shard(const SweepOutput *output, const Provenance *theirs, Error *error)
{
    const Shard ours = output->status.map.shard;
    if (theirs->shard_index == ours.index && theirs->shard_count == ours.count)
        return true;
    if (theirs->shard_count == 0)
        return REFUSE(error, "'%s' holds the whole sweep, not a shard", output->path);
    return REFUSE(error, "'%s' holds shard %zu/%zu", output->path, theirs->shard_index,
                  theirs->shard_count);
}

static bool read_status(SweepOutput *output, const Result *result, Error *error)
{
    const Study *study = output->status.study;
    if (!check_same_study(study, result, output->path, error) ||
        !check_same_shard(output, &result->provenance, error))
        return false;
    output->checkpoint_key = checkpoint_key(study, result->provenance.scenario);
    const TaskList checkpoints = checkpoint_read(output->path, output->checkpoint_key);
    return task_status_read(&output->status, result, checkpoints, error);
}

static bool inspect(SweepOutput *output, Error *error)
{
    Result *result = result_open(output->path, error);
    const bool ok = result && read_status(output, result, error);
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

bool sweep_output_preview(const Study *study, Destination destination, size_t *done, Error *error)
{
    SweepOutput output;
    bool ok = initialise(&output, study, destination, error);
    if (ok && output.path && !is_resumed(&output, destination))
        ok = output_check_room(output.path, layout_bytes(&output.layout), error);
    else if (ok && output.path && done)
        ok = inspect(&output, error);
    if (done)
        *done = points_done(&output.status);
    sweep_output_close(&output);
    return ok;
}

static bool create(SweepOutput *output, CancelCallback cancel, Error *error)
{
    Provenance provenance;
    if (!provenance_of(&provenance, output->status.study, error))
        return false;
    provenance.shard_index = output->status.map.shard.index;
    provenance.shard_count = output->status.map.shard.count;
    output->checkpoint_key = checkpoint_key(output->status.study, provenance.scenario);
    const bool ok =
        writer_create(&output->writer, output->path, &output->layout, &provenance, cancel, error);
    free((char *)provenance.scenario);
    output->commit_at = machine_time() + 0.05;
    return ok;
}

bool sweep_output_open(SweepOutput *output, const Study *study, Destination destination,
                       CancelCallback cancel, Error *error)
{
    if (!initialise(output, study, destination, error))
        return false;
    if (!output->path)
        return true;
    if (!lock_take(&output->lock, output->path, error))
        return false;
    if (!is_resumed(output, destination))
        return create(output, cancel, error);
    if (!inspect(output, error))
        return false;
    /* A complete file is left alone, and only loses a checkpoint that a kill left behind. */
    if (output->status.done_count == output->status.map.task_count)
        return checkpoint_write(output->path, output->checkpoint_key, &(TaskList){0}, error);
    return writer_reopen(&output->writer, output->path, &output->layout, error);
}

void sweep_output_close(SweepOutput *output)
{
    task_list_free(&output->unwritten);
    free(output->only);
    writer_close(&output->writer);
    lock_release(&output->lock);
    task_status_free(&output->status);
    free(output->path);
}

bool sweep_output_add(SweepOutput *output, TaskList *solved, Error *error)
{
    for (const Task *task = solved->first; task; task = task->next)
        note_solved(&output->status, task);
    task_list_move(&output->unwritten, solved);
    if (output->unwritten.bytes < BATCH_BYTES && machine_time() < output->commit_at)
        return true;
    return sweep_output_commit(output, error);
}

static bool write_records(SweepOutput *output, Error *error)
{
    Row *rows = malloc((output->unwritten.count + 1) * sizeof *rows);
    if (!rows)
        return OUT_OF_MEMORY(error);
    size_t count = 0;
    for (const Task *task = output->unwritten.first; task; task = task->next) {
        const size_t row = shard_row(&output->status.map, task->number, task->points_solved - 1);
        rows[count++] = (Row){.row = row, .record = task->record};
    }
    const bool ok = writer_commit(&output->writer, rows, count, error);
    free(rows);
    return ok;
}

/* The checkpoint is written last, so it never claims a point that the file lacks. */
bool sweep_output_commit(SweepOutput *output, Error *error)
{
    const double began = machine_time();
    const bool writes =
        output->writer.path && (output->unwritten.count > 0 || !output->writer.published);
    bool ok = !writes || write_records(output, error);
    if (output->unwritten.count > 0 && output->status.study->scenario->axis_count == 0)
        output->only = task_list_pop(&output->unwritten);
    while (output->unwritten.first)
        note_stored(&output->status, task_list_pop(&output->unwritten));
    if (ok && writes && output->writer.published)
        ok = checkpoint_write(output->path, output->checkpoint_key, &output->status.checkpoints,
                              error);
    /* Lose little to a kill, but leave a slow, shared file system mostly in peace. */
    if (writes)
        output->commit_at = machine_time() + clamp(20 * (machine_time() - began), 0.1, 10);
    return ok;
}
