#include "telemetry/cleaning.h"

#include "telemetry/turns.h"

#include <string.h>

/* A mean outside these hints that the unit is not watts. */
enum { MIN_LIKELY_WATTS = 2, MAX_LIKELY_WATTS = 5000 };

typedef struct {
    const LogOverrides *overrides;
    Devices *devices;
    LogSummary *summary;
    Warnings *warnings;
} LogCleaner;

/* Rows with one whole second for their time are spread over it. */
static void spread_within_seconds(Series *series)
{
    Knot *samples = series->samples;
    for (size_t first = 0, length; first < series->count; first += length) {
        length = poll_length(series, first, 0);
        const bool is_cut = first == 0 && length < series->count;
        const size_t usual = is_cut ? max_size(length, poll_length(series, length, 0)) : length;
        for (size_t i = 0; i < length; i++)
            samples[first + i].x += (double)(usual - length + i) / (double)usual;
    }
}

/* Newest first is an order too. */
static bool is_disordered(const Series *series)
{
    size_t rises = 0, falls = 0;
    for (size_t i = 1; i < series->count; i++) {
        rises += series_step(series, i) > 0;
        falls += series_step(series, i) < 0;
    }
    return rises > 0 && falls > 0;
}

/* Sensors now and then give a reading such as 65535. An idle GPU's real bursts must stay. */
static void drop_outliers(Series *series, LogSummary *summary)
{
    enum { ENOUGH = 2048, BUSY_GPU_WATTS = 500, MAX_RATIO = 4 };
    double sample[ENOUGH];
    size_t count = 0;
    for (size_t i = 0; i < series->count; i += series->count / ENOUGH + 1)
        if (!isnan(series->samples[i].y))
            sample[count++] = series->samples[i].y;
    const double bound = MAX_RATIO * fmax(quantile(sample, count, 0.99), BUSY_GPU_WATTS);
    for (Knot *at = series->samples + 1; at + 1 < series->samples + series->count; at++)
        if (at->y > bound && !(at[-1].y > bound) && !(at[1].y > bound)) {
            summary->greatest_outlier = greater(summary->greatest_outlier, at->y);
            at->y = NAN;
        }
}

/* False if memory is short. */
static bool clean_series(Series *series, const LogOverrides *overrides, LogSummary *summary)
{
    size_t kept = 0;
    const bool is_timed = summary->has_times && overrides->interval == 0;
    summary->is_disordered |= is_timed && is_disordered(series);
    if (is_timed && !series_sort(series))
        return false;
    if (is_timed && has_whole_times(series))
        spread_within_seconds(series);
    if (series->count > 0)
        drop_outliers(series, summary);
    const double start = summary->has_times && series->count ? series->samples->x : 0;
    for (size_t i = 0; i < series->count; i++) {
        Knot sample = series->samples[i];
        if (!is_timed)
            sample.x = start + (double)i * (overrides->interval > 0 ? overrides->interval : 1);
        summary->missing += isnan(sample.y) != 0;
        if (!isnan(sample.y) && (kept == 0 || sample.x > series->samples[kept - 1].x))
            series->samples[kept++] = sample;
    }
    series->count = kept;
    series_measure(series, overrides->gap);
    return true;
}

static void note_timing(const Series *series, LogSummary *summary)
{
    size_t gaps = 0;
    for (size_t i = 1; i < series->count; i++)
        if (series_step(series, i) > series->gap) {
            gaps++;
            summary->longest_gap = greater(summary->longest_gap, series_step(series, i));
        }
    summary->gaps = max_size(summary->gaps, gaps);
    summary->interval = fmax(summary->devices ? summary->interval : NAN, series->interval);
    summary->span = greater(summary->span, series_span(series));
    summary->devices++;
}

/* Moves the series into a new device, if it has any readings. */
static bool add_device(const LogCleaner *cleaner, const char *index, Series *series, Error *error)
{
    if (!clean_series(series, cleaner->overrides, cleaner->summary))
        return OUT_OF_MEMORY(error);
    if (series->count == 0) {
        warnings_add(cleaner->warnings, "%s%s has no readings", cleaner->summary->prefix.text,
                     index);
        return true;
    }
    note_timing(series, cleaner->summary);
    if (!devices_add(cleaner->devices, cleaner->summary, index, error))
        return false;
    cleaner->devices->items[cleaner->devices->count - 1].series = *series;
    *series = (Series){0};
    return true;
}

