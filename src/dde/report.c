/* Turns what a run has measured into the variables of the dde model. */
#include "dde/check.h"
#include "dde/simulation.h"
#include "dde/variables.h"

#include <string.h>

static void report_order(const Simulation *sim)
{
    double **values = sim->output->values;
    const double order_floor = *values[DDE_R_FLOOR] = fleet_order_floor(&sim->tree.fleet);
    *values[DDE_R_TWISTED] = sim->twisted.mean;
    for (int64_t m = 0; m < sim->settings->record.harmonics; m++) {
        values[DDE_R][m] = sim->tracks[m].mean;
        values[DDE_R_STD][m] = running_stats_std(&sim->tracks[m]);
        values[DDE_R_DRIFT][m] = running_stats_drift(&sim->tracks[m]);
        if (order_is_unsettled(&sim->tracks[m], order_floor))
            sim->output->cautions |= DDE_UNSETTLED;
    }
}

static double mean_load(const Tap *tap)
{
    return tap->meter.reference + tap->meter.totals.load / tap->meter.totals.time;
}

static double power_std(const Tap *tap)
{
    const Totals *totals = &tap->meter.totals;
    const double variance =
        totals->load_squared / totals->time - square(totals->load / totals->time);
    return tap->feed.supply.swing * sqrt(greater(variance, 0));
}

/* Of the jobs' own power: a background that varies is not their doing. */
static double amplification(const Simulation *sim, const Tap *tap)
{
    const Fleet *fleet = &sim->tree.fleet;
    return power_std(tap == sim->taps.whole ? sim->taps.jobs_alone : tap) /
           (fleet->swing * fleet_independent_std(fleet, tap->feed.jobs));
}

static void report_power(const Simulation *sim)
{
    double **values = sim->output->values;
    const Tap *whole = sim->taps.whole;
    const Totals *totals = &whole->meter.totals;
    *values[DDE_POWER_MEAN] = feed_watts(&whole->feed, mean_load(whole));
    *values[DDE_POWER_STD] = power_std(whole);
    *values[DDE_POWER_PEAK] = feed_watts(&whole->feed, totals->peak);
    *values[DDE_AMPLIFICATION] = amplification(sim, whole);
    *values[DDE_THROUGHPUT] = sim->headway.seconds / totals->time;
    *values[DDE_THROTTLE_MEAN] = totals->slowdown / totals->time;
    for (const Tap *tap = sim->taps.items; tap < sim->taps.items + sim->taps.count; tap++)
        for (size_t i = 0; tap->meter.load_series && i < tap->meter.bins; i++)
            tap->meter.load_series[i] = feed_watts(&tap->feed, tap->meter.load_series[i]);
}

static void report_controllers(const Simulation *sim)
{
    const ControlTree *tree = &sim->tree;
    double over_cap = 0;
    bool never_throttled = true;
    for (size_t i = 0; i < tree->controller_count; i++) {
        const Controller *controller = &tree->controllers[i];
        const Meter *meter = &sim->taps.items[i].meter;
        const double slowdown = meter->totals.slowdown / meter->totals.time;
        over_cap = greater(over_cap, meter->totals.over_cap / meter->totals.time);
        never_throttled &= controller->throttle.is_cap && slowdown == 0;
        if (controller->delay > sim->problem.elapsed + meter->transient)
            sim->output->cautions |= DDE_LONG_DELAY;
        if (throttle_sits_at_limit(&controller->throttle, slowdown))
            sim->output->cautions |= DDE_SATURATED;
        if (cap_is_beyond_reach(tree, controller))
            sim->output->cautions |= DDE_CAP_UNMET;
    }
    if (sim->output->values[DDE_TIME_OVER_CAP])
        *sim->output->values[DDE_TIME_OVER_CAP] = over_cap;
    if (never_throttled && over_cap == 0)
        sim->output->cautions |= DDE_NEVER_THROTTLED;
}

static void report_domains(const Simulation *sim)
{
    double **values = sim->output->values;
    const size_t harmonics = (size_t)sim->settings->record.harmonics;
    for (size_t i = 0; values[DDE_DOMAIN_R] && i < sim->tree.controller_count; i++) {
        const Tap *tap = &sim->taps.items[i];
        const Totals *totals = &tap->meter.totals;
        const double mean = values[DDE_DOMAIN_POWER_MEAN][i] =
            feed_watts(&tap->feed, mean_load(tap));
        values[DDE_DOMAIN_POWER_PEAK][i] = feed_watts(&tap->feed, totals->peak);
        values[DDE_DOMAIN_HEADROOM][i] = sim->tree.controllers[i].cap - mean;
        values[DDE_DOMAIN_AMPLIFICATION][i] =
            tap->feed.end > tap->feed.first ? amplification(sim, tap) : 0;
        values[DDE_DOMAIN_THROTTLE_MEAN][i] = totals->slowdown / totals->time;
        values[DDE_DOMAIN_TIME_OVER_CAP][i] = totals->over_cap / totals->time;
        for (size_t m = 0; m < harmonics; m++)
            values[DDE_DOMAIN_R][i * harmonics + m] /= (double)sim->twisted.count;
        if (values[DDE_DOMAIN_POWER_SERIES] && tap == sim->taps.whole)
            memcpy(values[DDE_DOMAIN_POWER_SERIES], values[DDE_POWER_SERIES],
                   tap->meter.bins * sizeof(double));
    }
}

