#include "assess/parallel.h"

/* Runs begin deep within the searches, none of which has any other use for this. */
static CancelCallback cancel;
#pragma omp threadprivate(cancel)

void set_assess_cancel(CancelCallback callback)
{
    cancel = callback;
}

static bool proceed(const Context *context, double done)
{
    (void)context;
    (void)done;
    return !is_cancelled(cancel);
}

Context assess_context(void)
{
    return (Context){.threads = 1, .proceed = proceed};
}

bool run_in_parallel(AssessPart *part, void *context, size_t count, int threads, Error *error)
{
    size_t first_failed = count;
#pragma omp parallel for schedule(dynamic) num_threads(threads) copyin(cancel)
    for (size_t i = 0; i < count; i++) {
        Error own;
        if (is_cancelled(cancel) ? CANCELLED(&own) : part(context, i, &own))
            continue;
#pragma omp critical
        if (i < first_failed) {
            first_failed = i;
            *error = own;
        }
    }
    return first_failed == count;
}
