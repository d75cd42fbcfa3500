#include "sweep/transfer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_VALUES = 1 << 18 };

static const Field *counterpart(const Result *source, const Field *field)
{
    const size_t found = layout_find_field(&source->layout, field->metadata.name);
    return found < source->layout.field_count ? &source->layout.fields[found] : NULL;
}

bool transfer_check(const Study *study, const Result *source, Error *error)
{
    for (size_t i = 0; i < study->layout.field_count; i++)
        if (!counterpart(source, &study->layout.fields[i]))
            return REFUSE(error, "it does not record %s", study->layout.fields[i].metadata.name);
    return true;
}

typedef struct {
    SweepOutput *output;
    const Result *source;
    Mapping mapping;
    size_t first_row, tasks; /* of the chunk in hand */
    Solved **solved;         /* for each of its tasks, if wanted */
    double *values;
} Transfer;

/* The task that the chunk's task number `index` stands for, if it is wanted and complete. */
static size_t wanted_task(const Transfer *copy, size_t index, const double *status)
{
    const SweepOutput *output = copy->output;
    const size_t points = output->share.task_points, row = copy->first_row + index * points;
    const Dim *rows = copy->source->layout.dims;
    const double stored =
        copy->source->provenance.shard_count ? rows->value(rows, row) : (double)row;
    if (!(stored >= 0 && stored < MAX_POINTS))
        return NO_POINT;
    const size_t point = copy->mapping.point_of
                             ? copy->mapping.point_of((size_t)stored, copy->mapping.context)
                             : (size_t)stored;
    if (point >= output->study->points || !share_holds(&output->share, point / points) ||
        ledger_is_done(output, share_slot(&output->share, point / points)))
        return NO_POINT;
    for (size_t i = index * points; i < (index + 1) * points; i++)
        if (status[i] != STATUS_DONE &&
            !(status[i] == STATUS_FAILED && copy->mapping.with_failures))
            return NO_POINT;
    return point / points;
}

/* Only the job axis can differ in length, and it is padded with NaN. */
static bool copy_field(Transfer *copy, const Field *field, Error *error)
{
    const Field *theirs = counterpart(copy->source, field);
    const size_t points = copy->output->share.task_points,
                 shared = min_size(field->count, theirs->count);
    if (!result_read_rows(copy->source, theirs, copy->first_row, copy->tasks * points, copy->values,
                          error))
        return false;
    for (size_t row = 0; row < copy->tasks * points; row++) {
        Solved *solved = copy->solved[row / points];
        if (!solved)
            continue;
        double *values =
            solved->records + row % points * copy->output->layout.record_length + field->offset;
        memcpy(values, copy->values + row * theirs->count, shared * sizeof *values);
        for (size_t i = shared; i < field->count; i++)
            values[i] = NAN;
        if (field->offset == 0 && *values == STATUS_FAILED)
            snprintf(solved->failure, sizeof solved->failure, "failed earlier");
    }
    return true;
}

static bool copy_chunk(Transfer *copy, Error *error)
{
    const Layout *layout = &copy->output->study->layout;
    bool ok = result_read_rows(copy->source, copy->source->layout.fields, copy->first_row,
                               copy->tasks * copy->output->share.task_points, copy->values, error);
    Solved *list = NULL;
    for (size_t i = 0; ok && i < copy->tasks; i++) {
        const size_t task = wanted_task(copy, i, copy->values);
        copy->solved[i] = task == NO_POINT ? NULL : solved_new(copy->output->study, task);
        if (copy->solved[i]) {
            copy->solved[i]->next = list;
            list = copy->solved[i];
        } else if (task != NO_POINT) {
            ok = OUT_OF_MEMORY(error);
        }
    }
    for (size_t i = 0; ok && list && i < layout->field_count; i++)
        ok = copy_field(copy, &layout->fields[i], error);
    if (ok)
        return ledger_enter(copy->output, list, error);
    solved_free_list(list);
    return false;
}

bool transfer(SweepOutput *output, const Result *source, Mapping mapping, CancelCallback cancel,
              Error *error)
{
    const size_t points = output->share.task_points, tasks = layout_rows(&source->layout) / points;
    const size_t task_values =
        points * max_size(source->layout.record_length, output->layout.record_length);
    const size_t chunk = CHUNK_VALUES / task_values + 1;
    Transfer copy = {output, source, mapping, .solved = calloc(chunk, sizeof(Solved *)),
                     .values = malloc(chunk * task_values * sizeof(double))};
    bool ok = (copy.solved && copy.values) || OUT_OF_MEMORY(error);
    output->writer.held = true;
    for (size_t first = 0; ok && first < tasks; first += chunk) {
        copy.first_row = first * points;
        copy.tasks = min_size(chunk, tasks - first);
        ok = copy_chunk(&copy, error);
        if (ok && cancel.proceed && !cancel.proceed(cancel.owner)) {
            error_set(error, FAULT_STOPPED, "stopped while copying points");
            ok = false;
        }
    }
    output->writer.held = false;
    free(copy.solved);
    free(copy.values);
    return ok;
}
