#include "assess/exhibits.h"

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

static bool solve_exhibit(Exhibit *exhibit, const Scenario *scenario, const Changes *changes,
                          RunChoice choice, Error *error)
{
    if (!solve_assessed_run(&exhibit->run, scenario, changes, choice, error))
        return false;
    ControlTree tree;
    const bool ok = control_tree_build(&tree, &exhibit->run.study->first, error);
    if (ok) {
        exhibit->metrics = metrics_of(&tree, &exhibit->run);
        exhibit->cap = site_cap(&tree);
    }
    control_tree_free(&tree);
    const Settings *settings = exhibit_settings(exhibit);
    const double bins = power_bins(settings), interval = settings->record.power_interval;
    const double first = lesser(ceil_tolerant(settings->run.transient / interval), bins - 1);
    exhibit->watts = variant_values(&exhibit->run, "dde_power_series") + (size_t)first;
    exhibit->count = (size_t)(bins - first);
    exhibit->start = first * interval;
    exhibit->interval = interval;
    return ok;
}

bool solve_exhibits(Exhibits *exhibits, const Assessment *assessment, const Scenario *scenario,
                    Error *error)
{
    const Classification *now = &assessment->classification;
    *exhibits = (Exhibits){.choice = worst_run(now)};
    /* The verdict may have needed longer runs than usual. */
    Changes same_length = {0};
    changes_add(&same_length, "run.duration", "%s",
                number_exact(trial_settings(&now->trial)->run.duration).text);
    const Changes *changes[EXHIBITS] = {
        [AS_IT_STANDS] = &same_length,
        [WITH_REMEDY] =
            assessment->remedies.count > 0 ? &assessment->remedies.found->changes : NULL,
        [WITH_STORAGE] = assessment->storage.is_found ? &assessment->storage.changes : NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < EXHIBITS; i++)
        if (changes[i])
            ok = solve_exhibit(&exhibits->items[i], scenario, changes[i], exhibits->choice, error);
    changes_free(&same_length);
    return ok;
}

void exhibits_free(Exhibits *exhibits)
{
    for (size_t i = 0; i < EXHIBITS; i++)
        variant_free(&exhibits->items[i].run);
}
