#include "study/study.h"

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
