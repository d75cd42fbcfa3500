#include "sweep/sweep_output.h"

#include "base/machine.h"
#include "store/same_axes.h"
#include "study/provenance.h"
#include "sweep/checkpoint.h"

#include <sys/stat.h>

enum { COMMIT_BYTES = 1 << 22 };

static bool initialise(SweepOutput *output, const Study *study, Destination destination,
                       Error *error)
{
    memset(output, 0, sizeof *output);
    if (!task_status_init(&output->status, study, destination.shard, error))
        return false;
    shard_layout(&output->status.map, study, &output->layout);
    return true;
}

static bool check_same_shard(const SweepOutput *output, const Provenance *theirs, Error *error)
{
    const Shard ours = output->status.map.shard;
    if (theirs->shard_index == ours.index && theirs->shard_count == ours.count)
        return true;
    if (theirs->shard_count == 0)
        return REFUSE(error, "'%s' holds the whole sweep, not a shard", output->file.path.text);
    return REFUSE(error, "'%s' holds shard %zu/%zu", output->file.path.text, theirs->shard_index,
                  theirs->shard_count);
}

/* Points of two revisions are never mixed, but a complete older file needs no more. */
static bool check_revision(SweepOutput *output, const Result *result, Error *error)
{
    const char *path = output->file.path.text;
    Error differs;
    if (check_same_revisions(output->status.study, result, &differs))
        return true;
    if (!is_older(output->status.study, result))
        return REFUSE(error, "'%s': %s", path, differs.message);
    if (output->status.done_count < output->status.map.task_count)
        return REFUSE(
            error, "'%s' is unfinished, and %s. Only the capsync that began it (%s) can finish it",
            path, differs.message, result->version);
    output->other_revision = phrase_format("%.200s", differs.message);
    return true;
}

static bool read_status(SweepOutput *output, const Result *result, Error *error)
{
    const Study *study = output->status.study;
    const char *path = output->file.path.text;
    if (!check_same_study(study, result, path, error) ||
        !check_same_shard(output, &result->provenance, error))
        return false;
    if (!check_same_axes(&output->layout, result, error))
        return WITHIN(error, "cannot resume '%s'", path);
    output->checkpoint_key = checkpoint_key(study, result->provenance.scenario);
    const TaskList checkpoints = checkpoint_read(path, output->checkpoint_key);
    return task_status_read(&output->status, result, checkpoints, error) &&
           check_revision(output, result, error);
}

static bool inspect(SweepOutput *output, Error *error)
{
    Result *result = result_open(output->file.path.text, error);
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
    return !destination.force && stat(output->file.path.text, &facts) == 0 && facts.st_size > 0;
}

/* Whoever reads records from memory makes a copy of them, or two. */
static bool check_memory(const Layout *layout, Error *error)
{
    const double bytes =
        (double)layout_rows(layout) * (double)layout->record_length * sizeof(double);
    if (3 * bytes > machine_memory())
        return REFUSE(
            error,
            "the result would take %s, which is too much to keep in memory; name an output file",
            format_bytes(bytes).text);
    return true;
}

bool sweep_output_preview(const Study *study, Destination destination, size_t *done, Error *error)
{
    SweepOutput output;
    bool ok = initialise(&output, study, destination, error);
    if (ok && destination.path) {
        if (!output_locate(&output.file, destination.path, error))
            ok = false;
        else if (!is_resumed(&output, destination))
            ok = output_check_room(&output.file, layout_bytes(&output.layout), error);
        else if (done)
            ok = inspect(&output, error);
    } else if (ok && study->scenario->axis_count > 0) {
        ok = check_memory(&output.layout, error);
    }
    if (done)
        *done = points_done(&output.status);
    return sweep_output_close(&output, ok, error);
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
        writer_create(&output->writer, &output->file, &output->layout, &provenance, cancel, error);
    free((char *)provenance.scenario);
    output->commit_at = machine_time() + 0.05;
    return ok;
}

