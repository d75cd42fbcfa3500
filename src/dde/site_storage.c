#include "dde/site_storage.h"

#include "dde/measure/output_variables.h"

#define SECONDS_A_DAY 86400

SiteStorage site_storage_for(const StorageSettings *settings, double step, StorageState initial,
                             const Probe *whole, double *charges)
{
    return (SiteStorage){.storage = storage_for(settings, step),
                         .state = initial,
                         .final = initial,
                         .whole = whole,
                         .charges = charges,
                         .least_charge = 1};
}

/* The charge moves in a straight line through a step, from `before` to the present state. */
static void record_step(SiteStorage *site, double until, double before, StorageFlow flow)
{
    const PowerSeries *series = &site->whole->series;
    const PowerStats *stats = &site->whole->stats;
    const double step = site->storage.step, from = until - step, after = site->state.charge;
    for (; site->charges && site->bin < series->bins; site->bin++) {
        const double end = (double)(site->bin + 1) * series->interval;
        if (end > until)
            break;
        site->charges[site->bin] = clamp(before + (after - before) * (end - from) / step, 0, 1);
    }
    if (from < stats->until * (1 - ROUNDING_ERROR))
        site->final = site->state;
    const double span = lesser(until, stats->until) - greater(from, stats->from);
    if (span <= 0)
        return;
    site->peak = greater(site->peak, fabs(flow.power));
    site->least_charge = lesser(site->least_charge, lesser(before, after));
    site->most_charge = greater(site->most_charge, greater(before, after));
    site->discharged += span * greater(flow.power + flow.loss, 0);
    site->lost += span * flow.loss;
}

void storage_supply(SiteStorage *site, const Pieces *load, Pieces *supplied)
{
    const PowerSum *sum = &site->whole->sum;
    supplied->count = load->count;
    supplied->from = load->from;
    for (size_t i = 0; i < load->count; i++) {
        const double before = site->state.charge;
        const StorageFlow flow =
            storage_step(&site->storage, &site->state, load_to_watts(sum, load->load[i]));
        record_step(site, load->until[i], before, flow);
        supplied->until[i] = load->until[i];
        supplied->slowdown[i] = load->slowdown[i];
        supplied->load[i] = load->load[i] - flow.power / sum->power.swing;
    }
}

void storage_store(const SiteStorage *site, double *const *values)
{
    /* In the middle of a sweep whose ends have no storage, nothing of it is recorded. */
    if (!values[DDE_STORAGE_LOSS])
        return;
    const double time = site->whole->stats.time;
    *values[DDE_STORAGE_POWER_PEAK] = site->peak;
    *values[DDE_STORAGE_CHARGE_MIN] = site->least_charge;
    *values[DDE_STORAGE_CHARGE_MAX] = site->most_charge;
    *values[DDE_STORAGE_CYCLES] = site->discharged / site->storage.energy * SECONDS_A_DAY / time;
    *values[DDE_STORAGE_LOSS] = site->lost / time;
}
