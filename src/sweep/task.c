#include "sweep/task.h"

#include "base/machine.h"
#include "control/sensor.h"

#include <stdlib.h>

double task_seconds(const Study *study, size_t task)
{
    double seconds = 0;
    for (size_t i = 0; i < study_task_points(study); i++) {
        Point point;
        Error ignored;
        if (study_point(study, task * study_task_points(study) + i, &point, &ignored))
            seconds += study_cost(study, &point).seconds;
    }
    return seconds;
}

size_t solved_bytes(const Study *study)
{
    return sizeof(Solved) + study_task_points(study) * study->layout.record_length * sizeof(double);
}

Solved *solved_new(const Study *study, size_t task)
{
    Solved *solved = malloc(solved_bytes(study));
    if (solved)
        *solved = (Solved){.task = task};
    return solved;
}

/* Makes each point's progress a part of its continuation's. */
typedef struct {
    const Context *whole;
    size_t solved, points;
} Leg;

static bool proceed_on_leg(const Context *context, double done)
{
    const Leg *leg = context->owner;
    return !leg->whole->proceed ||
           leg->whole->proceed(leg->whole, ((double)leg->solved + done) / (double)leg->points);
}

static double longest_memory(const Study *study, size_t first, size_t count)
{
    double longest = 0;
    for (size_t index = first; index < first + count; index++) {
        Point point;
        Error ignored;
        if (!study_point(study, index, &point, &ignored))
            continue;
        for (size_t i = 0; i < point_controllers(&point); i = next_unlike_controller(&point, i)) {
            const Settings settings = controller_settings(&point, i);
            longest = greater(longest, settings.throttle.delay + sensor_memory(&settings.sensor));
        }
    }
    return longest;
}

/* Up through the first half of the points, then down through the second half from its far end.
   Once one fails there is no state to go on from, so the rest fail with it. */
static bool walk_continuation(const Study *study, Solved *solved, const Context *context,
                              Error *error)
{
    Leg leg = {context, 0, study_task_points(study)};
    const Context leg_context = {context->threads, proceed_on_leg, &leg};
    const size_t first = solved->task * leg.points, half = leg.points / 2;
    const ContinuationState empty = {.longest_memory = longest_memory(study, first, half)};
    ContinuationState carries[MODEL_COUNT];
    for (size_t model = 0; model < MODEL_COUNT; model++)
        carries[model] = empty;

    bool ok = true;
    for (; leg.solved < leg.points; leg.solved++) {
        const size_t place = leg.solved < half ? leg.solved : leg.points + half - 1 - leg.solved;
        double *record = solved->records + place * study->layout.record_length;
        Buffer after[MODEL_COUNT] = {0};
        for (size_t model = 0; model < MODEL_COUNT; model++)
            carries[model].after = &after[model];
        if (ok)
            ok = study_solve(study, first + place, carries, &leg_context, record, error);
        else
            blank_record(&study->layout, record, STATUS_FAILED);
        for (size_t model = 0; model < MODEL_COUNT; model++) {
            if (ok && after[model].out_of_memory)
                ok = OUT_OF_MEMORY(error);
            if (after[model].bytes) {
                free((char *)carries[model].before);
                carries[model].before = after[model].bytes;
            }
        }
    }
    for (size_t model = 0; model < MODEL_COUNT; model++)
        free((char *)carries[model].before);
    return ok;
}

Solved *task_solve(const Study *study, size_t task, const Context *context, Error *error)
{
    Solved *solved = solved_new(study, task);
    if (!solved) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    const double began = machine_time();
    const bool ok = study_task_points(study) > 1
                        ? walk_continuation(study, solved, context, error)
                        : study_solve(study, task, NULL, context, solved->records, error);
    solved->seconds = machine_time() - began;
    if (!ok && error->fault == FAULT_STOPPED) {
        free(solved);
        return NULL;
    }
    if (!ok)
        snprintf(solved->failure, sizeof solved->failure, "%.255s", error->message);
    return solved;
}

void solved_free_list(Solved *list)
{
    for (Solved *next; list; list = next) {
        next = list->next;
        free(list);
    }
}
