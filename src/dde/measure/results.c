#include "dde/measure/results.h"

#include "dde/measure/locking.h"
#include "dde/measure/output_variables.h"
#include "dde/measure/rest_means.h"
#include "fleet/baseline.h"

#define NOTABLE_TIME_AT_LIMIT 0.01

static void store_order(const OrderParameters *order, ModelOutput *output)
{
    double **values = output->values;
    *values[DDE_R_FLOOR] = order->floor;
    *values[DDE_R_TWISTED] = order->twisted.mean;
    for (size_t m = 0; m < order->harmonics; m++) {
        values[DDE_R][m] = order->r[m].mean;
        values[DDE_R_STD][m] = running_stats_std(&order->r[m]);
        values[DDE_R_DRIFT][m] = running_stats_drift(&order->r[m]);
        if (order_is_unsettled(&order->r[m], *values[DDE_R_FLOOR]))
            output->cautions |= DDE_UNSETTLED;
    }
}

/* Jobs that never run in the measured time leave nothing to compare with. */
static double ratio_or_zero(double measured, double expected)
{
    return expected > 0 ? measured / expected : 0;
}

static double mean_power(const Probe *probe)
{
    return load_to_watts(&probe->sum, mean_load(&probe->stats));
}

static double power_std(const Probe *probe)
{
    return probe->sum.power.swing * load_std(&probe->stats);
}

/* This is of the jobs' own power, because neither a background nor storage is their doing. */
static double amplification(const Probes *probes, const Probe *probe, const Fleet *fleet)
{
    return ratio_or_zero(power_std(probe->sum.has_background ? probes->jobs_alone : probe),
                         fleet->swing * fleet_independent_std(fleet, probe->sum.jobs));
}

static void store_power(const Measurements *measured, const Fleet *fleet, RestMeans rest,
                        double **values)
{
    const Probe *whole = measured->probes.whole;
    *values[DDE_POWER_MEAN] = mean_power(whole);
    *values[DDE_POWER_STD] = power_std(whole);
    *values[DDE_POWER_PEAK] = load_to_watts(&whole->sum, whole->stats.peak);
    *values[DDE_AMPLIFICATION] = amplification(&measured->probes, whole, fleet);
    *values[DDE_THROUGHPUT] =
        ratio_or_zero(measured->work.seconds / whole->stats.time, rest.iterating_alone);
    *values[DDE_THROTTLE_MEAN] = whole->stats.slowdown / whole->stats.time;
}

static void store_controllers(const Probes *probes, const Problem *problem, ModelOutput *output)
{
    double over_cap = 0;
    bool never_throttled = true;
    for (size_t i = 0; i < problem->tree->controller_count; i++) {
        const Controller *controller = &problem->tree->controllers[i];
        const PowerStats *stats = &probes->items[i].stats;
        const double slowdown = stats->slowdown / stats->time;
        over_cap = greater(over_cap, stats->time_over_cap / stats->time);
        never_throttled &= controller->throttle.law->needs_cap && slowdown == 0;
        if (controller->delay > problem->initial->elapsed + stats->from)
            output->cautions |= DDE_LONG_DELAY;
        if (throttle_sits_at_limit(&controller->throttle, slowdown))
            output->cautions |= DDE_SATURATED;
        else if (stats->limit > 0 && stats->time_at_limit > NOTABLE_TIME_AT_LIMIT * stats->time)
            output->cautions |= DDE_CLIPPED;
        if (cap_is_beyond_reach(problem->tree, controller))
            output->cautions |= DDE_CAP_UNMET;
    }
    if (output->values[DDE_TIME_OVER_CAP])
        *output->values[DDE_TIME_OVER_CAP] = over_cap;
    if (never_throttled && over_cap == 0)
        output->cautions |= DDE_NEVER_THROTTLED;
}

