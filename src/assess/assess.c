#include "assess/assess.h"

#include "assess/setup.h"

enum { FEW_PERIODS = 400 };

bool assess_verdict(Assessment *assessment, Scenario *scenario, int threads, Error *error)
{
    *assessment = (Assessment){0};
    warn_of_ignored_keys(scenario, &assessment->warnings);
    if (!scenario_read_inputs(scenario, error) ||
        !classify(&assessment->classification, scenario, threads, error))
        return false;
    const Settings *settings = &assessment->classification.settings;
    const double periods = settings->run.duration / settings->fleet.period;
    if (periods < FEW_PERIODS)
        warnings_add(
            &assessment->warnings,
            "only %.0f periods were simulated, as %s; jobs may take longer to lock or to part",
            periods,
            scenario_states(scenario, KEY(run.duration)) ? "run.duration says"
                                                         : "background.file ends then");
    const Warnings *own = &assessment->classification.study->warnings;
    for (size_t i = 0; i < own->count; i++)
        warnings_add(&assessment->warnings, "%s", own->lines[i]);
    return true;
}

bool assess_options(Assessment *assessment, const Scenario *scenario, int threads, Error *error)
{
    const Classification *now = &assessment->classification;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < MARGIN_SEARCHES + REMEDIES; i++) {
        Error own;
        const size_t kind = i - MARGIN_SEARCHES;
        const bool searched =
            i < MARGIN_SEARCHES
                ? find_margin(&assessment->margins, i, now, scenario, &own)
                : find_remedy(&assessment->remedies[kind], kind, now, scenario, &own);
#pragma omp critical
        if (!searched) {
            ok = false;
            *error = own;
        }
    }
    return ok;
}

void assessment_free(Assessment *assessment)
{
    study_free(assessment->classification.study);
    for (size_t i = 0; i < REMEDIES; i++)
        changes_free(&assessment->remedies[i].changes);
    warnings_free(&assessment->warnings);
}
