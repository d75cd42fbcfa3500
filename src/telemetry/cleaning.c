#include "telemetry/cleaning.h"

#include "telemetry/sensor_faults.h"
#include "telemetry/timestamp_repair.h"
#include "telemetry/turns.h"

#include <string.h>

/* A mean outside these hints that the unit is not watts. */
enum { MIN_LIKELY_WATTS = 2, MAX_LIKELY_WATTS = 5000 };

/* A device with this few readings, beside one with this many, is the work of stray rows. */
enum { FEW_READINGS = 2, MANY_READINGS = 100 };

typedef struct {
    Log *log;
    LoggedDevices *devices;
    size_t most_rows; /* of a raw device */
    bool has_many_gaps, may_take_turns;
    TimestampFaults clock;
    SensorFaults sensor;
} LogCleaner;

static bool set_times(LogCleaner *cleaner, Series *series, Error *error)
{
    const Log *log = cleaner->log;
    if (log->summary->has_times && log->overrides->interval == 0) {
        const bool is_coarse = log->added.are_shared || has_whole_times(series);
        if (!timestamps_repair(series, &cleaner->clock, error))
            return false;
        if (is_coarse)
            timestamps_spread(series);
        return true;
    }
    const double start = series->count > 0 ? series->samples->x : 0;
    const double step = log->overrides->interval > 0 ? log->overrides->interval : 1;
    for (size_t i = 0; i < series->count; i++)
        series->samples[i].x = start + (double)i * step;
    return true;
}

static bool clean_series(LogCleaner *cleaner, Series *series, Error *error)
{
    if (!set_times(cleaner, series, error))
        return false;
    sensor_faults_drop(series, &cleaner->sensor);
    const size_t conflicts = series_keep_readings(series, &cleaner->log->summary->missing);
    if (conflicts > 1 && conflicts > series->count / 2)
        return REFUSE(
            error, "it has several readings at each time; name the columns that tell its devices "
                   "apart with --device, or give --devices or --interval");
    series_measure(series, cleaner->log->overrides->gap);
    return true;
}

static void note_timing(LogCleaner *cleaner, const Series *series)
{
    LogSummary *summary = cleaner->log->summary;
    size_t gaps = 0;
    for (size_t i = 1; i < series->count; i++)
        if (series_step(series, i) > series->gap) {
            gaps++;
            summary->longest_gap = greater(summary->longest_gap, series_step(series, i));
        }
    cleaner->has_many_gaps |= gaps > FEW_READINGS && 20 * gaps > series->count;
    summary->gaps = max_size(summary->gaps, gaps);
    summary->interval = greater(summary->interval, series->interval);
    summary->span = greater(summary->span, series_span(series));
    summary->devices++;
}

/* Moves the series into a new device, if it has readings enough. */
static bool add_device(LogCleaner *cleaner, const char *index, Series *series, Error *error)
{
    const Log *log = cleaner->log;
    const bool is_stray = series->count <= FEW_READINGS && cleaner->most_rows >= MANY_READINGS;
    if (!clean_series(cleaner, series, error))
        return WITHIN(error, "device %s", index);
    if (series->count == 0 || is_stray) {
        warnings_add(log->warnings, "%s%s has %s readings, and is left out",
                     log->summary->prefix.text, index, series->count > 0 ? "only stray" : "no");
        log->summary->may_lack_peaks |= !is_stray;
        return true;
    }
    note_timing(cleaner, series);
    if (!devices_add(cleaner->devices, log->summary, index, error))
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
        length = poll_length(rows, first, turns.poll_gap);
        if (length % turns.count != 0 && first + length < rows->count &&
            (length + poll_length(rows, first + length, turns.poll_gap)) % turns.count == 0)
            length +=
                poll_length(rows, first + length, turns.poll_gap); /* it was held up halfway */
        const bool is_whole = length % turns.count == 0 || isinf(turns.poll_gap);
        summary->missing += !is_whole && turn == 0 ? length : 0;
        for (size_t i = first + turn; is_whole && i < first + length; i += turns.count)
            if (!series_add(series, rows->samples[i].x, rows->samples[i].y))
                return false;
    }
    return true;
}