static bool allocate_kept(SweepOutput *output, Error *error)
{
    const Layout *layout = &output->layout;
    const size_t rows = layout_rows(layout);
    output->kept = calloc(1, sizeof(Task) + rows * layout->record_length * sizeof(double));
    for (size_t row = 0; output->kept && row < rows; row++)
        blank_record(layout, output->kept->record + row * layout->record_length, STATUS_PENDING);
    return output->kept || OUT_OF_MEMORY(error);
}

bool sweep_output_open(SweepOutput *output, const Study *study, Destination destination,
                       CancelCallback cancel, Error *error)
{
    if (!initialise(output, study, destination, error))
        return false;
    if (!destination.path)
        return study->scenario->axis_count == 0 || allocate_kept(output, error);
    if (!output_claim(&output->file, destination.path, error))
        return false;
    if (!is_resumed(output, destination))
        return create(output, cancel, error);
    if (!inspect(output, error))
        return false;
    /* A complete file is left alone, and only loses a checkpoint that a kill left behind. */
    if (output->status.done_count == output->status.map.task_count)
        return checkpoint_write(output->file.path.text, output->checkpoint_key, &(TaskList){0},
                                error);
    return writer_reopen(&output->writer, &output->file, &output->layout, error);
}

bool sweep_output_close(SweepOutput *output, bool ok, Error *error)
{
    ok = writer_close(&output->writer, ok, error);
    output_release(&output->file);
    task_list_free(&output->unwritten);
    free(output->kept);
    task_status_free(&output->status);
    return ok;
}

bool sweep_output_add(SweepOutput *output, TaskList *solved, Error *error)
{
    for (const Task *task = solved->first; task; task = task->next)
        note_solved(&output->status, task);
    task_list_move(&output->unwritten, solved);
    if (output->unwritten.bytes < COMMIT_BYTES && machine_time() < output->commit_at)
        return true;
    return sweep_output_commit(output, error);
}

static size_t latest_row(const SweepOutput *output, const Task *task)
{
    return shard_row(&output->status.map, task->number, task->points_solved - 1);
}

static bool write_records(SweepOutput *output, Error *error)
{
    Row *rows = malloc((output->unwritten.count + 1) * sizeof *rows);
    if (!rows)
        return OUT_OF_MEMORY(error);
    size_t count = 0;
    for (const Task *task = output->unwritten.first; task; task = task->next)
        rows[count++] = (Row){.row = latest_row(output, task), .record = task->record};
    const bool ok = writer_commit(&output->writer, rows, count, error);
    free(rows);
    return ok;
}

static void keep_records(SweepOutput *output)
{
    const size_t length = output->layout.record_length;
    for (const Task *task = output->unwritten.first; task; task = task->next)
        memcpy(output->kept->record + latest_row(output, task) * length, task->record,
               length * sizeof(double));
}

/* The checkpoint is written last, so it never claims a point that the file lacks. */
bool sweep_output_commit(SweepOutput *output, Error *error)
{
    const double began = machine_time();
    const bool writes =
        output->writer.output && (output->unwritten.count > 0 || !output->writer.published);
    bool ok = !writes || write_records(output, error);
    if (output->unwritten.count > 0 && output->status.study->scenario->axis_count == 0)
        output->kept = task_list_pop(&output->unwritten);
    else if (output->kept)
        keep_records(output);
    while (output->unwritten.first)
        note_stored(&output->status, task_list_pop(&output->unwritten));
    if (ok && writes && output->writer.published)
        ok = checkpoint_write(output->file.path.text, output->checkpoint_key,
                              &output->status.checkpoints, error);
    /* Lose little to a kill, but leave a slow, shared file system mostly in peace. */
    if (writes)
        output->commit_at = machine_time() + clamp(20 * (machine_time() - began), 0.1, 10);
    return ok;
}
