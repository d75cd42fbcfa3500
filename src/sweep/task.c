#include "sweep/task.h"

#include "base/machine.h"
#include "control/sensor.h"
#include "study/points.h"
#include "study/solve.h"
#include "study/validate.h"

Task *task_new(const Study *study, size_t number, size_t points_solved, size_t state_bytes)
{
    const size_t record_length = points_solved > 0 ? study->layout.record_length : 0;
    const size_t bytes = sizeof(Task) + record_length * sizeof(double) + state_bytes;
    Task *task = malloc(bytes);
    if (task)
        *task = (Task){.bytes = bytes,
                       .number = number,
                       .points = study_task_points(study),
                       .points_solved = points_solved};
    return task;
}

Task *task_copy(const Task *task)
{
    Task *copy = malloc(task->bytes);
    return copy ? memcpy(copy, task, task->bytes) : NULL;
}

size_t task_point(const Study *study, size_t number, size_t points_solved)
{
    const size_t points = study_task_points(study);
    return number * points + solving_order(points, points_solved);
}

double point_seconds(const Study *study, size_t point)
{
    Point settled;
    Error ignored;
    return study_point(study, point, &settled, &ignored) ? study_cost(study, &settled).seconds : 0;
}

static double longest_memory(const Study *study, const Task *task)
{
    double longest = 0;
    for (size_t place = 0; place < task->points / 2; place++) {
        Point point;
        Error ignored;
        if (!study_point(study, task_point(study, task->number, place), &point, &ignored))
            continue;
        for (size_t i = 0; i < point_controllers(&point); i = next_unlike_controller(&point, i)) {
            const Settings settings = controller_settings(&point, i);
            longest = greater(longest, settings.throttle.delay + sensor_memory(&settings.sensor));
        }
    }
    return longest;
}

/* The state that each model goes on from, in a continuation. */
static void list_states(const Study *study, const Task *task, ContinuationState *states)
{
    const double memory =
        task->points_solved > 0 ? task->longest_memory : longest_memory(study, task);
    size_t offset = sizeof(Task) + study->layout.record_length * sizeof(double);
    for (size_t model = 0; model < MODEL_COUNT; offset += task->state_bytes[model++]) {
        const char *before = task->state_bytes[model] > 0 ? (const char *)task + offset : NULL;
        states[model] = (ContinuationState){.longest_memory = memory, .before = before};
    }
}

static bool has_failed(const Task *task)
{
    return task->points_solved > 0 && task->record[0] == STATUS_FAILED;
}

struct KernelRun *task_kernel_run(const Study *study, const Task *task, const Context *context,
                                  Phrase *why)
{
    if (has_failed(task)) {
        *why = (Phrase){"an earlier point failed"};
        return NULL;
    }
    if (task->points == 1)
        return study_kernel_run(study, task->number, NULL, context, why);
    ContinuationState states[MODEL_COUNT];
    list_states(study, task, states);
    return study_kernel_run(study, task_point(study, task->number, task->points_solved),
                            &states[MODEL_DDE], context, why);
}

/* Solves a continuation's next point into `*next`, and extends that block with the new states. */
static bool continue_from(const Study *study, const Task *task, Task **next, const Context *context,
                          Error *error)
{
    ContinuationState states[MODEL_COUNT];
    Buffer after[MODEL_COUNT] = {0};
    list_states(study, task, states);
    for (size_t model = 0; model < MODEL_COUNT; model++)
        states[model].after = &after[model];
    const size_t point = task_point(study, task->number, task->points_solved);
    const bool ok = study_solve(study, point, states, context, (*next)->record, error);

    Buffer block = {.bytes = (char *)*next, .size = (*next)->bytes, .capacity = (*next)->bytes};
    for (size_t model = 0; model < MODEL_COUNT; model++) {
        /* A model that does not apply at this point keeps the state that it had. */
        const bool is_new = after[model].size > 0;
        const size_t size = is_new ? after[model].size : task->state_bytes[model];
        buffer_append(&block, is_new ? after[model].bytes : states[model].before, size);
        block.out_of_memory |= after[model].out_of_memory;
        ((Task *)block.bytes)->state_bytes[model] = size;
        free(after[model].bytes);
    }
    *next = (Task *)block.bytes;
    (*next)->bytes = block.size;
    (*next)->longest_memory = states->longest_memory;
    if (ok && block.out_of_memory)
        return OUT_OF_MEMORY(error);
    return ok;
}

Task *task_advance(const Study *study, const Task *task, const Context *context, Error *error)
{
    assert(!task_has_ended(task));
    Task *next = task_new(study, task->number, task->points_solved + 1, 0);
    if (!next) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    /* After a failure there is no state to go on from, so the rest fail with it. */
    if (has_failed(task)) {
        blank_record(&study->layout, next->record, STATUS_FAILED);
        return next;
    }
    const double began = machine_time();
    const bool ok = task->points > 1
                        ? continue_from(study, task, &next, context, error)
                        : study_solve(study, task->number, NULL, context, next->record, error);
    next->seconds = machine_time() - began;
    if (ok)
        return next;
    if (error->fault == FAULT_STOPPED) {
        free(next);
        return NULL;
    }
    blank_record(&study->layout, next->record, STATUS_FAILED);
    snprintf(next->failure, sizeof next->failure, "%.255s", error->message);
    return next;
}