static bool split_into_devices(LogCleaner *cleaner, LoggedDevice *raw, Error *error)
{
    LogSummary *summary = cleaner->log->summary;
    const char *index = raw->name + strlen(summary->prefix.text);
    const size_t stated = cleaner->log->overrides->turns;
    const bool has_index = summary->device.text[0];
    if (has_index && cleaner->log->raw.count > 2 &&
        word_index(index, WORDS("total", "sum", "all")) >= 0) {
        warnings_add(cleaner->log->warnings, "%s is taken for the sum of the others, and left out",
                     raw->name);
        return true;
    }
    /* An index in words may be the name of a model, which several GPUs share. */
    const bool may_be_several =
        !summary->is_wide && !cleaner->log->added.are_shared && (!has_index || index[0] > '9');
    Turns turns = may_be_several && summary->has_times ? turns_by_timing(&raw->series) : ONE_TURN;
    if (stated && stated != turns.count)
        turns = (Turns){.count = stated, .poll_gap = INFINITY};
    if (!stated && turns.count == 1 && !summary->is_wide && (summary->has_times || !has_index))
        cleaner->may_take_turns |= may_take_turns(&raw->series, has_index);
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

static void add_warnings(const LogCleaner *cleaner)
{
    const LogSummary *summary = cleaner->log->summary;
    Warnings *warnings = cleaner->log->warnings;
    const char *path = summary->path;
    if (cleaner->may_take_turns)
        warnings_add(warnings,
                     "%s: rows that are read as one device go round in a pattern; if several take "
                     "turns, say how many with --devices, or name their column with --device",
                     path);
    if (!summary->has_times)
        warnings_add(warnings,
                     "%s has no timestamps; give the time between samples, as in --interval 1s",
                     path);
    if (summary->has_unknown_zone)
        warnings_add(
            warnings,
            "%s: the name of its time zone is unknown or ambiguous, so it is taken as UTC; "
            "to join it with other logs, give an offset with --jobs",
            path);
    if (cleaner->has_many_gaps)
        warnings_add(warnings,
                     "%s has %zu gaps; if its logger was only slower at times, raise --gap", path,
                     summary->gaps);
    timestamps_warn(&cleaner->clock, path, warnings);
    sensor_faults_warn(&cleaner->sensor, path, warnings);
    if (summary->is_guessed)
        warnings_add(warnings, "%s: nothing says that %s is power; if it is not, use --power", path,
                     summary->power.text);
    const double mean = series_mean(&cleaner->devices->items[cleaner->devices->count - 1].series);
    if (summary->unit_assumed &&
        (summary->is_guessed || mean > MAX_LIKELY_WATTS || mean < MIN_LIKELY_WATTS))
        warnings_add(warnings,
                     "%s: %s has no unit, and is taken as watts, which makes %s; see --unit", path,
                     summary->power.text, format_value(mean, "W").text);
}

bool clean_log(Log *log, LoggedDevices *devices, Error *error)
{
    LogCleaner cleaner = {.log = log, .devices = devices};
    if (log->added.are_shared && !log->summary->device.text[0] && !log->overrides->turns &&
        2 * log->summary->rows > 3 * log->added.count)
        return REFUSE(error, "several rows follow each time, with no index; say how many devices "
                             "take turns with --devices, which may be 1");
    if (!devices_number_namesakes(&log->raw, log->warnings))
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < log->raw.count; i++)
        cleaner.most_rows = max_size(cleaner.most_rows, log->raw.items[i].series.count);
    for (size_t i = 0; i < log->raw.count; i++)
        if (!split_into_devices(&cleaner, &log->raw.items[i], error))
            return false;
    if (log->summary->devices == 0)
        return REFUSE(error, "every reading of %s is missing", log->summary->power.text);
    log->summary->has_times |= log->overrides->interval > 0;
    log->summary->may_lack_peaks |= cleaner.sensor.may_be_real;
    add_warnings(&cleaner);
    return true;
}
