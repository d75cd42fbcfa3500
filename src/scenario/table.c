/* Every key, declared once. */
#include "scenario/idle.h"
#include "scenario/keys.h"

#include <math.h>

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
#define POWER .measure = {WATTS, IN_PERCENT}
#define OR_NONE .may_be_none = true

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
    {ROW(fleet.cutoff, KEY_NUMBER, "0.5"), RATIO, BETWEEN(0, 1), OR_NONE,
     .models = FLEET_MODELS, .idle = file_lists_jobs,
     .help = "No rate is further than this share from the mean. The dde model needs one."},
    {ROW(fleet.sampling, KEY_CHOICE, "quantile"), CHOICES("quantile", "random"),
     .models = SIMULATIONS, .idle = file_lists_jobs,
     .help = "Whether job i takes the rate at quantile (i + 1/2)/N, or one drawn by the seed."},
    {ROW(fleet.jitter, KEY_NUMBER, "0"), RATIO, FROM_TO(0, 1),
     .models = FLEET_MODELS, .idle = file_has_jitter,
     .help = "The standard deviation of the log-normal factor on each iteration's length."},
    {ROW(fleet.file, KEY_FILE, "none"), OR_NONE, .models = FLEET_MODELS,
     .help = "A CSV file with one job a row: period, and optionally name, count, duty, "
             "compute_power, comm_power, jitter, phase, priority and domain."},

    {ROW(throttle.law, KEY_CHOICE, "linear"), CHOICES("linear", "cap", "dimmer"),
     .fallback_rule = "cap if any cap is set", .models = FLEET_MODELS,
     .help = "Whether slowdown follows power about its mean, both ways; follows it only above a "
             "cap; or moves in steps at each poll, lowest priority first."},
    {ROW(throttle.gain, KEY_NUMBER, "0.5"), .measure = {UNITLESS, IN_CRITICAL_GAINS}, FROM_TO(0, 1e6),
     .models = FLEET_MODELS, .idle = gain_is_not_used,
     .help = "The gain K: slowdown for each unit of excess power over the fleet's swing. "
             "Kc is the critical gain of the point, as the onset model finds it."},
    {ROW(throttle.delay, KEY_NUMBER, "0.75 T"), TIME, FROM_TO(0, INFINITY), .models = FLEET_MODELS,
     .help = "The dead time from drawing power to throttling it."},
    {ROW(throttle.cap, KEY_NUMBER, "none"), POWER, ABOVE_TO(0, INFINITY),
     OR_NONE, .models = FLEET_MODELS,
     .help = "The fleet's power cap; a percentage is of its power with every job computing. "
             "With a cap, state throttle.delay and throttle.power_exponent too."},
    {ROW(throttle.band, KEY_NUMBER, "none"), POWER, ABOVE_TO(0, INFINITY),
     OR_NONE, .models = FLEET_MODELS, .idle = law_is_not_cap,
     .help = "In place of the gain: the power over the cap at which slowdown is greatest."},
    {ROW(throttle.max_slowdown, KEY_NUMBER, "0.9"), RATIO, FROM_TO(0, 0.999),
     .models = FLEET_MODELS,
     .help = "The greatest share of its speed that a computing job can lose."},
    {ROW(throttle.power_exponent, KEY_NUMBER, "0"), FROM_TO(0, 20), .models = FLEET_MODELS,
     .help = "A job computing at speed s draws s to this power of its swing. At 0, throttling "
             "slows jobs but does not lower their power."},
    {ROW(throttle.coverage, KEY_NUMBER, "1"), RATIO, ABOVE_TO(0, 1), .models = FLEET_MODELS,
     .idle = power_ignores_speed,
     .help = "The share of a job's GPUs that are capped. The whole job slows, but only these "
             "draw less."},

    {ROW(sensor.lags, KEY_LIST, "[]"), TIME, FROM_TO(0, 1e9), .models = FLEET_MODELS,
     .help = "The time constants of first-order lags between the power and its meter."},
    {ROW(sensor.window, KEY_NUMBER, "0"), TIME, FROM_TO(0, 1e9), .models = FLEET_MODELS,
     .fallback_rule = "7 s for the dimmer law",
     .help = "The time over which the meter averages."},
    {ROW(sensor.poll, KEY_NUMBER, "0"), TIME, FROM_TO(0, 1e9), .models = FLEET_MODELS,
     .fallback_rule = "3 s for the dimmer law",
     .help = "How often the throttle reads the meter; 0 for always."},

    {ROW(dimmer.trigger, KEY_NUMBER, "97%"), RATIO, ABOVE_TO(0, 1),
     .models = DDE, .idle = law_is_not_dimmer,
     .help = "Above this share of the cap, each poll slows the lowest priority that can still slow."},
    {ROW(dimmer.release, KEY_NUMBER, "95%"), RATIO, ABOVE_TO(0, 1),
     .models = DDE, .idle = law_is_not_dimmer,
     .help = "Below this share of the cap, each poll speeds up the highest priority that is slowed."},
    {ROW(dimmer.step, KEY_NUMBER, "1%"), RATIO, FROM_TO(1e-4, 1),
     .models = DDE, .idle = law_is_not_dimmer,
     .help = "The change of slowdown at one poll."},
    {ROW(dimmer.outage_at, KEY_NUMBER, "none"), TIME, FROM_TO(0, INFINITY), OR_NONE,
     .models = DDE, .idle = law_is_not_dimmer,
     .help = "The time at which the controller is lost."},
    {ROW(dimmer.outage_length, KEY_NUMBER, "60 s"), TIME, ABOVE_TO(0, INFINITY),
     .models = DDE, .idle = no_outage,
     .help = "How long it stays lost."},
    {ROW(dimmer.fallback, KEY_NUMBER, "auto"), RATIO, FROM_TO(0, 0.999), OR_NONE,
     .none_is_auto = true, .models = DDE, .idle = no_outage,
     .help = "The slowdown of every job meanwhile. With auto, the least that keeps to the cap "
             "with every job computing."},

    {ROW(domains, KEY_RECORDS, "[]"), .models = FLEET_MODELS,
     .help = "A tree of power domains, each with its own controller. A row has a name, and "
             "optionally a parent, a count of copies, a cap, and any throttle, sensor or dimmer "
             "key; it inherits the rest. Address them as domains.NAME.cap or "
             "domains.NAME.throttle.delay."},

    {ROW(smoother.floor, KEY_NUMBER, "0"), RATIO, FROM_TO(0, 1), .models = FLEET_MODELS,
     .help = "Gap filling: dummy work keeps each job at or above this share of its compute power."},
    {ROW(smoother.overhead, KEY_NUMBER, "0"), RATIO, FROM_TO(0, 1), .models = FLEET_MODELS,
     .help = "The share by which gap filling lengthens computing."},

    {ROW(background.power, KEY_NUMBER, "0"), .measure = {WATTS}, FROM_TO(0, 1e18),
     .models = FLEET_MODELS,
     .help = "A constant load behind the same cap, or in the root domain."},
    {ROW(background.file, KEY_FILE, "none"), OR_NONE, .models = FLEET_MODELS,
     .help = "A table of time and power, with straight lines between its rows, to add to that."},
    {ROW(background.scale, KEY_NUMBER, "1"), RATIO, FROM_TO(0, 1e12),
     .models = FLEET_MODELS, .idle = no_background_file,
     .help = "Multiplies that file's power."},
    {ROW(background.start, KEY_NUMBER, "0"), .measure = {SECONDS}, FROM_TO(0, INFINITY),
     .models = FLEET_MODELS, .idle = no_background_file,
     .help = "How long after that file's first row the run starts."},

    {ROW(limits.swing, KEY_NUMBER, "none"), POWER, ABOVE_TO(0, INFINITY), OR_NONE, .models = DDE,
     .help = "The most that power may vary, peak to peak, within limits.window."},
    {ROW(limits.window, KEY_NUMBER, "none"), TIME, ABOVE_TO(0, INFINITY), OR_NONE, .models = DDE,
     .fallback_rule = "5 s if limits.swing is set",
     .help = "The rolling window in which the swing is measured."},
    {ROW(limits.ramp, KEY_NUMBER, "none"), .measure = {WATTS_A_SECOND}, ABOVE_TO(0, INFINITY),
     OR_NONE, .models = DDE,
     .help = "The fastest that power may rise or fall, over limits.ramp_time."},
    {ROW(limits.ramp_time, KEY_NUMBER, "none"), TIME, ABOVE_TO(0, INFINITY), OR_NONE,
     .fallback_rule = "1 s if limits.ramp is set", .models = DDE,
     .help = "The time over which the ramp is measured."},
    {ROW(limits.band_rms, KEY_NUMBER, "none"), POWER, ABOVE_TO(0, INFINITY), OR_NONE, .models = DDE,
     .help = "The greatest RMS of power within limits.band."},
    {ROW(limits.band, KEY_LIST, "[]"), .measure = {HERTZ}, FROM_TO(0, 1e9), .models = DDE,
     .help = "Two frequencies, between which the RMS is measured. record.power_interval and "
             "record.segment must resolve them."},

    {ROW(start.phases, KEY_CHOICE, "random"), CHOICES("random", "even", "aligned", "file"),
     .fallback_rule = "file if fleet.file has a phase column", .models = SIMULATIONS,
     .help = "Where in their iterations the jobs start."},
    {ROW(start.clusters, KEY_INTEGER, "1"), FROM_TO(1, 1000),
     .models = SIMULATIONS, .idle = start_is_not_aligned,
     .help = "The number of evenly spaced clusters in an aligned start."},
    {ROW(start.fraction, KEY_NUMBER, "1"), RATIO, FROM_TO(0, 1),
     .models = SIMULATIONS, .idle = start_is_not_aligned,
     .help = "The share of jobs in those clusters; the rest start at random."},

    {ROW(kick.at, KEY_NUMBER, "none"), TIME, FROM_TO(0, INFINITY), OR_NONE,
     .models = SIMULATIONS,
     .help = "The time at which some jobs restart their iterations together, as after a fault."},
    {ROW(kick.fraction, KEY_NUMBER, "1"), RATIO, FROM_TO(0, 1), .models = DDE, .idle = no_kick,
     .help = "The share of jobs, drawn by the seed, that the kick restarts."},

    {ROW(scatter.detune, KEY_NUMBER, "0"), RATIO, FROM_TO(0, 0.9), .models = FLEET_MODELS,
     .help = "Pads communication to slow each job by a share that rises from 0 for the fastest to "
             "this for the slowest. It costs half this share of the throughput."},
    {ROW(scatter.timetable, KEY_NUMBER, "none"), RATIO, FROM_TO(0, 10), OR_NONE,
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
    {ROW(record.job_power, KEY_FLAG, "false"), .chooses_variables = true, .models = DDE,
     .help = "Whether to store each job's power at the middle of each record.power_interval."},

    {ROW(direction, KEY_CHOICE, "up"), CHOICES("up", "down"), .hidden = true},
};
// clang-format on

const size_t key_count = COUNT_OF(keys);
_Static_assert(COUNT_OF(keys) <= MAX_KEYS, "raise MAX_KEYS");