static void report_priorities(const Simulation *sim)
{
    double *throughput = sim->output->values[DDE_PRIORITY_THROUGHPUT];
    const ControlTree *tree = &sim->tree;
    double swing[MAX_PRIORITIES] = {0};
    if (!throughput)
        return;
    for (size_t i = 0; i < tree->group_count; i++)
        swing[tree->groups[i].bench.priority] += tree->groups[i].supply.swing;
    for (size_t i = 0; i < sim->problem.point->job_table->priority_count; i++)
        throughput[i] = sim->headway.by_priority[i] / sim->taps.whole->meter.totals.time *
                        tree->fleet.swing / swing[i];
}

/* A job's dummy work is its filler times 1 - gate q(s). The mean of gate q(s) is measured with
   other weights, so the jobs' progress carries it over: exactly, unless throttling and their ratios
   of the two powers both differ. */
static void report_extra_energy(const Simulation *sim)
{
    const Fleet *fleet = &sim->tree.fleet;
    const Tap *jobs = sim->taps.jobs_alone;
    if (!sim->output->values[DDE_EXTRA_ENERGY])
        return;
    const double busy = fleet->drawn_swing > 0 && sim->headway.drawn > 0
                            ? mean_load(jobs) * fleet->swing / fleet->drawn_swing *
                                  sim->headway.filled / sim->headway.drawn
                            : sim->headway.filled / jobs->meter.totals.time;
    const double dummy = fleet->filler * (1 - busy);
    const double power = feed_watts(&jobs->feed, mean_load(jobs)) -
                         (jobs->feed.has_background ? fleet->background : 0);
    *sim->output->values[DDE_EXTRA_ENERGY] = dummy / (power - dummy);
}

static void report_spectrum(const Simulation *sim)
{
    double **values = sim->output->values;
    const Meter *meter = &sim->taps.whole->meter;
    const double swing = sim->tree.fleet.swing;
    if (!meter->welch) {
        sim->output->cautions |= DDE_TOO_SHORT;
        return;
    }
    const double *density = welch_finish(meter->welch);
    for (size_t k = 0; values[DDE_PSD] && k < welch_bins((size_t)segment_size(sim->settings)); k++)
        values[DDE_PSD][k] = square(swing) * density[k];

    const double rate = sim->headway.cycles / meter->totals.time;
    for (int64_t m = 1; m <= sim->settings->record.harmonics; m++) {
        const double line = (double)m * rate;
        if (line >= 0.5 / meter->interval)
            sim->output->cautions |= DDE_LINES_UNRESOLVED;
        else
            values[DDE_LINE_AMPLITUDE][m - 1] =
                swing *
                sqrt(2 * welch_band_variance(meter->welch, line - rate / 2, line + rate / 2));
    }
}

/* After the spectrum. */
static void report_limits(const Simulation *sim)
{
    double **values = sim->output->values;
    const Meter *meter = &sim->taps.whole->meter;
    const LimitSettings *limits = &sim->settings->limits;
    const double swing = sim->tree.fleet.swing, *band = limits->band.values;
    const LimitMeasures loads =
        meter->watch ? limit_tracker_read(meter->watch) : (LimitMeasures){NAN, NAN, NAN};
    const LimitMeasures watts = {swing * loads.swing, swing * loads.ramp,
                                 meter->welch && limits->band.count > 0
                                     ? swing *
                                           sqrt(welch_band_variance(meter->welch, band[0], band[1]))
                                     : NAN};
    const double results[] = {watts.swing, watts.ramp, watts.band_rms, limits_met(limits, watts)};
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (values[DDE_SWING + i])
            *values[DDE_SWING + i] = results[i];
}

static bool report_jobs(const Simulation *sim)
{
    const Fleet *fleet = &sim->tree.fleet;
    double *phase = sim->output->values[DDE_PHASE], *rate = sim->output->values[DDE_JOB_RATE];
    for (size_t i = 0; phase && i < fleet->count; i++) {
        rate[i] = (phase[i] - rate[i]) / sim->taps.whole->meter.totals.time;
        phase[i] += floor(fleet->phases[i]);
    }
    return !phase || (unseat_values(fleet, phase) && unseat_values(fleet, rate));
}

bool report_simulation(const Simulation *sim)
{
    report_order(sim);
    report_power(sim);
    report_controllers(sim);
    report_domains(sim);
    report_priorities(sim);
    report_extra_energy(sim);
    report_spectrum(sim);
    report_limits(sim);
    return report_jobs(sim);
}
