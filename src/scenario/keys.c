#include "scenario/keys.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const char *const model_names[] = {"dde", "averaged", "oa", "onset", NULL};

enum {
    DDE = 1 << MODEL_DDE,
    AVERAGED = 1 << MODEL_AVERAGED,
    OA = 1 << MODEL_OA,
    ONSET = 1 << MODEL_ONSET,
    SIMULATIONS = DDE | AVERAGED,
    FLEET_MODELS = SIMULATIONS | OA | ONSET,
    EVERY_MODEL = (1 << MODEL_COUNT) - 1,
};

static const char *file_lists_jobs(const Settings *s)
{
    return s->fleet.file ? "fleet.file lists the jobs" : NULL;
}

static const char *file_has(const Settings *s, unsigned column)
{
    return s->file_columns & column ? "fleet.file has that column" : NULL;
}

static const char *file_has_duty(const Settings *s)
{
    return file_has(s, HAS_DUTY);
}

static const char *file_has_compute_power(const Settings *s)
{
    return file_has(s, HAS_COMPUTE_POWER);
}

static const char *file_has_comm_power(const Settings *s)
{
    return file_has(s, HAS_COMM_POWER);
}

static const char *file_has_jitter(const Settings *s)
{
    return file_has(s, HAS_JITTER);
}

static const char *law_is_linear(const Settings *s)
{
    return s->throttle.law == LAW_LINEAR ? "throttle.law is linear" : NULL;
}

static const char *band_sets_gain(const Settings *s)
{
    return s->throttle.law == LAW_CAP && isfinite(s->throttle.band) ? "throttle.band sets the gain"
                                                                    : NULL;
}

static const char *start_is_not_aligned(const Settings *s)
{
    return s->start.phases != START_ALIGNED ? "start.phases is not aligned" : NULL;
}

static const char *no_kick(const Settings *s)
{
    return isinf(s->kick.at) ? "kick.at is none" : NULL;
}

static const char *no_timetable(const Settings *s)
{
    return isinf(s->scatter.timetable) ? "scatter.timetable is none" : NULL;
}

static const char *method_has_no_step(const Settings *s)
{
    return s->run.method == METHOD_EXACT ? "run.method exact takes no steps" : NULL;
}

// clang-format off
#define ROW(member, key_type, default_text) \
    .name = #member, .offset = offsetof(Settings, member), .type = (key_type), \
    .fallback = (default_text)
#define CHOICES(...) .choices = (const char *const[]){__VA_ARGS__, NULL}
#define FROM_TO(low, high) .range = {low, high, false, false}
#define ABOVE_TO(low, high) .range = {low, high, true, false}
#define BETWEEN(low, high) .range = {low, high, true, true}
#define RATIO .measure = {UNITLESS, IN_PERCENT}
#define TIME .measure = {SECONDS, IN_PERIODS}

