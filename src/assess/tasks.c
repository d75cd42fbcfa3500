#include "assess/tasks.h"

bool run_tasks(AssessTask *task, void *context, size_t count, int threads, Error *error)
{
    size_t first_failed = count;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < count; i++) {
        Error own;
        if (task(context, i, &own))
            continue;
#pragma omp critical
        if (i < first_failed) {
            first_failed = i;
            *error = own;
        }
    }
    return first_failed == count;
}
