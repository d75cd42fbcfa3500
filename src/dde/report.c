/* Turns what a run has measured into the variables of the dde model. */
#include "dde/simulation.h"
#include "dde/variables.h"

static void report_order(const Simulation *sim)
{
    double **values = sim->output->values;
    const double order_floor = *values[DDE_R_FLOOR] = fleet_order_floor(&sim->fleet);
    *values[DDE_R_TWISTED] = sim->twisted.mean;
    for (int64_t m = 0; m < sim->settings->record.harmonics; m++) {
        values[DDE_R][m] = sim->tracks[m].mean;
        values[DDE_R_STD][m] = track_std(&sim->tracks[m]);
        values[DDE_R_DRIFT][m] = track_drift(&sim->tracks[m]);
        if (track_unsettled(&sim->tracks[m], order_floor))
            sim->output->cautions |= DDE_UNSETTLED;
    }
}

static void report_power(const Simulation *sim)
{
    double **values = sim->output->values;
    const Totals *totals = &sim->meter.totals;
    const double base = sim->fleet.base_power, swing = sim->fleet.swing;
    const double mean = totals->load / totals->time;
    const double std = sqrt(greater(totals->load_squared / totals->time - square(mean), 0));
    const double slowdown = totals->slowdown / totals->time;
    *values[DDE_POWER_MEAN] = base + swing * (sim->meter.reference + mean);
    *values[DDE_POWER_STD] = swing * std;
    *values[DDE_POWER_PEAK] = base + swing * totals->peak;
    *values[DDE_AMPLIFICATION] = std / fleet_independent_std(&sim->fleet);
    *values[DDE_THROUGHPUT] = sim->headway.seconds / totals->time;
    *values[DDE_THROTTLE_MEAN] = slowdown;
    if (values[DDE_TIME_OVER_CAP])
        *values[DDE_TIME_OVER_CAP] = totals->over_cap / totals->time;
    for (size_t i = 0; values[DDE_POWER_SERIES] && i < sim->meter.bins; i++)
        values[DDE_POWER_SERIES][i] = base + swing * values[DDE_POWER_SERIES][i];

    if (sim->problem.delay > sim->state.elapsed + sim->meter.transient)
        sim->output->cautions |= DDE_LONG_DELAY;
    if (slowdown != 0 && fabs(slowdown) > 0.99 * sim->problem.throttle.most)
        sim->output->cautions |= DDE_SATURATED;
    if (sim->settings->throttle.law == LAW_CAP && slowdown == 0 && totals->over_cap == 0)
        sim->output->cautions |= DDE_NEVER_THROTTLED;
}

static void report_spectrum(const Simulation *sim)
{
    double **values = sim->output->values;
    Welch *welch = sim->meter.welch;
    if (!welch) {
        sim->output->cautions |= DDE_TOO_SHORT;
        return;
    }
    const double *density = welch_finish(welch);
    for (size_t k = 0; values[DDE_PSD] && k < welch_bins((size_t)segment_size(sim->settings)); k++)
        values[DDE_PSD][k] = square(sim->fleet.swing) * density[k];

    const double rate = sim->headway.cycles / sim->meter.totals.time;
    for (int64_t m = 1; m <= sim->settings->record.harmonics; m++) {
        const double line = (double)m * rate;
        if (line >= 0.5 / sim->meter.interval)
            sim->output->cautions |= DDE_LINES_UNRESOLVED;
        else
            values[DDE_LINE_AMPLITUDE][m - 1] =
                sim->fleet.swing *
                sqrt(2 * welch_band_variance(welch, line - rate / 2, line + rate / 2));
    }
}

static void report_jobs(const Simulation *sim)
{
    double *phase = sim->output->values[DDE_PHASE], *rate = sim->output->values[DDE_JOB_RATE];
    for (size_t i = 0; phase && i < sim->fleet.count; i++) {
        rate[i] = (phase[i] - rate[i]) / sim->meter.totals.time;
        phase[i] += floor(sim->fleet.phases[i]);
    }
}

void report_simulation(const Simulation *sim)
{
    report_order(sim);
    report_power(sim);
    report_spectrum(sim);
    report_jobs(sim);
}