static void store_domains(const Measurements *measured, const ControlTree *tree, double **values)
{
    const OrderParameters *order = &measured->order;
    for (size_t i = 0; i < tree->controller_count; i++) {
        const Probe *probe = &measured->probes.items[i];
        const PowerStats *stats = &probe->stats;
        values[DDE_DOMAIN_POWER_MEAN][i] = mean_power(probe);
        values[DDE_DOMAIN_POWER_PEAK][i] = load_to_watts(&probe->sum, stats->peak);
        values[DDE_DOMAIN_HEADROOM][i] = tree->controllers[i].cap - mean_power(probe);
        values[DDE_DOMAIN_AMPLIFICATION][i] = amplification(&measured->probes, probe, &tree->fleet);
        values[DDE_DOMAIN_THROTTLE_MEAN][i] = stats->slowdown / stats->time;
        values[DDE_DOMAIN_TIME_OVER_CAP][i] = stats->time_over_cap / stats->time;
        if (values[DDE_DOMAIN_POWER_SERIES] && probe == measured->probes.whole)
            memcpy(values[DDE_DOMAIN_POWER_SERIES], values[DDE_POWER_SERIES],
                   probe->series.bins * sizeof(double));
    }
    for (size_t i = 0; i < tree->controller_count * order->harmonics; i++)
        values[DDE_DOMAIN_R][i] = order->domain_totals[i] / order->twisted.weight;
}

static void store_priorities(const Measurements *measured, const Problem *problem,
                             double *throughput)
{
    const ControlTree *tree = problem->tree;
    const double time = measured->probes.whole->stats.time;
    double swing[MAX_PRIORITIES] = {0};
    for (size_t i = 0; i < tree->group_count; i++)
        swing[tree->groups[i].priority] += tree->groups[i].power.swing;
    for (size_t i = 0; i < problem->point->job_table->priority_count; i++)
        throughput[i] =
            ratio_or_zero(measured->work.by_priority[i] / time * tree->fleet.swing / swing[i],
                          rest_means(tree, (unsigned)i).iterating_alone);
}

/* A job's dummy work is its dummy power times 1 - chi q(s). The mean of chi q(s) is measured with
   other weights, so it is rescaled by the ratio of the work done under the two. That is exact,
   unless throttling differs between jobs or stages whose ratios of the two weights differ too. */
static double extra_energy(const Measurements *measured, const Fleet *fleet, RestMeans rest)
{
    const Probe *jobs = measured->probes.jobs_alone;
    const WorkDone *work = &measured->work;
    const double load = mean_load(&jobs->stats) - rest.rest_power / fleet->swing;
    double busy = work->by_dummy_power / jobs->stats.time;
    if (fleet->net_swing > 0 && work->by_net_swing > 0)
        busy = load * fleet->swing / fleet->net_swing * work->by_dummy_power / work->by_net_swing;
    const double dummy =
        fleet->dummy_power * (1 - busy) + rest.dummy_change + work->ramp_energy / jobs->stats.time;
    const double power = mean_power(jobs) - (jobs->sum.has_background ? fleet->background : 0);
    return dummy / (power - dummy);
}

static void store_spectrum(const Measurements *measured, double swing, RestMeans rest,
                           ModelOutput *output)
{
    const PowerSeries *series = &measured->probes.whole->series;
    if (!series->welch) {
        output->cautions |= DDE_TOO_SHORT;
        return;
    }
    const double *density = welch_finish(series->welch);
    for (size_t k = 0; k < output->lengths[DDE_PSD]; k++)
        output->values[DDE_PSD][k] = square(swing) * density[k];

    const double rate = measured->work.cycles / measured->probes.whole->stats.time / rest.iterating;
    for (size_t m = 1; m <= measured->order.harmonics; m++) {
        const double line = (double)m * rate;
        if (!(line < 0.5 / series->interval)) {
            output->cautions |= DDE_LINES_UNRESOLVED;
            continue;
        }
        const double variance =
            welch_band_variance(series->welch, line - rate / 2, line + rate / 2);
        output->values[DDE_LINE_AMPLITUDE][m - 1] = swing * sqrt(2 * variance);
    }
}

