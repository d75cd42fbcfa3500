#include "telemetry/tidy.h"

#include "telemetry/turns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
        rises += series->samples[i].x > series->samples[i - 1].x;
        falls += series->samples[i].x < series->samples[i - 1].x;
    }
    return rises > 0 && falls > 0;
}

/* Sensors now and then give a reading such as 65535. An idle GPU's real bursts must stay. */
static void drop_wild_readings(Series *series, LogFacts *facts)
{
    enum { ENOUGH = 2048, BUSY_GPU_WATTS = 500 };
    double sample[ENOUGH];
    size_t count = 0;
    for (size_t i = 0; i < series->count; i += series->count / ENOUGH + 1)
        if (!isnan(series->samples[i].y))
            sample[count++] = series->samples[i].y;
    const double bound = 4 * fmax(quantile(sample, count, 0.99), BUSY_GPU_WATTS);
    for (Knot *at = series->samples + 1; at + 1 < series->samples + series->count; at++)
        if (at->y > bound && !(at[-1].y > bound) && !(at[1].y > bound)) {
            facts->wildest = greater(facts->wildest, at->y);
            at->y = NAN;
        }
}

static bool settle(Series *series, const Overrides *overrides, LogFacts *facts)
{
    size_t kept = 0;
    const bool is_timed = facts->has_times && overrides->interval == 0;
    facts->is_disordered |= is_timed && is_disordered(series);
    if (is_timed && !series_sort(series))
        return false;
    if (is_timed && has_whole_times(series))
        spread_within_seconds(series);
    if (series->count > 0)
        drop_wild_readings(series, facts);
    const double start = facts->has_times && series->count ? series->samples->x : 0;
    for (size_t i = 0; i < series->count; i++) {
        Knot sample = series->samples[i];
        if (!is_timed)
            sample.x = start + (double)i * (overrides->interval > 0 ? overrides->interval : 1);
        facts->missing += isnan(sample.y) != 0;
        if (!isnan(sample.y) && (kept == 0 || sample.x > series->samples[kept - 1].x))
            series->samples[kept++] = sample;
    }
    series->count = kept;
    return series_measure(series, overrides->gap);
}

static void note_timing(const Series *series, LogFacts *facts)
{
    size_t gaps = 0;
    for (size_t i = 1; i < series->count; i++) {
        const double step = series->samples[i].x - series->samples[i - 1].x;
        gaps += step > series->gap;
        facts->longest_gap = greater(facts->longest_gap, step > series->gap ? step : 0);
    }
    facts->gaps = max_size(facts->gaps, gaps);
    facts->interval = facts->devices++ ? fmax(facts->interval, series->interval) : series->interval;
    facts->span = greater(facts->span, series->samples[series->count - 1].x - series->samples->x);
}

typedef struct {
    const Tidying *tidying;
    Devices *devices;
    LogFacts *facts;
    Warnings *warnings;
    Error *error;
} Tidier;

/* Takes over the series. */
static bool admit(const Tidier *tidier, const char *index, Series series)
{
    const bool ok = settle(&series, tidier->tidying->overrides, tidier->facts);
    if (!ok || series.count == 0) {
        free(series.samples);
        if (ok)
            warnings_add(tidier->warnings, "%s:%s has no readings", tidier->tidying->label, index);
        return ok || OUT_OF_MEMORY(tidier->error);
    }
    note_timing(&series, tidier->facts);
    return devices_add(tidier->devices, tidier->tidying->label, index, series, tidier->error);
}

/* A poll that has lost a row cannot say whose, so it is left out. */
static bool admit_turn(const Tidier *tidier, const Series *rows, size_t turn, size_t turns,
                       double pause, const char *index)
{
    Series series = {0};
    for (size_t first = 0, length; first < rows->count; first += length) {
        length = poll_length(rows, first, pause);
        if (length % turns != 0 && first + length < rows->count &&
            (length + poll_length(rows, first + length, pause)) % turns == 0)
            length += poll_length(rows, first + length, pause); /* it was held up halfway */
        const bool is_whole = length % turns == 0 || isinf(pause);
        tidier->facts->missing += !is_whole && turn == 0 ? length : 0;
        for (size_t i = first + turn; is_whole && i < first + length; i += turns)
            if (!series_add(&series, rows->samples[i].x, rows->samples[i].y)) {
                free(series.samples);
                return OUT_OF_MEMORY(tidier->error);
            }
    }
    char name[320];
    snprintf(name, sizeof name, "%s%s%zu", index, *index ? ":" : "", turn);
    return admit(tidier, name, series);
}

static bool admit_source(const Tidier *tidier, Device *source)
{
    const Tidying *tidying = tidier->tidying;
    Series *series = &source->series;
    const char *index = source->name + strlen(tidying->label) + 1;
    const size_t stated = tidying->overrides->turns;
    const bool has_index = tidier->facts->device.text[0];
    const bool may_tell = tidying->may_take_turns && (!has_index || index[0] > '9');
    const Turns seen =
        may_tell && tidier->facts->has_times ? turns_by_timing(series) : (Turns){1, INFINITY};
    const size_t turns = stated ? stated : seen.count;
    if (may_tell && !has_index && !stated && turns == 1 && turns_by_values(series) > 1)
        warnings_add(tidier->warnings,
                     "%s is read as one device, but its rows go round in a pattern; if several "
                     "take turns, say how many with --devices",
                     tidier->facts->path);
    if (turns == 1) {
        const Series whole = *series;
        *series = (Series){0};
        return admit(tidier, index, whole);
    }
    tidier->facts->turns = turns;
    for (size_t turn = 0; turn < turns; turn++)
        if (!admit_turn(tidier, series, turn, turns, turns == seen.count ? seen.pause : INFINITY,
                        has_index ? index : ""))
            return false;
    return true;
}

bool tidy_log(Devices *read, const Tidying *tidying, Devices *devices, LogFacts *facts,
              Warnings *warnings, Error *error)
{
    const Tidier tidier = {tidying, devices, facts, warnings, error};
    for (size_t i = 0; i < read->count; i++)
        if (!admit_source(&tidier, &read->items[i]))
            return false;
    if (facts->devices == 0)
        return REFUSE(error, "every reading of %s is missing", facts->power.text);
    facts->has_times |= tidying->overrides->interval > 0;
    if (!facts->has_times)
        warnings_add(warnings,
                     "%s has no timestamps; give the time between samples, as in "
                     "--interval 1s",
                     facts->path);
    if (facts->is_disordered)
        warnings_add(warnings,
                     "%s: its times go back as well as forward, so the rows are sorted; was the "
                     "clock reset?",
                     facts->path);
    if (facts->wildest > 0)
        warnings_add(warnings, "%s: lone readings of up to %s are taken for faults, and left out",
                     facts->path, format_value(facts->wildest, "W").text);
    const double mean = series_mean(&devices->items[devices->count - 1].series);
    if (tidying->unit_assumed && (mean > 5e3 || mean < 2))
        warnings_add(warnings,
                     "%s: %s has no unit, and is taken as watts, which makes %s; see --unit",
                     facts->path, facts->power.text, format_value(mean, "W").text);
    return true;
}
