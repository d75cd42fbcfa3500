/* The public functions that solve every point of a scenario, on several threads. */
#include "sweep/run.h"
#include "api/call.h"
#include "api/option_list.h"
#include "api/result.h"
#include "base/machine.h"
#include "dde/kernel/batch.h"
#include "study/open.h"

enum { FORCE = 'F', GPU = 'G' };

static const struct option known_options[] = {
    {"output", required_argument, NULL, 'o'},  {"force", no_argument, NULL, FORCE},
    {"threads", required_argument, NULL, 'j'}, {"points", required_argument, NULL, OPTION_POINTS},
    {"gpu", optional_argument, NULL, GPU},     {0},
};

typedef struct {
    Destination destination;
    const char *device; /* NULL for none */
    int threads;        /* 0 for every CPU */
    capsync_progress progress;
    void *user;
    char first_failure[256];
} RunCall;

static bool report_progress(const Progress *progress, void *owner)
{
    RunCall *call = owner;
    if (progress->failure && !call->first_failure[0])
        snprintf(call->first_failure, sizeof call->first_failure, "%s", progress->failure);
    if (!call->progress)
        return true;
    return call->progress(progress->done + progress->failed, progress->total, call->user) == 0;
}

/* Points that fail do not make this false. */
static bool run_points(Study *study, RunCall *call, Outcome *outcome, Error *error)
{
    RunOptions options = {.destination = call->destination,
                          .threads = call->threads ? call->threads : machine_cpus(),
                          .memory = machine_memory(),
                          .report = report_progress,
                          .owner = call};
    bool ok = run_prepare(study, &options, error);
    if (ok && call->device)
        ok = (options.device = kernel_open_device(call->device, error)) != NULL;
    ok = ok && run_study(study, &options, outcome, error);
    device_close(options.device);
    if (!ok)
        return false;
    const Placements *placements = &outcome->progress.placements;
    for (size_t i = 0; i < placements->reason_count; i++)
        warnings_add(&study->warnings, "%s", placements_reason(placements, i).text);
    if (outcome->other_revision.text[0])
        warnings_add(&study->warnings, "%s is complete, but %s", call->destination.path,
                     outcome->other_revision.text);
    return true;
}

static bool check_points(const Study *study, const RunCall *call, const Outcome *outcome,
                         Error *error)
{
    if (outcome->progress.failed > 0)
        return FAIL(error, "%zu points failed; the first: %s", outcome->progress.failed,
                    call->first_failure);
    leave_warnings(&study->warnings, error);
    return true;
}

static capsync_status run_on(const char *device, const capsync_scenario *scenario, const char *path,
                             int threads, capsync_progress progress, void *user)
{
    Error *error = begin_call();
    if (threads < 0 || threads > MAX_THREADS)
        return status_of(REFUSE(error, "threads must be from 0 to %d", MAX_THREADS), error);
    RunCall call = {.destination.path = path,
                    .device = device,
                    .threads = threads,
                    .progress = progress,
                    .user = user};
    Outcome outcome = {0};
    Study *study =
        require(path, "path", error) ? study_open(copy_scenario(scenario, error), error) : NULL;
    const bool ok = study && run_points(study, &call, &outcome, error) &&
                    check_points(study, &call, &outcome, error);
    free(outcome.solved);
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

static bool read_call(RunCall *call, Scenario *scenario, const OptionList *list, Error *error)
{
    const char *points = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const int option = list->items[i].option;
        char *value = list->items[i].value;
        call->destination.force |= option == FORCE;
        if (option == 'o')
            call->destination.path = value;
        if (option == GPU)
            call->device = value ? value : "";
        if (option == 'j' && !read_threads(value, &call->threads, error))
            return false;
        if (!apply_scenario_option(scenario, option, value, error))
            return false;
        if (option == OPTION_POINTS)
            points = value;
    }
    const char *path = call->destination.path, *source = scenario->source;
    if (!check_output_name(path, "--output", error))
        return false;
    if (!check_not_input(scenario, path, points, error))
        return false;
    /* A result file may be resumed in place. */
    return check_not_input(scenario, path, source && result_has_signature(source) ? NULL : source,
                           error);
}

static bool solve_all(capsync_result *handle, RunCall *call, Error *error)
{
    Outcome outcome = {0};
    bool ok = run_points(handle->study, call, &outcome, error);
    handle->solved = outcome.solved;
    if (ok && outcome.solved)
        ok = result_in_memory(handle, error);
    else if (ok)
        ok = (handle->result = result_open(call->destination.path, error)) != NULL;
    return ok && check_points(handle->study, call, &outcome, error);
}

capsync_status capsync_solve_all(const capsync_scenario *scenario, const char *const *options,
                                 capsync_progress progress, void *user, capsync_result **result)
{
    Error *error = begin_call();
    if (!require(result, "place for the result", error))
        return CAPSYNC_BAD_INPUT;
    capsync_result *handle = *result = calloc(1, sizeof *handle);
    if (!handle)
        return status_of(OUT_OF_MEMORY(error), error);
    RunCall call = {.progress = progress, .user = user};
    OptionList list = {0};
    Scenario *copy = copy_scenario(scenario, error);
    bool ok = copy && option_list_read(&list, options, known_options, "run", error) &&
              read_call(&call, copy, &list, error);
    if (ok)
        ok = (handle->study = study_open(copy, error)) && solve_all(handle, &call, error);
    else
        scenario_free(copy);
    option_list_free(&list);
    if (!handle->result) {
        capsync_result_free(handle);
        *result = NULL;
    }
    return status_of(ok, error);
}
