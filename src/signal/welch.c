#include "signal/welch.h"

#include "signal/fft.h"

struct Welch {
    size_t size, window_length, filled, segments;
    double interval;
    double offset; /* the first sample, taken from all so that little cancels later */
    double total;  /* of the samples less the offset, over all segments */
    double *window, *samples, *power;
    double complex *amplitude; /* summed over segments, to remove the mean at the end */
    double *input;
    double complex *output;
    fftw_plan plan;
};

Welch *welch_new(size_t size, size_t expected, double interval)
{
    Welch *welch = malloc(sizeof *welch);
    if (!welch)
        return NULL;
    const size_t length = min_size(size, expected), bins = welch_bins(size);
    *welch = (Welch){
        .size = size,
        .window_length = length,
        .interval = interval,
        .window = malloc(length * sizeof(double)),
        .samples = malloc(length * sizeof(double)),
        .power = calloc(bins, sizeof(double)),
        .amplitude = calloc(bins, sizeof(double complex)),
        .input = fftw_alloc_real(size),
        .output = fftw_alloc_complex(bins),
    };
    if (welch->window && welch->samples && welch->power && welch->amplitude && welch->input &&
        welch->output)
        welch->plan = fft_plan_forward(size, welch->input, welch->output);
    if (!welch->plan) {
        welch_free(welch);
        return NULL;
    }
    memset(welch->input, 0, size * sizeof(double));
    for (size_t i = 0; i < length; i++)
        welch->window[i] = square(sin(PI * (double)i / (double)length));
    return welch;
}

void welch_free(Welch *welch)
{
    if (!welch)
        return;
    fft_plan_free(welch->plan);
    free(welch->window);
    free(welch->samples);
    free(welch->power);
    free(welch->amplitude);
    fftw_free(welch->input);
    fftw_free(welch->output);
    free(welch);
}

static double squared_magnitude(double complex z)
{
    return square(creal(z)) + square(cimag(z));
}

VECTORISED static void add_segment(Welch *welch)
{
    double total = welch->total;
    for (size_t i = 0; i < welch->window_length; i++) {
        welch->input[i] = welch->window[i] * welch->samples[i];
        total += welch->samples[i];
    }
    welch->total = total;
    fftw_execute(welch->plan);
    for (size_t k = 0; k < welch_bins(welch->size); k++) {
        welch->power[k] += squared_magnitude(welch->output[k]);
        welch->amplitude[k] += welch->output[k];
    }
    welch->segments++;
    welch->filled = welch->window_length / 2;
    memmove(welch->samples, welch->samples + welch->window_length - welch->filled,
            welch->filled * sizeof(double));
}

void welch_add(Welch *welch, double sample)
{
    if (isnan(sample)) {
        welch->filled = 0;
        return;
    }
    if (welch->segments == 0 && welch->filled == 0)
        welch->offset = sample;
    welch->samples[welch->filled++] = sample - welch->offset;
    if (welch->filled == welch->window_length)
        add_segment(welch);
}

const double *welch_finish(Welch *welch)
{
    const double segments = (double)welch->segments;
    const double mean = welch->total / (segments * (double)welch->window_length);
    double window_energy = 0;
    for (size_t i = 0; i < welch->window_length; i++) {
        window_energy += square(welch->window[i]);
        welch->input[i] = mean * welch->window[i];
    }
    fftw_execute(welch->plan);

    /* With B the transform of the windowed mean, the mean of |X - B|^2 over segments is that of
       |X|^2, less 2 Re(conj(B) X), plus |B|^2. */
    for (size_t k = 0; k < welch_bins(welch->size); k++) {
        const double complex bias = welch->output[k];
        const double power =
            (welch->power[k] - 2 * creal(conj(bias) * welch->amplitude[k])) / segments +
            squared_magnitude(bias);
        const double sides = k == 0 || 2 * k == welch->size ? 1 : 2;
        welch->power[k] = greater(power, 0) * sides * welch->interval / window_energy;
    }
    return welch->power;
}

double welch_band_variance(const Welch *welch, double low, double high)
{
    const double width = 1 / ((double)welch->size * welch->interval);
    double variance = 0;
    for (size_t k = (size_t)greater(low / width, 0); k < welch_bins(welch->size); k++) {
        const double centre = (double)k * width;
        if (centre - width / 2 >= high)
            break;
        const double overlap = lesser(centre + width / 2, high) - greater(centre - width / 2, low);
        const double angle = PI * (double)k / (double)welch->size;
        const double response = k == 0 ? 1 : sin(angle) / angle;
        variance += welch->power[k] * greater(overlap, 0) / square(response);
    }
    return variance;
}