/* Copies one device's rows. A poll that has lost a row cannot say whose, so it is left out. False
   if memory is short. */
static bool copy_turn(const Series *rows, Turns turns, size_t turn, Series *series,
                      LogSummary *summary)
{
    for (size_t first = 0, length; first < rows->count; first += length) {
        length = poll_length(rows, first, turns.pause);
        if (length % turns.count != 0 && first + length < rows->count &&
            (length + poll_length(rows, first + length, turns.pause)) % turns.count == 0)
            length += poll_length(rows, first + length, turns.pause); /* it was held up halfway */
        const bool is_whole = length % turns.count == 0 || isinf(turns.pause);
        summary->missing += !is_whole && turn == 0 ? length : 0;
        for (size_t i = first + turn; is_whole && i < first + length; i += turns.count)
            if (!series_add(series, rows->samples[i].x, rows->samples[i].y))
                return false;
    }
    return true;
}

static bool split_into_devices(const LogCleaner *cleaner, Device *raw, Error *error)
{
    LogSummary *summary = cleaner->summary;
    const char *index = raw->name + strlen(summary->prefix.text);
    const size_t stated = cleaner->overrides->turns;
    const bool has_index = summary->device.text[0];
    /* An index in words may be the name of a model, which several GPUs share. */
    const bool may_be_several = !summary->is_wide && (!has_index || index[0] > '9');
    Turns turns = may_be_several && summary->has_times ? turns_by_timing(&raw->series) : ONE_TURN;
    if (stated && stated != turns.count)
        turns = (Turns){.count = stated, .pause = INFINITY};
    if (may_be_several && !has_index && !stated && turns.count == 1 &&
        turns_by_values(&raw->series) > 1)
        warnings_add(cleaner->warnings,
                     "%s is read as one device, but its rows go round in a pattern; if several "
                     "take turns, say how many with --devices",
                     summary->path);
    if (turns.count == 1)
        return add_device(cleaner, index, &raw->series, error);
    summary->turns = turns.count;
    bool ok = true;
    for (size_t turn = 0; ok && turn < turns.count; turn++) {
        const Phrase name =
            has_index ? phrase_format("%s:%zu", index, turn) : phrase_format("%zu", turn);
        Series series = {0};
        if (copy_turn(&raw->series, turns, turn, &series, summary))
            ok = add_device(cleaner, name.text, &series, error);
        else
            ok = OUT_OF_MEMORY(error);
        free(series.samples);
    }
    return ok;
}

bool clean_log(Devices *raw, const LogOverrides *overrides, Devices *devices, LogSummary *summary,
               Warnings *warnings, Error *error)
{
    const LogCleaner cleaner = {
        .overrides = overrides, .devices = devices, .summary = summary, .warnings = warnings};
    for (size_t i = 0; i < raw->count; i++)
        if (!split_into_devices(&cleaner, &raw->items[i], error))
            return false;
    if (summary->devices == 0)
        return REFUSE(error, "every reading of %s is missing", summary->power.text);
    summary->has_times |= overrides->interval > 0;
    if (!summary->has_times)
        warnings_add(warnings,
                     "%s has no timestamps; give the time between samples, as in --interval 1s",
                     summary->path);
    if (summary->is_disordered)
        warnings_add(warnings,
                     "%s: its times go back as well as forward, so the rows are sorted; was the "
                     "clock reset?",
                     summary->path);
    if (summary->greatest_outlier > 0)
        warnings_add(warnings, "%s: lone readings of up to %s are taken for faults, and left out",
                     summary->path, format_value(summary->greatest_outlier, "W").text);
    const double mean = series_mean(&devices->items[devices->count - 1].series);
    if (summary->unit_assumed && (mean > MAX_LIKELY_WATTS || mean < MIN_LIKELY_WATTS))
        warnings_add(warnings,
                     "%s: %s has no unit, and is taken as watts, which makes %s; see --unit",
                     summary->path, summary->power.text, format_value(mean, "W").text);
    return true;
}
