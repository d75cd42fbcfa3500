/* The public function that solves one point on the calling thread. */
#include "study/solve.h"
#include "api/call.h"
#include "api/result.h"
#include "base/machine.h"
#include "study/open.h"
#include "study/validate.h"

static bool solve_into(capsync_result *handle, const capsync_scenario *scenario, Error *error)
{
    Study *study = handle->study = study_open(copy_scenario(scenario, error), error);
    if (!study)
        return false;
    if (study->scenario->axis_count > 0)
        return REFUSE(error, "the scenario sweeps %s; set that key, or use capsync_run",
                      study->scenario->axes[0].key->name);
    if (!study_validate(study, machine_memory(), error))
        return false;
    handle->solved = task_new(study, 0, 1, 0);
    if (!handle->solved)
        return OUT_OF_MEMORY(error);
    if (!study_solve(study, 0, NULL, &(Context){.threads = 1}, handle->solved->record, error))
        return false;
    leave_warnings(&study->warnings, error);
    return result_in_memory(handle, error);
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
