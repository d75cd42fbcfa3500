#include "dde/kernel/coverage.h"

#include "control/throttle.h"
#include "dde/grid/delay_line.h"
#include "dde/grid/grid.h"
#include "dde/grid/step_size.h"
#include "dde/kernel/layout.h"
#include "dde/measure/output_variables.h"
#include "dde/method_choice.h"
#include "model/unknown_keys.h"

#include <pthread.h>

/* A launch takes at least one window, which must therefore be short. */
#define MAX_WINDOW_WORK 2e7

/* The kernel gives the CPU's results for any value of these, once the checks below have passed. */
// clang-format off
static const char *const known_keys[] = {
    "models", "domains",
    "fleet.jobs", "fleet.period", "fleet.duty", "fleet.compute_power", "fleet.comm_power",
    "fleet.spread", "fleet.cutoff", "fleet.distribution", "fleet.sampling", "fleet.jitter",
    "fleet.file", "waveform.shares", "waveform.levels", "waveform.susceptibility",
    "throttle.law", "throttle.gain", "throttle.delay", "throttle.cap", "throttle.band",
    "throttle.max_slowdown", "throttle.power_exponent", "throttle.coverage",
    "sensor.lags", "sensor.window", "sensor.poll",
    "smoother.floor", "smoother.overhead", "background.power", "scatter.detune",
    "limits.swing", "limits.window", "limits.ramp", "limits.ramp_time", "limits.band_rms",
    "limits.band", "start.phases", "start.clusters", "start.fraction",
    "run.duration", "run.transient", "run.seed", "run.method", "run.step",
    "record.harmonics", "record.interval", "record.power_interval", "record.spectrum",
    "record.segment", "record.series", "record.phases", NULL,
};
// clang-format on

enum {
    KNOWN_COLUMNS =
        HAS_DUTY | HAS_COMPUTE_POWER | HAS_COMM_POWER | HAS_JITTER | HAS_PHASE | HAS_WAVEFORM
};

static UnknownKeys unknown_keys;

static void list_unknown_keys(void)
{
    unknown_keys_list(&unknown_keys, MODEL_DDE, known_keys);
}

size_t kernel_window_steps(double lag, size_t clocks)
{
    const size_t fitting = WINDOW_CELLS / clocks - 1;
    return (size_t)lesser(lag, (double)fitting);
}

double kernel_window_work(const Point *point, double step)
{
    const Settings *settings = &point->settings;
    const double lag = whole_lag(point_loop_times(point).shortest_delay, step);
    const double steps = (double)kernel_window_steps(lag, point_clocks(point)),
                 seconds = steps * step;
    const double jobs = (double)settings->fleet.jobs,
                 harmonics = (double)settings->record.harmonics;
    const double events = point_total_rate(point) * point_mean_stages(point) * seconds;
    /* One work-item has all the events of a job, and all the steps of a sensor's filter. */
    const double serial = seconds / point_shortest_period(point) * point_mean_stages(point) +
                          steps * point_loop_times(point).any_filter;
    const double samples = seconds / lesser(settings->record.interval, settings->fleet.period);
    return jobs + 10 * (events + WORK_ITEMS * (4 + serial)) +
           samples * (jobs + 10 * WORK_ITEMS) * (4 + harmonics) +
           10 * seconds / settings->record.power_interval;
}

/* About what pack.c lays out, leaving out the history that a continuation keeps. */
static double point_bytes(const Point *point, double step)
{
    const Settings *settings = &point->settings;
    const double jobs = (double)settings->fleet.jobs,
                 harmonics = (double)settings->record.harmonics;
    const double stages = point->job_table ? jobs * point_mean_stages(point) : MAX_STAGES;
    const double rows = settings->record.series ? time_axis.length(settings) : 0;
    const double doubles = point_loop_times(point).longest_buffer / step + rows * harmonics +
                           power_bins(settings) * (1 + settings->record.series);
    return 108 * jobs + sizeof(KernelStage) * stages + sizeof(double) * doubles;
}

static const char *lack_in_method(const Point *point, const Settings *settings)
{
    const MethodChoice choice = choose_method(point);
    if (choice.method != &grid_method)
        return settings->run.method == METHOD_AUTO ? "run.method is auto, which chose exact"
                                                   : "run.method is not grid";
    if (whole_lag(settings->throttle.delay, choice.step) == 0)
        return "throttle.delay is under one step";
    if (point_bytes(point, choice.step) > MAX_KERNEL_POINT_BYTES ||
        kernel_window_work(point, choice.step) > MAX_WINDOW_WORK)
        return TOO_LARGE_FOR_KERNEL;
    return NULL;
}

static Phrase lack(const Point *point)
{
    if (point->site->count > 1)
        return (Phrase){"the kernel covers only one domain"};
    const Settings settings = controller_settings(point, 0);
    if (settings.throttle.law != LAW_LINEAR && settings.throttle.law != LAW_CAP)
        return phrase_format("the kernel does not cover the %s law",
                             KEY(throttle.law)->choices[settings.throttle.law]);
    if (settings.file_columns & ~(unsigned)KNOWN_COLUMNS)
        return (Phrase){"fleet.file has a column that the kernel does not cover"};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_unknown_keys);
    const Key *key = unknown_key_in_use(&unknown_keys, point, &settings);
    if (key)
        return phrase_format("the kernel does not cover %s", key->name);
    const char *text = lack_in_method(point, &settings);
    return text ? phrase_format("%s", text) : (Phrase){""};
}

bool kernel_covers(const Point *point, Phrase *why)
{
    *why = lack(point);
    return !why->text[0];
}
