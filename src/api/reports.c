/* The public functions that output in JSON. */
#include "api/call.h"
#include "api/option_list.h"
#include "assess/parallel.h"
#include "base/machine.h"
#include "report/analysis_json.h"
#include "report/assessment_json.h"
#include "report/assessment_page.h"
#include "report/key_reference.h"
#include "request/analyze_outputs.h"
#include "request/assess_request.h"

#include <pthread.h>
#include <stdatomic.h>

#define CALLBACK_SECONDS 0.1

/* A progress callback that several threads take turns to call. */
typedef struct {
    capsync_progress progress;
    void *user;
    pthread_mutex_t turn;
    double next_call;
    atomic_bool has_stopped;
} SharedProgress;

static bool ask_progress(void *owner)
{
    SharedProgress *shared = owner;
    if (shared->progress && pthread_mutex_trylock(&shared->turn) == 0) {
        if (!shared->has_stopped && machine_time() >= shared->next_call) {
            shared->has_stopped = shared->progress(0, 0, shared->user) != 0;
            shared->next_call = machine_time() + CALLBACK_SECONDS;
        }
        pthread_mutex_unlock(&shared->turn);
    }
    return !shared->has_stopped;
}

static bool read_assess_request(AssessRequest *request, Scenario *scenario, const OptionList *list,
                                Error *error)
{
    *request = assess_request_defaults();
    for (size_t i = 0; i < list->count; i++)
        if (!assess_request_option(request, list->items[i].option, list->items[i].value, error) ||
            !apply_scenario_option(scenario, list->items[i].option, list->items[i].value, error))
            return false;
    return true;
}

static bool assess_into(FILE *stream, Scenario *scenario, const OptionList *list,
                        CancelCallback cancel, Error *error)
{
    AssessRequest request;
    Assessment assessment = {0};
    set_assess_cancel(cancel);
    bool ok = read_assess_request(&request, scenario, list, error) &&
              assess_request_prepare(&request, scenario, &assessment, error) &&
              assess_verdict(&assessment, scenario, request.threads, error) &&
              assess_margins_and_remedies(&assessment, scenario, request.threads, error);
    /* A search may have taken a run that was stopped for one that does not apply. */
    if (is_cancelled(cancel))
        ok = CANCELLED(error);
    if (ok && request.report)
        ok = write_assessment_page(request.report, &assessment, scenario, error);
    ok = ok && write_assessment_json(stream, &assessment, error);
    set_assess_cancel((CancelCallback){0});
    assessment_free(&assessment);
    return ok;
}

capsync_status capsync_assess(const capsync_scenario *scenario, const char *const *options,
                              capsync_progress progress, void *user, char **json)
{
    Error *error = begin_call();
    SharedProgress shared = {.progress = progress, .user = user, .turn = PTHREAD_MUTEX_INITIALIZER};
    OptionList list = {0};
    JsonOutput output;
    Scenario *copy = json_output_open(&output, json, error) ? copy_scenario(scenario, error) : NULL;
    const bool ok =
        copy && option_list_read(&list, options, assess_long_options, "assess", error) &&
        assess_into(output.stream, copy, &list, (CancelCallback){ask_progress, &shared}, error);
    scenario_free(copy);
    option_list_free(&list);
    return json_output_close(&output, ok, error);
}

static bool read_analyze_request(AnalyzeRequest *request, const char *const *logs,
                                 const OptionList *list, Error *error)
{
    for (size_t i = 0; i < list->count; i++)
        if (!analyze_request_option(request, list->items[i].option, list->items[i].value, error))
            return false;
    size_t count = 0;
    while (logs[count])
        count++;
    if (count == 0)
        return REFUSE(error, "name a log");
    return analyze_request_finish(request, logs, count, error);
}

static bool analyze_into(FILE *stream, const char *const *logs, const OptionList *list,
                         CancelCallback cancel, Error *error)
{
    AnalyzeRequest request;
    LogAnalysis analysis = {0};
    bool ok = analyze_request_begin(&request, error);
    request.options.cancel = cancel;
    ok = ok && read_analyze_request(&request, logs, list, error) &&
         analyze(&analysis, &request.options, error) &&
         write_analyze_outputs(&analysis, &request, error) &&
         write_analysis_json(stream, &analysis, error);
    analysis_free(&analysis);
    scenario_free(request.scenario);
    return ok;
}

capsync_status capsync_analyze(const char *const *logs, const char *const *options,
                               capsync_progress progress, void *user, char **json)
{
    Error *error = begin_call();
    SharedProgress shared = {.progress = progress, .user = user, .turn = PTHREAD_MUTEX_INITIALIZER};
    OptionList list = {0};
    JsonOutput output;
    const bool ok =
        json_output_open(&output, json, error) && require(logs, "list of logs", error) &&
        option_list_read(&list, options, analyze_long_options, "analyze", error) &&
        analyze_into(output.stream, logs, &list, (CancelCallback){ask_progress, &shared}, error);
    option_list_free(&list);
    return json_output_close(&output, ok, error);
}

capsync_status capsync_keys(const char *section, char **json)
{
    Error *error = begin_call();
    JsonOutput output;
    if (!section)
        section = "";
    const bool ok = json_output_open(&output, json, error) && check_section(section, error) &&
                    write_keys_json(output.stream, section, error);
    return json_output_close(&output, ok, error);
}
