/* The public function that analyzes logs. */
#include "api/call.h"
#include "api/option_list.h"
#include "api/shared_progress.h"
#include "report/analysis_json.h"
#include "request/analyze_outputs.h"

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
    if (ok)
        leave_warnings(&analysis.warnings, error);
    analysis_free(&analysis);
    scenario_free(request.scenario);
    return ok;
}

capsync_status capsync_analyze(const char *const *logs, const char *const *options,
                               capsync_progress progress, void *user, char **json)
{
    Error *error = begin_call();
    SharedProgress shared;
    const CancelCallback cancel = share_progress(&shared, progress, user);
    OptionList list = {0};
    JsonOutput output;
    const bool ok = json_output_open(&output, json, error) &&
                    require(logs, "list of logs", error) &&
                    option_list_read(&list, options, analyze_long_options, "analyze", error) &&
                    analyze_into(output.stream, logs, &list, cancel, error);
    option_list_free(&list);
    return json_output_close(&output, ok, error);
}
