#include "signal/line_tracker.h"

#include "signal/fft.h"

struct LineTracker {
    size_t size, filled;
    size_t first, last; /* the bins that lie nearest to the ends of the band */
    double *samples, *taper, *input;
    double *scales; /* from each bin to an amplitude */
    double *lines;
    double complex *output;
    fftw_plan plan;
    LineMeasures measures;
};

LineTracker *line_tracker_new(double window, const double *band, double interval, bool is_mean)
{
    LineTracker *tracker = malloc(sizeof *tracker);
    if (!tracker)
        return NULL;
    const size_t size = max_size((size_t)round(window / interval), 4), bins = size / 2 + 1;
    const double width = 1 / ((double)size * interval);
    const size_t last = (size_t)clamp(round(band[1] / width), 1, (double)bins - 1);
    const size_t first = (size_t)clamp(round(band[0] / width), 1, (double)last);
    *tracker = (LineTracker){
        .size = size,
        .first = first,
        .last = last,
        .samples = malloc(size * sizeof(double)),
        .taper = malloc(size * sizeof(double)),
        .input = fftw_alloc_real(size),
        .scales = malloc(bins * sizeof(double)),
        .lines = calloc(bins, sizeof(double)),
        .output = fftw_alloc_complex(bins),
        .measures = {.line = NAN,
                     .line_sum = NAN,
                     .rms = NAN,
                     .count = last - first + 1,
                     .first_frequency = ((double)first - 0.5) * width,
                     .frequency_step = width},
    };
    if (tracker->samples && tracker->taper && tracker->input && tracker->scales && tracker->lines &&
        tracker->output)
        tracker->plan = fft_plan_forward(size, tracker->input, tracker->output);
    if (!tracker->plan) {
        line_tracker_free(tracker);
        return NULL;
    }
    tracker->measures.lines = tracker->lines;
    for (size_t i = 0; i < size; i++)
        tracker->taper[i] = square(sin(PI * (double)i / (double)size));
    for (size_t k = 0; k < bins; k++) {
        const double angle = PI * (double)k / (double)size;
        tracker->scales[k] = 4 / (double)size * (is_mean && k > 0 ? angle / sin(angle) : 1);
    }
    return tracker;
}

void line_tracker_free(LineTracker *tracker)
{
    if (!tracker)
        return;
    fft_plan_free(tracker->plan);
    free(tracker->samples);
    free(tracker->taper);
    free(tracker->scales);
    free(tracker->lines);
    fftw_free(tracker->input);
    fftw_free(tracker->output);
    free(tracker);
}

static double amplitude_in(const LineTracker *tracker, size_t bin)
{
    const double complex value = tracker->output[bin];
    return tracker->scales[bin] * sqrt(square(creal(value)) + square(cimag(value)));
}

/* Each bin of the band is paired with the one below it, and the last with the one above too. */
static void measure_window(LineTracker *tracker)
{
    double mean = 0;
    for (size_t i = 0; i < tracker->size; i++)
        mean += tracker->samples[i];
    mean /= (double)tracker->size;
    for (size_t i = 0; i < tracker->size; i++)
        tracker->input[i] = tracker->taper[i] * (tracker->samples[i] - mean);
    fftw_execute(tracker->plan);

    LineMeasures *measures = &tracker->measures;
    double below = amplitude_in(tracker, tracker->first - 1), sum = 0, squares = 0;
    for (size_t k = tracker->first; k <= tracker->last; k++) {
        const double own = amplitude_in(tracker, k);
        if (k == tracker->last && k < tracker->size / 2)
            below = greater(below, amplitude_in(tracker, k + 1));
        double *line = &tracker->lines[k - tracker->first];
        *line = greater(*line, (below + own) / 1.5);
        measures->line = greater(measures->line, *line);
        sum += own;
        squares += square(own);
        below = own;
    }
    measures->line_sum = fmax(measures->line_sum, sum / 2);
    measures->rms = fmax(measures->rms, sqrt(squares / 3));
}

void line_tracker_add(LineTracker *tracker, double sample)
{
    if (isnan(sample)) {
        tracker->filled = 0;
        return;
    }
    tracker->samples[tracker->filled++] = sample;
    if (tracker->filled < tracker->size)
        return;
    measure_window(tracker);
    tracker->filled -= tracker->size / 4;
    memmove(tracker->samples, tracker->samples + tracker->size / 4,
            tracker->filled * sizeof(double));
}

LineMeasures line_tracker_read(const LineTracker *tracker)
{
    return tracker->measures;
}
