#include "assess/blame.h"

#define NOTABLE_SHARE 0.05

/* Those above it hold under 1% of a job's variance. */
enum { LAST_HARMONIC = 200 };

static double net_swing_of(const Fleet *fleet, size_t job)
{
    return of_job(fleet->net_weight, job) * fleet->net_swing;
}

/* Its rate is the unthrottled one, slowed as the fleet is on average. */
static double variance_in_band(const Trial *trial, size_t job)
{
    const Fleet *fleet = &trial->tree.fleet;
    const double *band = trial_settings(trial)->limits.band.values;
    const double rate = trial_metrics(trial)->throughput / of_job(fleet->nominal_period, job);
    double variance = 0;
    for (int m = 1; m <= LAST_HARMONIC && m * rate <= band[1]; m++)
        if (m * rate >= band[0])
            variance += 2 * square(sin(PI * m * of_job(fleet->duty, job)) / (PI * m));
    return square(net_swing_of(fleet, job)) * variance;
}

static double watts_of_job(const Trial *trial, BlameKind kind, size_t job)
{
    return kind == FOR_BAND ? sqrt(variance_in_band(trial, job))
                            : net_swing_of(&trial->tree.fleet, job);
}

static double watts_of_group(const Trial *trial, BlameKind kind, const LockedGroup *group)
{
    if (kind == FOR_STEPS)
        return group->peak_to_peak;
    double variance = 0;
    for (size_t i = 0; i < group->count; i++)
        variance += variance_in_band(trial, group->members[i].job);
    return group_amplification(group) * sqrt(variance);
}

static void offer(Blame *blame, Culprit culprit, double *total)
{
    *total += culprit.watts;
    size_t place = blame->count;
    blame->count = min_size(blame->count + 1, MAX_CULPRITS);
    for (; place > 0 && blame->culprits[place - 1].watts < culprit.watts; place--)
        if (place < MAX_CULPRITS)
            blame->culprits[place] = blame->culprits[place - 1];
    if (place < MAX_CULPRITS)
        blame->culprits[place] = culprit;
}

static bool is_broken(const Trial *trial, BlameKind kind)
{
    const LimitSettings *limits = &trial_settings(trial)->limits;
    const LimitMeasures worst = trial_worst_measures(trial);
    if (kind == FOR_BAND)
        return worst.band_rms > limits->band_rms;
    return worst.swing > limits->swing || worst.ramp > limits->ramp;
}

bool find_blame(Blame *blame, BlameKind kind, const Trial *trial)
{
    *blame = (Blame){0};
    if (!is_broken(trial, kind))
        return true;
    const size_t jobs = trial->tree.fleet.count;
    bool *is_grouped = calloc(jobs, sizeof(bool));
    if (!is_grouped)
        return false;
    double total = 0;
    for (size_t i = 0; i < trial->groups.count && trial->groups.items[i].in_step; i++) {
        const LockedGroup *group = &trial->groups.items[i];
        offer(blame, (Culprit){.group = group, .watts = watts_of_group(trial, kind, group)},
              &total);
        for (size_t k = 0; k < group->count; k++)
            is_grouped[group->members[k].job] = true;
    }
    for (size_t job = 0; job < jobs; job++) {
        const size_t listed = job_listed_index(&trial->tree.fleet, job);
        if (!is_grouped[job])
            offer(blame, (Culprit){.job = listed, .watts = watts_of_job(trial, kind, job)}, &total);
    }
    free(is_grouped);
    while (blame->count > 0 && blame->culprits[blame->count - 1].watts <= NOTABLE_SHARE * total)
        blame->count--;
    return true;
}
