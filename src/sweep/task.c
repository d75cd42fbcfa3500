#include "sweep/task.h"

#include "base/machine.h"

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

Solved *task_solve(const Study *study, size_t task, const Context *context, Error *error)
{
    Solved *solved = solved_new(study, task);
    if (!solved) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    solved->seconds = -machine_time();
    if (!study_solve(study, task, context, solved->records, error)) {
        if (error->fault == FAULT_STOPPED) {
            free(solved);
            return NULL;
        }
        snprintf(solved->failure, sizeof solved->failure, "%.255s", error->message);
    }
    solved->seconds += machine_time();
    return solved;
}

void solved_free_list(Solved *list)
{
    for (Solved *next; list; list = next) {
        next = list->next;
        free(list);
    }
}
