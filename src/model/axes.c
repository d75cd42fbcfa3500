#include "model/axes.h"

#include "signal/sample_times.h"
#include "text/units.h"

#define MAX_SAMPLES 1e10

static double harmonic_count(const Settings *settings)
{
    return (double)settings->record.harmonics;
}

double count_from_one(const Settings *settings, size_t index)
{
    (void)settings;
    return (double)index + 1;
}

const Axis harmonic_axis = {
    "harmonic",
    "1",
    "harmonic",
    .whole_numbers = true,
    .set_by = (const char *const[]){"record.harmonics", NULL},
    .length = harmonic_count,
    .value = count_from_one,
};

static double row_count(const Settings *settings)
{
    return floor_tolerant(settings->run.duration / settings->record.interval) + 1;
}

static double row_time(const Settings *settings, size_t index)
{
    return series_time(index, settings->record.interval, settings->run.duration);
}

const Axis time_axis = {
    "time",
    "s",
    "time",
    .set_by = (const char *const[]){"run.duration", "record.interval", NULL},
    .length = row_count,
    .value = row_time,
};

bool check_sampling(const Settings *settings, Error *error)
{
    const RunSettings *run = &settings->run;
    if (run->transient >= run->duration)
        return REFUSE(error, "run.transient (%s) leaves nothing of run.duration (%s) to measure",
                      format_value(run->transient, "s").text,
                      format_value(run->duration, "s").text);
    if (row_count(settings) > MAX_SAMPLES)
        return REFUSE(error, "run.duration over record.interval is %.3g samples; the limit is %g",
                      row_count(settings), MAX_SAMPLES);
    return true;
}

bool series_wanted(const Settings *settings)
{
    return settings->record.series;
}