const Key keys[] = {
    {ROW(models, KEY_CHOICE_SET, "dde"), .choices = model_names, .chooses_variables = true,
 .models = EVERY_MODEL,
     .help = "The models to solve at every point."},

    {ROW(fleet.jobs, KEY_INTEGER, "1000"), FROM_TO(1, MAX_JOBS),
     .models = FLEET_MODELS, .idle = file_lists_jobs,
     .help = "The number of jobs, N."},
    {ROW(fleet.period, KEY_NUMBER, "2 s"), .measure = {SECONDS}, FROM_TO(1e-9, 1e9),
     .models = FLEET_MODELS, .idle = file_lists_jobs,
     .help = "The time of one iteration at the mean rate, T."},
    {ROW(fleet.duty, KEY_NUMBER, "0.7"), RATIO, BETWEEN(0, 1),
     .models = FLEET_MODELS, .idle = file_has_duty,
     .help = "The share of an unthrottled iteration spent computing."},
    {ROW(fleet.compute_power, KEY_NUMBER, "100 kW"), .measure = {WATTS}, ABOVE_TO(0, 1e15),
     .models = FLEET_MODELS, .idle = file_has_compute_power,
     .help = "The power of one job while it computes."},
    {ROW(fleet.comm_power, KEY_NUMBER, "30 kW"), .measure = {WATTS}, FROM_TO(0, 1e15),
     .models = FLEET_MODELS, .idle = file_has_comm_power,
     .help = "The power of one job while it communicates."},
    {ROW(fleet.spread, KEY_NUMBER, "0.02"), RATIO, FROM_TO(0, 1),
     .models = FLEET_MODELS, .idle = file_lists_jobs,
     .help = "The scale of the jobs' rates about the mean: the standard deviation (normal), the "
             "half-width at half height (lorentzian), the half-width (uniform), or the distance "
             "of the two peaks from the mean (bimodal)."},
    {ROW(fleet.distribution, KEY_CHOICE, "normal"),
     CHOICES("normal", "lorentzian", "uniform", "bimodal"),
     .models = FLEET_MODELS, .idle = file_lists_jobs,
     .help = "The shape of the distribution of rates."},
    {ROW(fleet.cutoff, KEY_NUMBER, "0.5"), RATIO, BETWEEN(0, 1), .may_be_none = true,
     .models = FLEET_MODELS, .idle = file_lists_jobs,
     .help = "No rate is further than this share from the mean. The dde model needs one."},
    {ROW(fleet.sampling, KEY_CHOICE, "quantile"), CHOICES("quantile", "random"),
     .models = SIMULATIONS, .idle = file_lists_jobs,
     .help = "Whether job i takes the rate at quantile (i + 1/2)/N, or one drawn by the seed."},
    {ROW(fleet.jitter, KEY_NUMBER, "0"), RATIO, FROM_TO(0, 1),
     .models = FLEET_MODELS, .idle = file_has_jitter,
     .help = "The standard deviation of the log-normal factor on each iteration's length."},
    {ROW(fleet.file, KEY_FILE, "none"), .may_be_none = true, .models = FLEET_MODELS,
     .help = "A CSV file with one job a row: period, and optionally name, count, duty, "
             "compute_power, comm_power, jitter and phase."},

    {ROW(throttle.law, KEY_CHOICE, "linear"), CHOICES("linear", "cap"),
     .fallback_rule = "cap if throttle.cap is set", .models = FLEET_MODELS,
     .help = "Whether slowdown follows power about its mean, both ways, or only above a cap."},
    {ROW(throttle.gain, KEY_NUMBER, "0.5"), .measure = {UNITLESS, IN_CRITICAL_GAINS}, FROM_TO(0, 1e6),
     .models = FLEET_MODELS, .idle = band_sets_gain,
     .help = "The gain K: slowdown for each unit of excess power over the fleet's swing. "
             "Kc is the critical gain of the point, as the onset model finds it."},
    {ROW(throttle.delay, KEY_NUMBER, "0.75 T"), TIME, FROM_TO(0, INFINITY), .models = FLEET_MODELS,
     .help = "The dead time from drawing power to throttling it."},
    {ROW(throttle.cap, KEY_NUMBER, "none"), .measure = {WATTS, IN_PERCENT}, ABOVE_TO(0, INFINITY),
     .may_be_none = true, .models = FLEET_MODELS,
     .help = "The fleet's power cap; a percentage is of its power with every job computing. "
             "With a cap, state throttle.delay and throttle.power_exponent too."},
    {ROW(throttle.band, KEY_NUMBER, "none"), .measure = {WATTS, IN_PERCENT}, ABOVE_TO(0, INFINITY),
     .may_be_none = true, .models = FLEET_MODELS, .idle = law_is_linear,
     .help = "In place of the gain: the power over the cap at which slowdown is greatest."},
    {ROW(throttle.max_slowdown, KEY_NUMBER, "0.9"), RATIO, FROM_TO(0, 0.999),
     .models = FLEET_MODELS,
     .help = "The greatest share of its speed that a computing job can lose."},
    {ROW(throttle.power_exponent, KEY_NUMBER, "0"), FROM_TO(0, 20), .models = FLEET_MODELS,
     .help = "A job computing at speed s draws s to this power of its swing. At 0, throttling "
             "slows jobs but does not lower their power."},

    {ROW(sensor.lags, KEY_LIST, "[]"), TIME, FROM_TO(0, 1e9), .models = FLEET_MODELS,
     .help = "The time constants of first-order lags between the power and its meter."},
    {ROW(sensor.window, KEY_NUMBER, "0"), TIME, FROM_TO(0, 1e9), .models = FLEET_MODELS,
     .help = "The time over which the meter averages."},
    {ROW(sensor.poll, KEY_NUMBER, "0"), TIME, FROM_TO(0, 1e9), .models = FLEET_MODELS,
     .help = "How often the throttle reads the meter; 0 for always."},

    {ROW(start.phases, KEY_CHOICE, "random"), CHOICES("random", "even", "aligned", "file"),
     .fallback_rule = "file if fleet.file has a phase column", .models = SIMULATIONS,
     .help = "Where in their iterations the jobs start."},
    {ROW(start.clusters, KEY_INTEGER, "1"), FROM_TO(1, 1000),
     .models = SIMULATIONS, .idle = start_is_not_aligned,
     .help = "The number of evenly spaced clusters in an aligned start."},
    {ROW(start.fraction, KEY_NUMBER, "1"), RATIO, FROM_TO(0, 1),
     .models = SIMULATIONS, .idle = start_is_not_aligned,
     .help = "The share of jobs in those clusters; the rest start at random."},

    {ROW(kick.at, KEY_NUMBER, "none"), TIME, FROM_TO(0, INFINITY), .may_be_none = true,
     .models = SIMULATIONS,
     .help = "The time at which some jobs restart their iterations together, as after a fault."},
    {ROW(kick.fraction, KEY_NUMBER, "1"), RATIO, FROM_TO(0, 1), .models = DDE, .idle = no_kick,
     .help = "The share of jobs, drawn by the seed, that the kick restarts."},

    {ROW(scatter.detune, KEY_NUMBER, "0"), RATIO, FROM_TO(0, 0.9), .models = FLEET_MODELS,
     .help = "Pads communication to slow each job by a share that rises from 0 for the fastest to "
             "this for the slowest. It costs half this share of the throughput."},
    {ROW(scatter.timetable, KEY_NUMBER, "none"), RATIO, FROM_TO(0, 10), .may_be_none = true,
     .models = FLEET_MODELS,
     .help = "Gives every job its own slot in a common period, which is longer than the slowest "
             "job's by this slack. A late job waits for its next slot."},
    {ROW(scatter.clock_error, KEY_NUMBER, "0"), TIME, FROM_TO(0, INFINITY),
     .models = DDE, .idle = no_timetable,
     .help = "The standard deviation of the error with which a job knows its slot."},

    {ROW(averaged.closure, KEY_CHOICE, "delayed"), CHOICES("delayed", "mean", "twisted"),
     .models = AVERAGED | OA,
     .help = "What stands for a job's delayed phase: that phase itself, its present phase less the "
             "mean rate times the delay, or less its own rate times the delay."},
    {ROW(averaged.harmonics, KEY_INTEGER, "8"), FROM_TO(1, MAX_HARMONICS), .models = AVERAGED,
     .help = "The harmonics of the gate that couple the jobs."},

    {ROW(run.duration, KEY_NUMBER, "400 T"), TIME, ABOVE_TO(0, INFINITY), .models = SIMULATIONS,
     .help = "The simulated time."},
    {ROW(run.transient, KEY_NUMBER, "50%"), .measure = {SECONDS, IN_PERIODS | IN_PERCENT},
     FROM_TO(0, INFINITY), .models = SIMULATIONS,
     .help = "The time that statistics leave out; a percentage is of the duration."},
    {ROW(run.seed, KEY_INTEGER, "1"), FROM_TO(0, 0x1p53 - 1), .models = SIMULATIONS,
     .help = "Fixes every random draw. It is the same at every point; sweep it for replicas."},
    {ROW(run.method, KEY_CHOICE, "auto"), CHOICES("auto", "grid", "exact"), .models = DDE,
     .help = "How to integrate: in steps, event by event, or by the cheaper of the two at an "
             "error of 1e-4 cycles after 20 periods."},
    {ROW(run.step, KEY_NUMBER, "T/256"), TIME, ABOVE_TO(0, INFINITY),
     .models = DDE, .idle = method_has_no_step,
     .help = "An upper bound on the step."},

    {ROW(record.harmonics, KEY_INTEGER, "4"), FROM_TO(1, MAX_HARMONICS), .models = FLEET_MODELS,
     .help = "The length of the harmonic axis."},
    {ROW(record.interval, KEY_NUMBER, "1 T"), TIME, ABOVE_TO(0, INFINITY), .models = SIMULATIONS,
     .help = "How often the order parameters are taken."},
    {ROW(record.power_interval, KEY_NUMBER, "T/32"), TIME, ABOVE_TO(0, INFINITY), .models = DDE,
     .help = "Power is averaged over this time for its series and its spectrum."},
    {ROW(record.spectrum, KEY_FLAG, "true"), .chooses_variables = true, .models = DDE,
     .help = "Whether to store the spectrum, which is most of a sweep's file."},
    {ROW(record.segment, KEY_NUMBER, "16 T"), TIME, ABOVE_TO(0, INFINITY), .models = DDE,
     .help = "The length of the spectrum's segments, which sets its resolution."},
    {ROW(record.series, KEY_FLAG, "true"), .fallback_rule = "false in a sweep",
     .chooses_variables = true, .models = SIMULATIONS,
     .help = "Whether to store power, slowdown and order parameters over time."},
    {ROW(record.phases, KEY_FLAG, "false"), .chooses_variables = true, .models = DDE,
     .help = "Whether to store each job's final phase and achieved rate."},

    {ROW(direction, KEY_CHOICE, "up"), CHOICES("up", "down"), .hidden = true},
};
// clang-format on

