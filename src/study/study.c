#include "study/study.h"

#include "study/defaults.h"
#include "study/inputs.h"
#include "study/points.h"
#include "study/result_layout.h"

#include <math.h>
#include <stdlib.h>

static bool count_points(Study *study, Error *error)
{
    double points = 1;
    for (size_t i = 0; i < study->scenario->axis_count; i++)
        points *= (double)study->scenario->axes[i].count;
    if (points > MAX_POINTS)
        return REFUSE(error, "the sweep is too large: it has %.4g points, and the limit is %d",
                      points, MAX_POINTS);
    study->points = (size_t)points;
    return true;
}

Study *study_open(Scenario *scenario, Error *error)
{
    Study *study = scenario ? calloc(1, sizeof *study) : NULL;
    if (!study) {
        scenario_free(scenario);
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    study->scenario = scenario;
    if (count_points(study, error) && read_inputs(study, error) && settle_defaults(study, error) &&
        prepare_points(study, error) && arrange_layout(study, error))
        return study;
    study_free(study);
    return NULL;
}

void study_free(Study *study)
{
    if (!study)
        return;
    scenario_free(study->scenario);
    job_table_free(&study->job_table);
    site_free(&study->site);
    curve_free(&study->background);
    curve_free(&study->speeds);
    warnings_free(&study->warnings);
    free(study->in_use);
    free(study);
}

void study_drop_inputs(Study *study)
{
    for (size_t i = 0; i < key_count; i++) {
        free(study->scenario->entries[i].contents);
        study->scenario->entries[i].contents = NULL;
    }
}
