#include "telemetry/spectrum.h"

#include "signal/welch.h"

/* A stretch under this share of a segment would smear its lines, and is left out. */
#define MIN_STRETCH 0.125
#define MIN_USED 0.5 /* of the readings, for the spectrum to stand for them all */

static size_t steps_in(const Series *stretch, double step)
{
    return (size_t)(series_span(stretch) / step + 0.5) + 1;
}

/* Each step takes the nearest reading: one interpolated between two would lose part of the swing.
   False if memory is short. */
static bool add_stretch(LogSpectrum *spectrum, const Series *stretch, size_t size, double step)
{
    const size_t steps = steps_in(stretch, step);
    Welch *welch = welch_new(size, steps, step);
    if (!welch)
        return false;
    for (size_t k = 0, i = 0; k < steps; k++) {
        const double time = stretch->samples->x + (double)k * step;
        while (i + 1 < stretch->count && series_hold(stretch, i).until < time)
            i++;
        welch_add(welch, stretch->samples[i].y);
    }
    const double *density = welch_finish(welch);
    for (size_t k = 0; k < welch_bins(size); k++)
        spectrum->density[k] += (double)steps * density[k];
    welch_free(welch);
    return true;
}

bool spectrum_measure(LogSpectrum *spectrum, const Series *series, double segment)
{
    *spectrum = (LogSpectrum){0};
    /* A brief burst of fast readings must not set the step for a long log. */
    const double step =
        greater(series->interval, series_duration(series) / (8 * (double)series->count));
    size_t longest = 0, all = 0, used = 0;
    for (Series stretch = {0}; series_next_stretch(series, &stretch);) {
        longest = max_size(longest, steps_in(&stretch, step));
        all += steps_in(&stretch, step);
    }
    if (longest < MIN_SEGMENT)
        return true;
    const double size = clamp(round(segment / step), MIN_SEGMENT, (double)longest);
    const size_t bins = welch_bins((size_t)size);
    spectrum->density = calloc(bins, sizeof *spectrum->density);
    if (!spectrum->density)
        return false;
    for (Series stretch = {0}; series_next_stretch(series, &stretch);) {
        if ((double)steps_in(&stretch, step) < greater(MIN_STRETCH * size, MIN_SEGMENT))
            continue;
        if (!add_stretch(spectrum, &stretch, (size_t)size, step))
            return false;
        used += steps_in(&stretch, step);
    }
    for (size_t k = 0; k < bins; k++)
        spectrum->density[k] /= (double)used;
    if ((double)used >= MIN_USED * (double)all)
        spectrum->frequencies = (UniformAxis){.step = 1 / (size * step), .count = bins};
    return true;
}

double spectrum_band_rms(const LogSpectrum *spectrum, double low, double high)
{
    const double width = spectrum->frequencies.step;
    if (spectrum->frequencies.count == 0 || (low > 0 && low < 2 * width))
        return NAN;
    double variance = 0;
    for (size_t k = 0; k < spectrum->frequencies.count; k++) {
        const double centre = uniform_at(spectrum->frequencies, k);
        const double overlap = lesser(centre + width / 2, high) - greater(centre - width / 2, low);
        variance += spectrum->density[k] * greater(overlap, 0);
    }
    return sqrt(variance);
}
