#include "telemetry/spectrum.h"

#include "signal/welch.h"

/* A stretch under this share of a segment would smear its lines, and is left out. */
#define MIN_STRETCH 0.125
#define MIN_USED 0.5 /* of the readings, for the spectrum to stand for them all */

/* False if memory is short. */
static bool add_stretch(LogSpectrum *spectrum, const Series *stretch, size_t size, double step)
{
    const size_t steps = series_even_steps(stretch, step);
    Welch *welch = welch_new(size, steps, step);
    if (!welch)
        return false;
    for (size_t k = 0, cursor = 0; k < steps; k++)
        welch_add(welch, series_nearest(stretch, (double)k * step, &cursor));
    const double *density = welch_finish(welch);
    for (size_t k = 0; k < welch_bins(size); k++)
        spectrum->density[k] += (double)steps * density[k];
    welch_free(welch);
    return true;
}

bool spectrum_measure(LogSpectrum *spectrum, const Series *series, double segment)
{
    *spectrum = (LogSpectrum){0};
    const double step = series_even_step(series);
    size_t longest = 0, all = 0, used = 0;
    for (Series stretch = {0}; series_next_stretch(series, &stretch);) {
        longest = max_size(longest, series_even_steps(&stretch, step));
        all += series_even_steps(&stretch, step);
    }
    if (longest < MIN_SEGMENT)
        return true;
    const double size = clamp(round(segment / step), MIN_SEGMENT, (double)longest);
    const size_t bins = welch_bins((size_t)size);
    spectrum->density = calloc(bins, sizeof *spectrum->density);
    if (!spectrum->density)
        return false;
    for (Series stretch = {0}; series_next_stretch(series, &stretch);) {
        if ((double)series_even_steps(&stretch, step) < greater(MIN_STRETCH * size, MIN_SEGMENT))
            continue;
        if (!add_stretch(spectrum, &stretch, (size_t)size, step))
            return false;
        used += series_even_steps(&stretch, step);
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
