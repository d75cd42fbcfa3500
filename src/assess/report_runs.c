#include "assess/report_runs.h"

#include "dde/measure/output_variables.h"

/* The run that is furthest over a limit; or, with none broken, the one that gave the verdict. */
static RunChoice worst_run(const Classification *now)
{
    const Settings *settings = trial_settings(&now->trial);
    RunChoice choice = {.seed = settings->run.seed,
                        .is_aligned = now->trial.verdict == BISTABLE,
                        .keeps_series = true};
    double worst = 1;
    for (size_t i = 0; i < SEEDS; i++)
        for (size_t run = RUN_RANDOM; run < RUNS; run++) {
            const double ratio = limit_ratio(now->measures[i][run], &settings->limits);
            if (ratio <= worst)
                continue;
            worst = ratio;
            choice.seed = now->seeds[i];
            choice.is_aligned = run == RUN_ALIGNED;
        }
    return choice;
}

static bool solve_exhibit(ReportRun *shown, const Scenario *scenario, const Changes *changes,
                          RunChoice choice, Error *error)
{
    if (!solve_assessed_run(&shown->run, scenario, changes, choice, error))
        return false;
    ControlTree tree;
    const bool ok = control_tree_build(&tree, &shown->run.study->first, error);
    if (ok) {
        shown->metrics = metrics_of(&tree, &shown->run);
        shown->cap = site_cap(&tree);
    }
    control_tree_free(&tree);
    const Settings *settings = report_run_settings(shown);
    const double bins = power_bins(settings), interval = settings->record.power_interval;
    const double first = lesser(ceil_tolerant(settings->run.transient / interval), bins - 1);
    shown->watts = variant_values(&shown->run, "dde_power_series") + (size_t)first;
    shown->count = (size_t)(bins - first);
    shown->start = first * interval;
    shown->interval = interval;
    return ok;
}

bool solve_report_runs(ReportRuns *runs, const Assessment *assessment, const Scenario *scenario,
                       Error *error)
{
    const Classification *now = &assessment->classification;
    *runs = (ReportRuns){.choice = worst_run(now)};
    /* The verdict may have needed longer runs than usual. */
    Changes same_length = {0};
    changes_add(&same_length, "run.duration", "%s",
                number_exact(trial_settings(&now->trial)->run.duration).text);
    const Changes *changes[REPORT_RUNS] = {
        [AS_IT_STANDS] = &same_length,
        [WITH_REMEDY] =
            assessment->remedies.count > 0 ? &assessment->remedies.found->changes : NULL,
        [WITH_STORAGE] = assessment->storage.is_found ? &assessment->storage.changes : NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < REPORT_RUNS; i++)
        if (changes[i])
            ok = solve_exhibit(&runs->items[i], scenario, changes[i], runs->choice, error);
    changes_free(&same_length);
    return ok;
}

void report_runs_free(ReportRuns *runs)
{
    for (size_t i = 0; i < REPORT_RUNS; i++)
        variant_free(&runs->items[i].run);
}
