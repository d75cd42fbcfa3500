#include "assess/blame.h"

#include "fleet/schedule.h"
#include "theory/gate.h"

#define NOTABLE_SHARE 0.05

/* Harmonics above this hold under 1% of a job's variance. */
enum { LAST_HARMONIC = 200 };

/* An unthrottled job's stages, which send their power in watts above its base. */
static Gates watts_by_stage(const Fleet *fleet, size_t job)
{
    const Waveform *waveform = job_waveform(fleet, job);
    const double net_swing = of_job(fleet->net_weight, job) * fleet->net_swing;
    Gates gates;
    gates_at(&gates, waveform, of_job(fleet->duty, job), &(SteadyState){0});
    for (size_t k = 0; k < waveform->count; k++)
        gates.sent[k] = net_swing * net_level(fleet, job, &waveform->stages[k]);
    return gates;
}

static double paused_watts(const Fleet *fleet, size_t job)
{
    return rest_power(fleet, job, PAUSED) - job_base_power(fleet, job);
}

static double peak_to_peak(const Fleet *fleet, size_t job)
{
    const Gates gates = watts_by_stage(fleet, job);
    double least = job_pauses(fleet, job) ? paused_watts(fleet, job) : gates.sent[0], most = least;
    for (size_t k = 0; k < gates.bounds.count; k++) {
        least = lesser(least, gates.sent[k]);
        most = greater(most, gates.sent[k]);
    }
    return most - least;
}

static double harmonics_in_band(const Gates *gates, double rate, const double *band)
{
    double variance = 0;
    for (size_t m = 1; m <= LAST_HARMONIC && (double)m * rate <= band[1]; m++)
        if ((double)m * rate >= band[0])
            variance += 2 * square(cabs(gate_coefficient(gates, gates->sent, m)));
    return variance;
}

/* Its rate is the unthrottled one, slowed as the fleet is on average. Its pauses are a slower wave
   of two levels. */
static double variance_in_band(const Trial *trial, size_t job)
{
    const Fleet *fleet = &trial->tree.fleet;
    const double *band = trial_settings(trial)->limits.band.values;
    const double rate = trial_metrics(trial)->throughput / of_job(fleet->nominal_period, job);
    const Gates gates = watts_by_stage(fleet, job);
    const double paused = pause_share(fleet, job, 1 / rate, false);
    const double variance = (1 - paused) * harmonics_in_band(&gates, rate, band);
    if (paused == 0)
        return variance;
    const Gates slow = {.bounds = {.count = 2, .theta = {0, paused, 1}},
                        .sent = {paused_watts(fleet, job), gate_mean(&gates, gates.sent)}};
    return variance +
           harmonics_in_band(&slow, paused / of_job(fleet->schedule.pause_length, job), band);
}

static double watts_of_job(const Trial *trial, BlameKind kind, size_t job)
{
    return kind == FOR_BAND ? sqrt(variance_in_band(trial, job))
                            : peak_to_peak(&trial->tree.fleet, job);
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

static void offer(Blame *blame, Contributor contributor, double *total)
{
    *total += contributor.watts;
    size_t place = blame->count;
    blame->count = min_size(blame->count + 1, MAX_CONTRIBUTORS);
    for (; place > 0 && blame->contributors[place - 1].watts < contributor.watts; place--)
        if (place < MAX_CONTRIBUTORS)
            blame->contributors[place] = blame->contributors[place - 1];
    if (place < MAX_CONTRIBUTORS)
        blame->contributors[place] = contributor;
}

static bool is_broken(const Trial *trial, BlameKind kind)
{
    const LimitSettings *limits = &trial_settings(trial)->limits;
    const LimitMeasures worst = trial_worst_measures(trial);
    if (kind == FOR_BAND)
        return worst.band_rms > limits->band_rms;
    for (size_t i = 0; i < MAX_RULES; i++)
        if (worst.rules[i] > limits->rules[i].max)
            return true;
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
        offer(blame, (Contributor){.group = group, .watts = watts_of_group(trial, kind, group)},
              &total);
        for (size_t k = 0; k < group->count; k++)
            is_grouped[group->members[k].job] = true;
    }
    for (size_t job = 0; job < jobs; job++) {
        const size_t listed = job_listed_index(&trial->tree.fleet, job);
        if (!is_grouped[job])
            offer(blame, (Contributor){.job = listed, .watts = watts_of_job(trial, kind, job)},
                  &total);
    }
    free(is_grouped);
    while (blame->count > 0 && blame->contributors[blame->count - 1].watts <= NOTABLE_SHARE * total)
        blame->count--;
    return true;
}
