#include "telemetry/sensor_faults.h"

#include "text/units.h"

#define MAX_WATTS 1e11       /* far more than any site draws */
#define BUSY_GPU_WATTS 500.0 /* an idle GPU's real bursts must stay */
#define WILD_RATIO 100.0     /* to the usual power; no real burst is so high */
#define PLATEAU_RATIO 4.0    /* to the next highest reading */
#define RARE 0.02            /* of the readings */

/* A run of up to `length` readings over `ratio` times a quantile of them all is a fault. The wilder
   they are, the more of them there may be. */
static const struct {
    double quantile, ratio;
    size_t length;
} spikes[] = {{0.9, 20, 8}, {0.99, 4, 1}};

static void drop_runs_over(Series *series, double bound, size_t longest, double wild,
                           SensorFaults *faults)
{
    Knot *samples = series->samples;
    for (size_t first = 0, end = 0; first < series->count; first = ++end) {
        while (end < series->count && fabs(samples[end].y) > bound)
            end++;
        for (size_t i = first; end - first <= longest && i < end; i++) {
            faults->greatest_dropped = greater(faults->greatest_dropped, fabs(samples[i].y));
            faults->may_be_real |= fabs(samples[i].y) <= wild;
            samples[i].y = NAN;
        }
    }
}

/* A counter of 16 or 32 bits with all of them set, in watts or milliwatts, and DCGM's own codes
   just below the greatest int. */
static bool is_code(double power)
{
    const double milliwatts = 1000 * power;
    return power == UINT16_MAX || power == UINT32_MAX || fabs(power - INT32_MAX + 7) <= 8 ||
           fabs(milliwatts - UINT32_MAX) < 10 || fabs(milliwatts - INT32_MAX) < 20;
}

/* The highest reading under a bound that is no code; 0 if there is none. */
static double highest_under(const Series *series, double bound)
{
    double highest = 0;
    for (const Knot *at = series->samples; at < series->samples + series->count; at++)
        if (at->y > highest && at->y < bound && !is_code(at->y))
            highest = at->y;
    return highest;
}

/* A code may last for any time. A rack that really draws so much has other readings near it. */
static void drop_codes(Series *series, SensorFaults *faults)
{
    const double bound = greater(2 * highest_under(series, INFINITY), BUSY_GPU_WATTS);
    for (Knot *at = series->samples; at < series->samples + series->count; at++)
        if (at->y > bound) {
            faults->code = at->y;
            at->y = NAN;
        }
}

/* Loggers write a code such as -1 for a missing reading. A change in power, or a meter that flows
   both ways, is often negative, and by varying amounts or as much as it is positive. */
static bool has_real_negatives(const Series *series)
{
    double least = 0, nearest = -INFINITY, greatest = 0, negatives = 0;
    for (size_t i = 0; i < series->count; i++) {
        const double power = series->samples[i].y;
        greatest = power > greatest ? power : greatest;
        if (power < 0) {
            negatives++;
            least = lesser(least, power);
            nearest = greater(nearest, power);
        }
    }
    const bool is_one_code = least == nearest && least == floor(least) && least != -greatest;
    return negatives > RARE * (double)series->count && !is_one_code;
}

/* The highest reading, if it is well above all that last longer; or else 0. */
static double lone_peak(const Series *series)
{
    double peak = 0, lasting = 0;
    for (size_t i = 1; i < series->count; i++) {
        const double power = series->samples[i].y, before = series->samples[i - 1].y;
        if (isnan(power + before))
            continue;
        peak = greater(peak, greater(power, before));
        lasting = greater(lasting, lesser(power, before));
    }
    return peak > 1.5 * lasting && peak > 1.5 * series_quantile(series, OF_POWER, 0.99) ? peak : 0;
}

void sensor_faults_drop(Series *series, SensorFaults *faults)
{
    const bool keeps_negatives = has_real_negatives(series);
    faults->kept_negatives |= keeps_negatives;
    for (size_t i = 0; !keeps_negatives && i < series->count; i++)
        if (series->samples[i].y < 0)
            series->samples[i].y = NAN;
    drop_runs_over(series, MAX_WATTS, SIZE_MAX, MAX_WATTS, faults);
    for (size_t i = 0; i < COUNT_OF(spikes); i++) {
        const double usual =
            fmax(fabs(series_quantile(series, OF_POWER, spikes[i].quantile)), BUSY_GPU_WATTS);
        drop_runs_over(series, spikes[i].ratio * usual, spikes[i].length, WILD_RATIO * usual,
                       faults);
    }
    drop_codes(series, faults);
    faults->greatest_lone = greater(faults->greatest_lone, lone_peak(series));
    const double highest = highest_under(series, INFINITY), next = highest_under(series, highest);
    if (next > 0 && highest > PLATEAU_RATIO * greater(next, BUSY_GPU_WATTS))
        faults->plateau = highest;
}

void sensor_faults_warn(const SensorFaults *faults, const char *path, Warnings *warnings)
{
    if (faults->greatest_dropped > 0)
        warnings_add(warnings, "%s: spikes of up to %s are taken for faults, and left out%s", path,
                     format_value(faults->greatest_dropped, "W").text,
                     faults->may_be_real ? "; they may be real, so no limit is said to be kept"
                                         : "");
    if (faults->code > 0)
        warnings_add(warnings,
                     "%s: %.10g W is taken for the code of a missing reading, and left out", path,
                     faults->code);
    if (faults->plateau > 0)
        warnings_add(warnings,
                     "%s: readings of exactly %.10g W, far above all others, are kept; if that is "
                     "the code of a missing reading, put N/A in its place",
                     path, faults->plateau);
    if (faults->greatest_lone > 0)
        warnings_add(
            warnings,
            "%s: a lone reading of %s is kept; if it is a sensor's spike, the peak and the "
            "swing are too high",
            path, format_value(faults->greatest_lone, "W").text);
    if (faults->kept_negatives)
        warnings_add(warnings, "%s: many readings are negative, and are taken as they are", path);
}
