/* The public function that assesses a scenario. */
#include "api/call.h"
#include "api/option_list.h"
#include "api/shared_progress.h"
#include "assess/parallel.h"
#include "report/assessment_json.h"
#include "report/assessment_page.h"
#include "request/assess_request.h"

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
    if (ok)
        leave_warnings(&assessment.warnings, error);
    set_assess_cancel((CancelCallback){0});
    assessment_free(&assessment);
    return ok;
}

capsync_status capsync_assess(const capsync_scenario *scenario, const char *const *options,
                              capsync_progress progress, void *user, char **json)
{
    Error *error = begin_call();
    SharedProgress shared;
    const CancelCallback cancel = share_progress(&shared, progress, user);
    OptionList list = {0};
    JsonOutput output;
    Scenario *copy = json_output_open(&output, json, error) ? copy_scenario(scenario, error) : NULL;
    const bool ok = copy &&
                    option_list_read(&list, options, assess_long_options, "assess", error) &&
                    assess_into(output.stream, copy, &list, cancel, error);
    scenario_free(copy);
    option_list_free(&list);
    return json_output_close(&output, ok, error);
}
