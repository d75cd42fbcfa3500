#include "study/open.h"

#include "study/defaults.h"
#include "study/inputs.h"
#include "study/points.h"
#include "study/record_defaults.h"
#include "study/result_layout.h"

static bool count_points(Study *study, Error *error)
{
    double points = 1;
    for (size_t i = 0; i < study->scenario->axis_count; i++)
        points *= (double)axis_extent(&study->scenario->axes[i]);
    if (points > MAX_POINTS)
        return REFUSE(error, "the sweep is too large: it has %.4g points, and the limit is %d",
                      points, MAX_POINTS);
    study->points = (size_t)points;
    return true;
}

static bool prepare(Study *study, Error *error)
{
    if (!count_points(study, error) || !read_inputs(study, error) || !settle_defaults(study, error))
        return false;
    if (!prepare_points(study, error) || !fit_record_to_limits(study, error))
        return false;
    return check_point(study, 0, &study->first, error) && lay_out_result(study, error);
}

Study *study_open(Scenario *scenario, Error *error)
{
    if (!scenario)
        return NULL;
    Study *study = calloc(1, sizeof *study);
    if (!study) {
        scenario_free(scenario);
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    study->scenario = scenario;
    if (prepare(study, error))
        return study;
    study_free(study);
    return NULL;
}
