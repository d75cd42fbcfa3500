#include "study/solve.h"
#include "api/call.h"
#include "api/result.h"
#include "base/machine.h"
#include "dde/kernel/batch.h"
#include "study/open.h"
#include "study/validate.h"
#include "sweep/run.h"

static Study *open_study(const capsync_scenario *scenario, Error *error)
{
    if (!require(scenario, "scenario", error))
        return NULL;
    Scenario *copy = scenario_copy((const Scenario *)scenario);
    if (!copy)
        (void)OUT_OF_MEMORY(error);
    return study_open(copy, error);
}

static void leave_warnings(const Study *study, Error *error)
{
    error->message[0] = '\0';
    for (size_t i = 0; i < study->warnings.count; i++) {
        const size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "%s%s", i ? "\n" : "",
                 study->warnings.lines[i]);
    }
}

static bool solve_into(capsync_result *handle, const capsync_scenario *scenario, Error *error)
{
    Study *study = handle->study = open_study(scenario, error);
    if (!study)
        return false;
    if (study->scenario->axis_count > 0)
        return REFUSE(error, "the scenario sweeps %s; set that key, or use capsync_run",
                      study->scenario->axes[0].key->name);
    if (!study_validate(study, machine_memory(), error))
        return false;
    handle->record = malloc(study->layout.record_length * sizeof(double));
    if (!handle->record)
        return OUT_OF_MEMORY(error);
    if (!study_solve(study, 0, NULL, &(Context){.threads = 1}, handle->record, error))
        return false;
    leave_warnings(study, error);
    handle->result = result_of_record(&study->layout, handle->record);
    return handle->result || OUT_OF_MEMORY(error);
}

capsync_result *capsync_solve(const capsync_scenario *scenario)
{
    Error *error = begin_call();
    capsync_result *handle = calloc(1, sizeof *handle);
    if (!handle)
        (void)OUT_OF_MEMORY(error);
    else if (solve_into(handle, scenario, error))
        return handle;
    capsync_result_free(handle);
    return NULL;
}

typedef struct {
    capsync_progress progress;
    void *user;
    char first_failure[256];
} Listener;

static bool tell(const Progress *progress, void *owner)
{
    Listener *listener = owner;
    if (progress->failure && !listener->first_failure[0])
        snprintf(listener->first_failure, sizeof listener->first_failure, "%s", progress->failure);
    if (!listener->progress)
        return true;
    return listener->progress(progress->done + progress->failed, progress->total, listener->user) ==
           0;
}

/* `device` is NULL for none. */
static capsync_status run_on(const char *device, const capsync_scenario *scenario, const char *path,
                             int threads, capsync_progress progress, void *user)
{
    Error *error = begin_call();
    if (threads < 0 || threads > MAX_THREADS)
        return status_of(REFUSE(error, "threads must be from 0 to %d", MAX_THREADS), error);
    Listener listener = {.progress = progress, .user = user};
    RunOptions options = {.destination.path = path,
                          .threads = threads ? threads : machine_cpus(),
                          .memory = machine_memory(),
                          .report = tell,
                          .owner = &listener};
    Outcome outcome;
    Study *study = require(path, "path", error) ? open_study(scenario, error) : NULL;
    bool ok = study && run_prepare(study, &options, error);
    if (ok && device)
        ok = (options.device = kernel_open_device(device, error)) != NULL;
    ok = ok && run_study(study, &options, &outcome, error);
    device_close(options.device);
    for (size_t i = 0; ok && i < outcome.progress.placements.reason_count; i++)
        warnings_add(&study->warnings, "%s",
                     placements_reason(&outcome.progress.placements, i).text);
    if (ok && outcome.progress.failed > 0)
        ok = FAIL(error, "%zu points failed; the first: %s", outcome.progress.failed,
                  listener.first_failure);
    if (ok && outcome.other_revision.text[0])
        warnings_add(&study->warnings, "%s is complete, but %s", path, outcome.other_revision.text);
    if (ok)
        leave_warnings(study, error);
    study_free(study);
    return status_of(ok, error);
}

capsync_status capsync_run(const capsync_scenario *scenario, const char *path, int threads,
                           capsync_progress progress, void *user)
{
    return run_on(NULL, scenario, path, threads, progress, user);
}

capsync_status capsync_run_gpu(const capsync_scenario *scenario, const char *path,
                               const char *device, int threads, capsync_progress progress,
                               void *user)
{
    return run_on(device ? device : "", scenario, path, threads, progress, user);
}
