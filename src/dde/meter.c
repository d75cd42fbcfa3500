#include "dde/meter.h"

#include <math.h>

static void add_to_totals(Meter *restrict meter, const Pieces *restrict pieces)
{
    Totals totals = meter->totals;
    double from = clamp(meter->now, meter->transient, meter->duration);
    for (size_t i = 0; i < pieces->count; i++) {
        const double until = clamp(pieces->until[i], meter->transient, meter->duration);
        const double span = until - from, load = pieces->load[i] - meter->reference;
        totals.time += span;
        totals.load += span * load;
        totals.load_squared += span * square(load);
        totals.slowdown += span * pieces->slowdown[i];
        totals.over_cap += span * (pieces->load[i] > meter->cap);
        if (span > meter->sliver)
            totals.peak = greater(totals.peak, pieces->load[i]);
        from = until;
    }
    meter->totals = totals;
}

static double bin_end(const Meter *meter)
{
    if (meter->bin == meter->bins)
        return INFINITY;
    return lesser((double)(meter->bin + 1) * meter->interval, meter->duration);
}

static void close_bin(Meter *meter, double load, double slowdown)
{
    if (meter->load_series)
        meter->load_series[meter->bin] = load;
    if (meter->slowdown_series)
        meter->slowdown_series[meter->bin] = slowdown;
    if (meter->welch && meter->bin >= meter->first_measured_bin)
        welch_add(meter->welch, load);
    if (meter->watch && meter->bin >= meter->first_measured_bin)
        limit_tracker_add(meter->watch, load);
    meter->bin++;
}

static void add_to_bins(Meter *meter, const Pieces *pieces)
{
    double from = meter->now, end = bin_end(meter);
    double load = meter->bin_load, slowdown = meter->bin_slowdown;
    for (size_t i = 0; i < pieces->count; i++) {
        while (pieces->until[i] >= end) {
            close_bin(meter, (load + (end - from) * pieces->load[i]) / meter->interval,
                      (slowdown + (end - from) * pieces->slowdown[i]) / meter->interval);
            load = slowdown = 0;
            from = end;
            end = bin_end(meter);
        }
        load += (pieces->until[i] - from) * pieces->load[i];
        slowdown += (pieces->until[i] - from) * pieces->slowdown[i];
        from = pieces->until[i];
    }
    meter->bin_load = load;
    meter->bin_slowdown = slowdown;
}

static void add_to_legacy(Meter *meter, const Pieces *pieces)
{
    for (size_t i = 0;
         i < pieces->count && (i ? pieces->until[i - 1] : meter->now) < meter->duration; i++) {
        const Stretch stretch = {lesser(pieces->until[i] - meter->duration, 0), pieces->load[i]};
        if (stretch.until >= -meter->legacy_span && !past_append(meter->legacy, stretch))
            meter->out_of_memory = true;
    }
}

void meter_add(Meter *meter, const Pieces *pieces)
{
    if (pieces->count == 0)
        return;
    if (pieces->until[pieces->count - 1] > meter->transient)
        add_to_totals(meter, pieces);
    if (meter->load_series || meter->welch || meter->watch)
        add_to_bins(meter, pieces);
    if (meter->legacy && pieces->until[pieces->count - 1] >= meter->duration - meter->legacy_span)
        add_to_legacy(meter, pieces);
    meter->now = pieces->until[pieces->count - 1];
}