/* The spectrum must be finished first. */
static void store_limits(const PowerSeries *series, const LimitSettings *limits, double swing,
                         double **values)
{
    LimitMeasures watts = no_measures();
    if (series->rules)
        rule_meters_read(series->rules, swing, &watts);
    if (series->limits) {
        watts.swing = swing * limit_tracker_read(series->limits).swing;
        watts.ramp = swing * limit_tracker_read(series->limits).ramp;
    }
    const double *band = limits->band.values;
    if (series->welch && limits->band.count > 0)
        watts.band_rms = swing * sqrt(welch_band_variance(series->welch, band[0], band[1]));
    for (size_t i = 0; i < ALL_LIMITS; i++) {
        if (values[DDE_SWING + i])
            *values[DDE_SWING + i] = limit_measure(&watts, i);
        if (values[DDE_LIMIT_SHARE] && isfinite(limit_bound(limits, i)))
            values[DDE_LIMIT_SHARE][i] = limit_measure(&watts, i) / limit_bound(limits, i);
    }
    if (values[DDE_LIMITS_MET])
        *values[DDE_LIMITS_MET] = limits_met(limits, watts);
    if (values[DDE_SWING_LIMIT])
        *values[DDE_SWING_LIMIT] = tightest_swing_limit(limits);
}

static bool store_jobs(const Measurements *measured, const Problem *problem, double **values)
{
    const Fleet *fleet = &problem->tree->fleet;
    const RunSettings *run = &problem->point->settings.run;
    const double time = run->duration - run->transient, *end = measured->cycles_at_end;
    double *rates = measured->cycles_at_transient;
    for (size_t job = 0; job < fleet->count; job++)
        rates[job] = ratio_or_zero(end[job] - rates[job], time * running_share(fleet, job));
    for (size_t job = 0; values[DDE_PHASE] && job < fleet->count; job++) {
        const size_t listed = job_listed_index(fleet, job);
        values[DDE_PHASE][listed] = end[job] + floor(problem->initial->phases[job]);
        values[DDE_JOB_RATE][listed] = rates[job];
        values[DDE_JOB_NATURAL_RATE][listed] = 1 / of_job(fleet->period, job);
    }
    if (!values[DDE_LOCKED_SHARE])
        return true;
    LockedJobs locked;
    if (!find_locked_jobs(fleet, rates, time, &locked))
        return false;
    *values[DDE_LOCKED_SHARE] = locked.share;
    *values[DDE_LOCKED_FREQUENCY] = locked.rate;
    *values[DDE_FREQUENCY] = 0;
    for (size_t job = 0; job < fleet->count; job++)
        *values[DDE_FREQUENCY] += of_job(fleet->weight, job) * rates[job];
    return true;
}

bool store_results(const Measurements *measured, const Problem *problem, ModelOutput *output)
{
    const Fleet *fleet = &problem->tree->fleet;
    double **values = output->values;
    const RestMeans rest = rest_means(problem->tree, EVERY_PRIORITY);
    store_order(&measured->order, output);
    store_power(measured, fleet, rest, values);
    store_controllers(&measured->probes, problem, output);
    store_spectrum(measured, fleet->swing, rest, output);
    store_limits(&measured->probes.whole->series, &problem->point->settings.limits, fleet->swing,
                 values);
    if (values[DDE_CAP])
        *values[DDE_CAP] = site_cap(problem->tree);
    if (problem->storage)
        storage_store(problem->storage, values);
    if (values[DDE_DOMAIN_R])
        store_domains(measured, problem->tree, values);
    if (values[DDE_PRIORITY_THROUGHPUT])
        store_priorities(measured, problem, values[DDE_PRIORITY_THROUGHPUT]);
    if (values[DDE_EXTRA_ENERGY])
        *values[DDE_EXTRA_ENERGY] = extra_energy(measured, fleet, rest);
    return !measured->cycles_at_end || store_jobs(measured, problem, values);
}
