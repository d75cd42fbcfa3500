#include "dde/meter.h"

#include <math.h>

static void add_to_totals(Meter *meter, const Piece *pieces, size_t count)
{
    Totals totals = meter->totals;
    double from = clamp(meter->now, meter->transient, meter->duration);
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        const double until = clamp(piece->until, meter->transient, meter->duration);
        const double span = until - from, load = piece->load - meter->reference;
        totals.time += span;
        totals.load += span * load;
        totals.load_squared += span * square(load);
        totals.slowdown += span * piece->slowdown;
        totals.over_cap += span * (piece->load > meter->cap);
        if (span > meter->sliver)
            totals.peak = greater(totals.peak, piece->load);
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
    if (meter->load_series) {
        meter->load_series[meter->bin] = load;
        meter->slowdown_series[meter->bin] = slowdown;
    }
    if (meter->welch && meter->bin >= meter->first_measured_bin)
        welch_add(meter->welch, load);
    meter->bin++;
}

static void add_to_bins(Meter *meter, const Piece *pieces, size_t count)
{
    double from = meter->now, end = bin_end(meter);
    double load = meter->bin_load, slowdown = meter->bin_slowdown;
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        while (piece->until >= end) {
            close_bin(meter, (load + (end - from) * piece->load) / meter->interval,
                      (slowdown + (end - from) * piece->slowdown) / meter->interval);
            load = slowdown = 0;
            from = end;
            end = bin_end(meter);
        }
        load += (piece->until - from) * piece->load;
        slowdown += (piece->until - from) * piece->slowdown;
        from = piece->until;
    }
    meter->bin_load = load;
    meter->bin_slowdown = slowdown;
}

void meter_add(Meter *meter, const Piece *pieces, size_t count)
{
    if (count == 0)
        return;
    if (pieces[count - 1].until > meter->transient)
        add_to_totals(meter, pieces, count);
    add_to_bins(meter, pieces, count);
    meter->now = pieces[count - 1].until;
}