const size_t key_count = COUNT_OF(keys);
_Static_assert(COUNT_OF(keys) <= MAX_KEYS, "raise MAX_KEYS");

const Key *key_at(size_t offset)
{
    const Key *key = keys;
    while (key->offset != offset)
        key++;
    return key;
}

static const char *last_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

const Key *key_find(const char *name, Error *error)
{
    Suggestion suggestion = {.word = name};
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden && strcasecmp(name, key->name) == 0)
            return key;
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden)
            suggestion_offer(&suggestion, key->name);
    /* The right word in the wrong section, or in none. */
    for (const Key *key = keys; !suggestion.best && key < keys + key_count; key++)
        if (!key->hidden && strcasecmp(last_part(name), last_part(key->name)) == 0)
            suggestion.best = key->name;
    error_set(error, FAULT_INPUT, "unknown key '%.80s'%s", name,
              suggestion_phrase(&suggestion, "'capsync keys' lists them").text);
    return NULL;
}

bool key_is_in(const Key *key, const char *section)
{
    const size_t length = strlen(section);
    return strncasecmp(section, key->name, length) == 0 && key->name[length] == '.';
}

bool key_is_section(const char *name)
{
    for (const Key *key = keys; key < keys + key_count; key++)
        if (key_is_in(key, name))
            return true;
    return false;
}

Label key_flat_name(const Key *key)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%s", key->name);
    for (char *dot = label.text; (dot = strchr(dot, '.'));)
        *dot = '_';
    return label;
}
