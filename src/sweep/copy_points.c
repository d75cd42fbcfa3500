#include "sweep/copy_points.h"

#include "store/same_axes.h"
#include "study/provenance.h"

enum { CHUNK_VALUES = 1 << 18 };

static const Field *counterpart(const Result *source, const Field *field)
{
    const size_t found = layout_find_field(&source->layout, field->metadata.name);
    return found < source->layout.field_count ? &source->layout.fields[found] : NULL;
}

bool check_copyable(const Study *study, const Study *own, const Result *source, Error *error)
{
    const Shard shard = {.index = source->provenance.shard_index,
                         .count = source->provenance.shard_count};
    const ShardMap map = shard_map(own, shard);
    Layout layout;
    shard_layout(&map, own, &layout);
    if (!check_same_revisions(study, source, error) || !check_same_axes(&layout, source, error))
        return false;
    for (size_t i = 0; i < study->layout.field_count; i++)
        if (!counterpart(source, &study->layout.fields[i]))
            return REFUSE(error, "it does not record %s over the axes of its points",
                          study->layout.fields[i].metadata.name);
    return true;
}

typedef struct {
    SweepOutput *output;
    const Result *source;
    Mapping mapping;
    size_t first_row, rows; /* of the chunk in hand, which holds whole tasks */
    double **records;       /* where each of its rows goes; NULL if it is not wanted */
    double *values;
} PointCopy;

/* The task that begins at a row of the chunk, if it is wanted and has ended; else NO_POINT. */
static size_t wanted_task(const PointCopy *copy, size_t row, const double *statuses)
{
    const TaskStatus *status = &copy->output->status;
    const size_t points = status->map.task_points;
    const Dim *axis = copy->source->layout.dims;
    double stored = (double)(copy->first_row + row);
    if (copy->source->provenance.shard_count > 0)
        stored = axis->value(axis, copy->first_row + row);
    size_t point = (size_t)stored;
    if (copy->mapping.point_of)
        point = copy->mapping.point_of(point, copy->mapping.context);
    if (point >= status->study->points || !shard_holds(&status->map, point / points) ||
        task_is_done(status, point / points))
        return NO_POINT;
    for (size_t i = row; i < row + points; i++)
        if (statuses[i] != STATUS_DONE &&
            !(statuses[i] == STATUS_FAILED && copy->mapping.with_failures))
            return NO_POINT;
    return point / points;
}

/* Lists the chunk's wanted points in the order in which they would have been solved. */
static bool list_points(PointCopy *copy, TaskList *list, Error *error)
{
    const Study *study = copy->output->status.study;
    const size_t points = study_task_points(study);
    if (!result_read_rows(copy->source, copy->source->layout.fields, copy->first_row, copy->rows,
                          copy->values, error))
        return false;
    memset(copy->records, 0, copy->rows * sizeof *copy->records);
    for (size_t row = 0; row < copy->rows; row += points) {
        const size_t number = wanted_task(copy, row, copy->values);
        for (size_t i = 0; number != NO_POINT && i < points; i++) {
            Task *task = task_new(study, number, i + 1, 0);
            if (!task)
                return OUT_OF_MEMORY(error);
            task_list_push(list, task);
            copy->records[row + solving_order(points, i)] = task->record;
        }
    }
    return true;
}

/* Only the job axis can differ in length, and it is padded with NaN. */
static bool copy_field(PointCopy *copy, const Field *field, Error *error)
{
    const Field *theirs = counterpart(copy->source, field);
    if (!result_read_rows(copy->source, theirs, copy->first_row, copy->rows, copy->values, error))
        return false;
    for (size_t row = 0; row < copy->rows; row++)
        for (size_t i = 0; copy->records[row] && i < field->count; i++)
            copy->records[row][field->offset + i] =
                i < theirs->count ? copy->values[row * theirs->count + i] : NAN;
    return true;
}

static bool copy_chunk(PointCopy *copy, CancelCallback cancel, Error *error)
{
    const Layout *layout = &copy->output->layout;
    TaskList list = {0};
    bool ok = list_points(copy, &list, error);
    for (size_t i = 0; ok && list.count > 0 && i < layout->field_count; i++)
        ok = copy_field(copy, &layout->fields[i], error);
    if (ok)
        ok = sweep_output_add(copy->output, &list, error);
    task_list_free(&list);
    if (ok && is_cancelled(cancel)) {
        error_set(error, FAULT_STOPPED, "stopped while copying points");
        return false;
    }
    return ok;
}

bool copy_points(SweepOutput *output, const Result *source, Mapping mapping, CancelCallback cancel,
                 Error *error)
{
    const size_t points = output->status.map.task_points;
    const size_t rows = layout_rows(&source->layout) / points * points;
    const size_t row_values = max_size(source->layout.record_length, output->layout.record_length);
    const size_t chunk = (CHUNK_VALUES / (points * row_values) + 1) * points;
    PointCopy copy = {
        .output = output,
        .source = source,
        .mapping = mapping,
        .records = malloc(chunk * sizeof(double *)),
        .values = malloc(chunk * row_values * sizeof(double)),
    };
    bool ok = (copy.records && copy.values) || OUT_OF_MEMORY(error);
    output->writer.held = true;
    for (; ok && copy.first_row < rows; copy.first_row += chunk) {
        copy.rows = min_size(chunk, rows - copy.first_row);
        ok = copy_chunk(&copy, cancel, error);
    }
    output->writer.held = false;
    free(copy.records);
    free(copy.values);
    return ok;
}
