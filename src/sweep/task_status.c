#include "sweep/task_status.h"

#include <limits.h>

enum { STATUS_CHUNK = 4096 };

bool task_status_init(TaskStatus *status, const Study *study, Shard shard, Error *error)
{
    *status = (TaskStatus){.study = study, .map = shard_map(study, shard)};
    status->done = calloc(status->map.task_count / CHAR_BIT + 1, 1);
    return status->done || OUT_OF_MEMORY(error);
}

void task_status_free(TaskStatus *status)
{
    task_list_free(&status->checkpoints);
    free(status->done);
}

static bool is_done(const TaskStatus *status, size_t local)
{
    return status->done[local / CHAR_BIT] >> local % CHAR_BIT & 1;
}

static void set_done(TaskStatus *status, size_t local, bool done)
{
    if (done == is_done(status, local))
        return;
    status->done[local / CHAR_BIT] ^= (uint8_t)(1U << local % CHAR_BIT);
    status->done_count = done ? status->done_count + 1 : status->done_count - 1;
}

bool task_is_done(const TaskStatus *status, size_t number)
{
    return is_done(status, shard_local(&status->map, number));
}

/* A checkpoint could be newer than the file, if that was put back from a copy. */
static bool is_stored(const TaskStatus *status, const Result *result, const Task *task)
{
    if (task->record[0] != STATUS_DONE || !shard_holds(&status->map, task->number) ||
        task_is_done(status, task->number))
        return false;
    for (size_t i = 0; i < task->points_solved; i++) {
        double value;
        Error ignored;
        const size_t row = shard_row(&status->map, task->number, i);
        if (!result_read_rows(result, result->layout.fields, row, 1, &value, &ignored) ||
            value != STATUS_DONE)
            return false;
    }
    return true;
}

/* A task is done when all of its points are. */
bool task_status_read(TaskStatus *status, const Result *result, TaskList checkpoints, Error *error)
{
    const size_t points = status->map.task_points, rows = status->map.task_count * points;
    status->checkpoints = checkpoints;
    for (size_t first = 0; first < rows; first += STATUS_CHUNK) {
        double values[STATUS_CHUNK];
        const size_t count = min_size(STATUS_CHUNK, rows - first);
        if (!result_read_rows(result, result->layout.fields, first, count, values, error))
            return false;
        for (size_t row = first; row < first + count; row++)
            if (row % points == 0 || values[row - first] != STATUS_DONE)
                set_done(status, row / points, values[row - first] == STATUS_DONE);
    }
    for (size_t left = checkpoints.count; left > 0; left--) {
        Task *task = task_list_pop(&status->checkpoints);
        if (is_stored(status, result, task))
            task_list_push(&status->checkpoints, task);
        else
            free(task);
    }
    return true;
}

static const Task *checkpoint_of(const TaskStatus *status, size_t number)
{
    const Task *task = status->checkpoints.first;
    while (task && task->number != number)
        task = task->next;
    return task;
}

size_t points_done(const TaskStatus *status)
{
    size_t points = status->done_count * status->map.task_points;
    for (const Task *task = status->checkpoints.first; task; task = task->next)
        if (!task_is_done(status, task->number))
            points += task->points_solved;
    return points;
}

double seconds_left(const TaskStatus *status)
{
    if (status->map.shard.count == 0 && points_done(status) == 0)
        return status->study->seconds;
    double seconds = 0;
    for (size_t local = 0; local < status->map.task_count; local++) {
        if (is_done(status, local))
            continue;
        const size_t number = shard_task(&status->map, local);
        const Task *checkpoint = checkpoint_of(status, number);
        for (size_t i = checkpoint ? checkpoint->points_solved : 0; i < status->map.task_points;
             i++)
            seconds += point_seconds(status->study, task_point(status->study, number, i));
    }
    return seconds;
}

bool hand_out_tasks(TaskStatus *status, size_t most, TaskList *list, Error *error)
{
    for (; list->count < most && status->next < status->map.task_count; status->next++) {
        if (is_done(status, status->next))
            continue;
        const size_t number = shard_task(&status->map, status->next);
        const Task *checkpoint = checkpoint_of(status, number);
        Task *task = checkpoint ? task_copy(checkpoint) : task_new(status->study, number, 0, 0);
        if (!task)
            return OUT_OF_MEMORY(error);
        task_list_push(list, task);
    }
    return true;
}

/* A failure passes on to a continuation's last point, so the task is done if that one is. */
void note_solved(TaskStatus *status, const Task *task)
{
    if (task_has_ended(task))
        set_done(status, shard_local(&status->map, task->number), task->record[0] == STATUS_DONE);
}

void note_stored(TaskStatus *status, Task *task)
{
    for (size_t left = status->checkpoints.count; left > 0; left--) {
        Task *earlier = task_list_pop(&status->checkpoints);
        if (earlier->number == task->number)
            free(earlier);
        else
            task_list_push(&status->checkpoints, earlier);
    }
    if (task_has_ended(task))
        free(task);
    else
        task_list_push(&status->checkpoints, task);
}
