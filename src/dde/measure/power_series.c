#include "dde/measure/power_series.h"

static double bin_end(const PowerSeries *series)
{
    if (series->bin == series->bins)
        return INFINITY;
    return lesser((double)(series->bin + 1) * series->interval, series->duration);
}

ALWAYS_INLINE void close_bin(PowerSeries *series, const PowerSum *sum, double load, double slowdown)
{
    if (series->watts)
        series->watts[series->bin] = load_to_watts(sum, load);
    if (series->slowdowns)
        series->slowdowns[series->bin] = slowdown;
    if (series->welch && series->bin >= series->first_measured_bin)
        welch_add(series->welch, load);
    if (series->limits && series->bin >= series->first_measured_bin)
        limit_tracker_add(series->limits, load);
    if (series->rules)
        rule_meters_add(series->rules, load, series->bin >= series->first_measured_bin);
    series->bin++;
}

ALWAYS_INLINE void fill_bins(PowerSeries *series, const PowerSum *sum, const Pieces *pieces,
                             bool keeps_slowdown)
{
    const double per_second = 1 / series->interval;
    double from = pieces->from, end = bin_end(series);
    double load = series->load, slowdown = series->slowdown;
    for (size_t i = 0, count = pieces->count;;) {
        for (; i < count && pieces->until[i] < end; from = pieces->until[i++]) {
            load += (pieces->until[i] - from) * pieces->load[i];
            if (keeps_slowdown)
                slowdown += (pieces->until[i] - from) * pieces->slowdown[i];
        }
        if (i == count)
            break;
        close_bin(series, sum, (load + (end - from) * pieces->load[i]) * per_second,
                  (slowdown + (end - from) * pieces->slowdown[i]) * per_second);
        load = slowdown = 0;
        from = end;
        end = bin_end(series);
    }
    series->load = load;
    series->slowdown = slowdown;
}

VECTORISED void power_series_add(PowerSeries *series, const PowerSum *sum, const Pieces *pieces)
{
    if (!series->watts && !series->welch && !series->limits && !series->rules)
        return;
    if (!series->watts && !series->rules && series->bin < series->first_measured_bin) {
        series->bin = series->first_measured_bin - 1; /* nothing takes the bins up to this one */
        if (pieces->until[pieces->count - 1] < bin_end(series))
            return;
    }
    if (series->slowdowns)
        fill_bins(series, sum, pieces, true);
    else
        fill_bins(series, sum, pieces, false);
}

void power_series_set(PowerSeries *series, const PowerSum *sum, size_t first, const double *loads,
                      const double *slowdowns)
{
    const double per_second = 1 / series->interval;
    series->bin = first;
    for (size_t i = 0; first + i < series->bins; i++)
        close_bin(series, sum, loads[i] * per_second, slowdowns ? slowdowns[i] * per_second : 0);
}
