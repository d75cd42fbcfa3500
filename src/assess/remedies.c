#include "assess/remedies.h"

#include "assess/adjustments.h"

/* Each list of amounts starts with the least change, and ends with 0. */
static const double shorter[] = {0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.01, 0};
static const double weaker[] = {0.9, 0.8, 0.65, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0};
static const double detunings[] = {0.005, 0.01, 0.02, 0.03, 0.05, 0.07,
                                   0.1,   0.15, 0.2,  0.3,  0.4,  0};
static const double slacks[] = {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 0};
static const double floors[] = {0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0};
static const double raises[] = {1.02, 1.05, 1.1, 1.2, 1.35, 1.5, 2, 3, 5, 0};

typedef struct {
    const char *name;
    const double *amounts;
    Adjustment *adjustment, *otherwise;
} RemedyKind;

static const RemedyKind kinds[REMEDIES] = {
    {.name = "shorter delay",
     .amounts = shorter,
     .adjustment = scale_delay,
     .otherwise = scale_loop},
    {.name = "lower gain", .amounts = weaker, .adjustment = scale_gain},
    {.name = "detuning", .amounts = detunings, .adjustment = set_detuning},
    {.name = "timetable", .amounts = slacks, .adjustment = set_timetable},
    {.name = "gap filling", .amounts = floors, .adjustment = set_floor},
    {.name = "higher cap", .amounts = raises, .adjustment = scale_cap},
};

static double energy_an_iteration(const RunMetrics *metrics, const Settings *settings)
{
    return (metrics->power_mean - settings->background.mean) / metrics->throughput;
}

/* A change that works for one seed alone is on an edge, so a second must confirm it. */
static bool confirm(Remedy *remedy, const Classification *now, const Scenario *scenario,
                    Changes *changes, Error *error)
{
    Classification then = {0}, again = {0};
    bool scattered;
    if (!stays_scattered(scenario, changes, &scattered, &then, error))
        return false;
    remedy->scatters |= scattered && !then.limits_met;
    if (!scattered || !then.limits_met)
        return true;
    const size_t count = changes->count;
    changes_add(changes, "run.seed", "%lld", (long long)(now->settings.run.seed ^ 2));
    const bool ok = stays_scattered(scenario, changes, &scattered, &again, error);
    changes->count = count;
    if (!ok || !scattered || !again.limits_met)
        return ok;

    const RunMetrics *before = &now->metrics[RUN_RANDOM];
    remedy->found = remedy->scatters = true;
    remedy->metrics = then.metrics[RUN_RANDOM];
    remedy->throughput_cost = 1 - remedy->metrics.throughput / before->throughput;
    const double energy = energy_an_iteration(&remedy->metrics, &then.settings);
    remedy->energy_cost = energy / energy_an_iteration(before, &now->settings) - 1;
    return true;
}

static bool search_amounts(Remedy *remedy, Adjustment *adjustment, const double *amounts,
                           const Classification *now, const Scenario *scenario, Error *error)
{
    for (; adjustment && *amounts != 0 && !remedy->found; amounts++) {
        Changes changes = adjusted(adjustment, *amounts, now, scenario);
        const bool ok = changes.count == 0 || confirm(remedy, now, scenario, &changes, error);
        if (remedy->found)
            remedy->changes = changes;
        else
            changes_free(&changes);
        /* A setting that the model refuses is no remedy, and no failure either. */
        if (!ok && error->fault != FAULT_INPUT)
            return false;
    }
    return true;
}

bool find_remedy(Remedy *remedy, size_t kind, const Classification *now, const Scenario *scenario,
                 Error *error)
{
    const RemedyKind *own = &kinds[kind];
    remedy->name = own->name;
    if (own->adjustment == scale_cap)
        remedy->tried = now->verdict == SATURATES && scenario_has_cap(scenario);
    else
        remedy->tried = now->verdict != SCATTERED || !now->limits_met;
    if (!remedy->tried)
        return true;
    if (!search_amounts(remedy, own->adjustment, own->amounts, now, scenario, error))
        return false;
    return search_amounts(remedy, own->otherwise, own->amounts, now, scenario, error);
}
