#include "scenario/key_table.h"

const char *const model_names[] = {"dde",   "averaged", "oa",        "onset",  "stagger",
                                   "clock", "mix",      "provision", "locked", NULL};

const char *const rule_measure_names[] = {"swing", "change", "line", "line_sum", "rms", NULL};

#define LAW_NAME(CONSTANT, name) #name,
static const char *const law_names[] = {THROTTLE_LAWS(LAW_NAME) NULL};

enum {
    DDE = 1 << MODEL_DDE,
    AVERAGED = 1 << MODEL_AVERAGED,
    OA = 1 << MODEL_OA,
    ONSET = 1 << MODEL_ONSET,
    STAGGER = 1 << MODEL_STAGGER,
    CLOCK = 1 << MODEL_CLOCK,
    MIX = 1 << MODEL_MIX,
    PROVISION = 1 << MODEL_PROVISION,
    LOCKED = 1 << MODEL_LOCKED,
    SIMULATIONS = DDE | AVERAGED,
    FLEET_MODELS = SIMULATIONS | OA | ONSET | LOCKED,
    RANDOM_MODELS = SIMULATIONS | STAGGER | CLOCK | MIX,
    EVERY_MODEL = (1 << MODEL_COUNT) - 1,
};

// clang-format off
#define ROW(member, key_type, text) \
    .name = #member, .offset = offsetof(Settings, member), .type = (key_type), \
    .default_text = (text)
#define CHOICES(...) .choices = (const char *const[]){__VA_ARGS__, NULL}
#define FROM_TO(low, high) .range = {low, high}
#define ABOVE_TO(low, high) .range = {low, high, .above_low = true}
#define BETWEEN(low, high) .range = {low, high, .above_low = true, .below_high = true}
#define IN(unit) .units = {.dimension = (unit)}
#define RATIO .units = {UNITLESS, IN_PERCENT}
#define TIME .units = {SECONDS, IN_PERIODS}
#define POWER .units = {WATTS, IN_PERCENT}
#define OR_NONE .may_be_none = true
#define OR_AUTO .may_be_none = true, .none_is_auto = true
#define OF_A_WAVEFORM .models = FLEET_MODELS, .unused_if = FILE_GIVES_STAGES
#define OF_A_CLOCK .models = CLOCK | STAGGER, .unused_if = NO_CLOCK_READ
#define OF_STORAGE .models = DDE, .unused_if = NO_STORAGE
#define RULE_ROW(n, member, key_type, text) \
    .name = "limits.rule" #n "." #member, .type = (key_type), .default_text = (text), \
    .offset = offsetof(Settings, limits.rules[(n) - 1].member), .models = DDE
#define RULE(n, of_max, of_measure, of_window, of_band) \
    {RULE_ROW(n, max, KEY_NUMBER, "none"), POWER, ABOVE_TO(0, INFINITY), OR_NONE, .help = (of_max)}, \
    {RULE_ROW(n, measure, KEY_CHOICE, "swing"), .choices = rule_measure_names, \
     .unused_if = NO_RULE, .help = (of_measure)}, \
    {RULE_ROW(n, window, KEY_NUMBER, "5 s"), TIME, ABOVE_TO(0, 1e9), \
     .unused_if = NO_RULE, .help = (of_window)}, \
    {RULE_ROW(n, band, KEY_LIST, "[]"), IN(HERTZ), FROM_TO(0, 1e9), \
     .unused_if = NO_RULE, .help = (of_band)}
#define LATER_RULE(n) \
    RULE(n, "As limits.rule1.max.", "As limits.rule1.measure.", "As limits.rule1.window.", \
         "As limits.rule1.band.")

const Key keys[] = {
    {ROW(models, KEY_CHOICE_SET, "dde"), .choices = model_names,
     .chooses_variables = true, .models = EVERY_MODEL,
     .summary = "what to solve; dde simulates every job",
     .help = "The models to solve at every point."},

    {ROW(fleet.jobs, KEY_INTEGER, "1000"), FROM_TO(1, MAX_JOBS),
     .models = FLEET_MODELS, .unused_if = FILE_LISTS_JOBS,
     .summary = "how many jobs there are",
     .help = "The number of jobs, N."},
    {ROW(fleet.period, KEY_NUMBER, "2 s"), IN(SECONDS), FROM_TO(1e-9, 1e9),
     .models = FLEET_MODELS, .unused_if = FILE_LISTS_JOBS,
     .summary = "the time of one iteration, T",
     .help = "The time of one iteration at the mean rate, T."},
    {ROW(fleet.duty, KEY_NUMBER, "0.7"), RATIO, BETWEEN(0, 1),
     .models = FLEET_MODELS, .file_column = HAS_DUTY, .unused_if = KEYS_GIVE_STAGES,
     .help = "The share of an unthrottled iteration spent computing."},
    {ROW(fleet.compute_power, KEY_NUMBER, "100 kW"), IN(WATTS), ABOVE_TO(0, 1e15),
     .models = FLEET_MODELS, .file_column = HAS_COMPUTE_POWER,
     .help = "The power of one job while it computes."},
    {ROW(fleet.comm_power, KEY_NUMBER, "30 kW"), IN(WATTS), FROM_TO(0, 1e15),
     .models = FLEET_MODELS, .file_column = HAS_COMM_POWER,
     .help = "The power of one job while it communicates."},
    {ROW(fleet.idle_power, KEY_NUMBER, "0"), IN(WATTS), FROM_TO(0, 1e15),
     .models = DDE, .file_column = HAS_IDLE_POWER, .unused_if = NO_START_OR_STOP,
     .help = "The power of one job's machines before its start and after its stop."},
    {ROW(fleet.spread, KEY_NUMBER, "0.02"), RATIO, FROM_TO(0, 1),
     .models = FLEET_MODELS, .unused_if = FILE_LISTS_JOBS,
     .summary = "how much the jobs' rates differ",
     .help = "The scale of the jobs' rates about the mean: the standard deviation (normal), "
             "the half-width at half height (lorentzian), the half-width (uniform), or the "
             "distance of the two peaks from the mean (bimodal)."},
    {ROW(fleet.distribution, KEY_CHOICE, "normal"),
     CHOICES("normal", "lorentzian", "uniform", "bimodal"),
     .models = FLEET_MODELS, .unused_if = FILE_LISTS_JOBS,
     .help = "The shape of the distribution of rates."},
    {ROW(fleet.cutoff, KEY_NUMBER, "0.5"), RATIO, BETWEEN(0, 1), OR_NONE,
     .models = FLEET_MODELS, .unused_if = FILE_LISTS_JOBS,
     .help = "No rate is further than this share from the mean. The dde model needs one."},
    {ROW(fleet.sampling, KEY_CHOICE, "quantile"), CHOICES("quantile", "random"),
     .models = SIMULATIONS, .unused_if = FILE_LISTS_JOBS,
     .help = "Whether job i takes the rate at quantile (i + 1/2)/N, or one drawn by the seed."},
    {ROW(fleet.jitter, KEY_NUMBER, "0"), RATIO, FROM_TO(0, 1),
     .models = FLEET_MODELS, .file_column = HAS_JITTER,
     .help = "The standard deviation of the log-normal factor on each iteration's length."},
    {ROW(fleet.file, KEY_FILE, "none"), OR_NONE, .models = FLEET_MODELS,
     .summary = "or a CSV file of your own jobs",
     .help = "A CSV file with one job a row: period, and optionally name, count, duty, "
             "compute_power, comm_power, jitter, phase, priority, domain, shares, levels, "
             "susceptibility, pause_every, pause_length, pause_power, start, stop and idle_power."},

    {ROW(waveform.shares, KEY_LIST, "[]"), RATIO, FROM_TO(1e-9, 1), OF_A_WAVEFORM,
     .sums_to_one = true,
     .help = "The share of an unthrottled iteration that each stage takes; they sum to 1. With "
             "none, a job has two levels."},
    {ROW(waveform.levels, KEY_LIST, "[]"), RATIO, FROM_TO(0, 1), OF_A_WAVEFORM,
     .help = "The power of each stage, from 0 for fleet.comm_power to 1 for fleet.compute_power."},
    {ROW(waveform.susceptibility, KEY_LIST, "[]"), RATIO, FROM_TO(0, 1), OF_A_WAVEFORM,
     .help = "The share of the slowdown that each stage suffers. With none, it is 1 for a level "
             "of a half or more, and otherwise 0."},

    {ROW(pause.every, KEY_NUMBER, "none"), TIME, ABOVE_TO(0, 1e9), OR_NONE,
     .counts_iterations = true, .models = FLEET_MODELS, .file_column = HAS_PAUSE_EVERY,
     .help = "How often a job pauses, as for a checkpoint. A bare number, or one in T, counts the "
             "job's own iterations."},
    {ROW(pause.length, KEY_NUMBER, "none"), TIME, FROM_TO(0, 1e9), OR_NONE,
     .models = DDE, .file_column = HAS_PAUSE_LENGTH, .unused_if = NO_PAUSES,
     .help = "How long a pause lasts. No throttle slows it."},
    {ROW(pause.power, KEY_NUMBER, "auto"), IN(WATTS), FROM_TO(0, 1e15), OR_AUTO,
     .models = DDE, .file_column = HAS_PAUSE_POWER, .unused_if = NO_PAUSES,
     .help = "The power of one job while it pauses. With auto, its power while it communicates."},
    {ROW(pause.together, KEY_FLAG, "false"), .models = DDE, .unused_if = NO_PAUSES,
     .help = "Whether all jobs have just paused at time 0, so that their pauses fall together. "
             "Otherwise each is anywhere in its cycle of pauses."},
    {ROW(pause.enabled, KEY_FLAG, "true"), .models = FLEET_MODELS, .unused_if = NO_PAUSES,
     .help = "With false, no job pauses, whatever fleet.file says. The theories then apply."},

    {ROW(throttle.law, KEY_CHOICE, "linear"), .choices = law_names,
     .default_rule = "cap if any cap is set", .models = FLEET_MODELS,
     .help = "Whether slowdown follows power about its mean, both ways; follows it only above a "
             "cap; moves in steps at each poll, lowest priority first; or follows the excess over "
             "a cap and its integral."},
    {ROW(throttle.gain, KEY_NUMBER, "0.5"), .units = {UNITLESS, IN_CRITICAL_GAINS},
     FROM_TO(0, 1e6), .models = FLEET_MODELS, .unused_if = NO_GAIN,
     .summary = "how hard the throttle answers excess power",
     .help = "The gain K: slowdown for each unit of excess power over the fleet's swing. "
             "Kc is the critical gain of the point, as the onset model finds it."},
    {ROW(throttle.delay, KEY_NUMBER, "0.75 T"), TIME, FROM_TO(0, INFINITY), .models = FLEET_MODELS,
     .summary = "how late it acts",
     .help = "The dead time from drawing power to throttling it."},
    {ROW(throttle.cap, KEY_NUMBER, "none"), POWER, ABOVE_TO(0, INFINITY), OR_NONE,
     .models = FLEET_MODELS,
     .summary = "the power at which it begins",
     .help = "The fleet's power cap; a percentage is of its power with every job computing. "
             "With a cap, state throttle.delay and throttle.power_exponent too."},
    {ROW(throttle.band, KEY_NUMBER, "none"), POWER, ABOVE_TO(0, INFINITY), OR_NONE,
     .models = FLEET_MODELS, .unused_if = NOT_CAP_LAW,
     .summary = "the excess at which it slows jobs most",
     .help = "In place of the gain: the power over the cap at which slowdown is greatest."},
    {ROW(throttle.integral_time, KEY_NUMBER, "10 s"), TIME, ABOVE_TO(0, 1e9),
     .models = FLEET_MODELS, .unused_if = NOT_PI_LAW,
     .help = "The time in which the pi law's integral adds as much slowdown as its gain does."},
    {ROW(throttle.rate_limit, KEY_NUMBER, "none"), RATIO, ABOVE_TO(0, 1e9), OR_NONE,
     .models = DDE, .unused_if = NOT_PI_LAW,
     .help = "The most that the pi law's slowdown can change in a second."},
    {ROW(throttle.max_slowdown, KEY_NUMBER, "0.9"), RATIO, FROM_TO(0, 0.999),
     .models = FLEET_MODELS,
     .help = "The greatest share of its speed that a computing job can lose."},
    {ROW(throttle.power_exponent, KEY_NUMBER, "0"), FROM_TO(0, 20), .models = FLEET_MODELS,
     .summary = "how power falls with speed",
     .help = "A job computing at speed s draws s to this power of its swing. At 0, throttling "
             "slows jobs but does not lower their power."},
    {ROW(throttle.coverage, KEY_NUMBER, "1"), RATIO, ABOVE_TO(0, 1),
     .models = FLEET_MODELS, .unused_if = POWER_IS_FIXED,
     .help = "The share of a job's GPUs that are capped. The whole job slows, but only these "
             "draw less."},

    {ROW(sensor.lags, KEY_LIST, "[]"), TIME, FROM_TO(0, 1e9), .max_items = MAX_LAGS,
     .models = FLEET_MODELS,
     .help = "The time constants of first-order lags between the power and its meter."},
    {ROW(sensor.window, KEY_NUMBER, "0"), TIME, FROM_TO(0, 1e9),
     .models = FLEET_MODELS, .default_rule = "7 s for the dimmer law",
     .help = "The time over which the meter averages."},
    {ROW(sensor.poll, KEY_NUMBER, "0"), TIME, FROM_TO(0, 1e9),
     .models = FLEET_MODELS, .default_rule = "3 s for the dimmer law",
     .help = "How often the throttle reads the meter; 0 for always."},

    {ROW(dimmer.trigger, KEY_NUMBER, "97%"), RATIO, ABOVE_TO(0, 1),
     .models = DDE, .unused_if = NOT_DIMMER,
     .help = "Above this share of the cap, each poll slows the lowest priority that can still "
             "slow."},
    {ROW(dimmer.release, KEY_NUMBER, "95%"), RATIO, ABOVE_TO(0, 1),
     .models = DDE, .unused_if = NOT_DIMMER,
     .help = "Below this share of the cap, each poll speeds up the highest priority that is "
             "slowed."},
    {ROW(dimmer.step, KEY_NUMBER, "1%"), RATIO, FROM_TO(1e-4, 1),
     .models = DDE, .unused_if = NOT_DIMMER,
     .help = "The change of slowdown at one poll."},
    {ROW(dimmer.outage_at, KEY_NUMBER, "none"), TIME, FROM_TO(0, INFINITY), OR_NONE,
     .models = DDE, .unused_if = NOT_DIMMER,
     .help = "The time at which the controller is lost."},
    {ROW(dimmer.outage_length, KEY_NUMBER, "60 s"), TIME, ABOVE_TO(0, INFINITY),
     .models = DDE, .unused_if = NO_OUTAGE,
     .help = "How long it stays lost."},
    {ROW(dimmer.fallback, KEY_NUMBER, "auto"), RATIO, FROM_TO(0, 0.999), OR_AUTO,
     .models = DDE, .unused_if = NO_OUTAGE,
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
    {ROW(smoother.hold, KEY_NUMBER, "0"), TIME, FROM_TO(0, 1e9), .models = FLEET_MODELS,
     .help = "How long dummy work holds a job's power after each fall within an iteration."},
    {ROW(smoother.ramp_down, KEY_NUMBER, "none"), RATIO, ABOVE_TO(0, 1e9), OR_NONE,
     .models = FLEET_MODELS,
     .help = "The share of its compute power by which a job's power then falls in a second."},
    {ROW(smoother.ramp_up, KEY_NUMBER, "none"), RATIO, ABOVE_TO(0, 1e9), OR_NONE,
     .models = FLEET_MODELS,
     .help = "The share of its compute power by which dummy work raises it in a second, ahead of "
             "each rise."},

    {ROW(storage.power, KEY_NUMBER, "0"), POWER, FROM_TO(0, 1e18), .models = FLEET_MODELS,
     .help = "The most power that storage behind the meter can give or take; 0 for no storage."},
    {ROW(storage.energy, KEY_NUMBER, "none"), IN(JOULES), ABOVE_TO(0, 1e24), OR_NONE, OF_STORAGE,
     .help = "The energy between its least and its greatest charge."},
    {ROW(storage.response, KEY_NUMBER, "10 ms"), TIME, FROM_TO(0, 1e9), OF_STORAGE,
     .help = "The time constant with which its power follows its control."},
    {ROW(storage.efficiency, KEY_NUMBER, "90%"), RATIO, FROM_TO(0.01, 1), OF_STORAGE,
     .help = "The share of the energy put in that comes out again."},
    {ROW(storage.cutoff, KEY_NUMBER, "0.01 Hz"), IN(HERTZ), ABOVE_TO(0, 1e3), OF_STORAGE,
     .help = "It takes the part of the load above this frequency."},
    {ROW(storage.throttle_senses, KEY_CHOICE, "load"), CHOICES("load", "grid"), OF_STORAGE,
     .help = "Whether the throttle of the whole site senses power before the storage, or after it."},

    {ROW(background.power, KEY_NUMBER, "0"), IN(WATTS), FROM_TO(0, 1e18), .models = FLEET_MODELS,
     .help = "A constant load behind the same cap, or in the root domain."},
    {ROW(background.file, KEY_FILE, "none"), OR_NONE, .models = FLEET_MODELS,
     .help = "A table of time and power, with straight lines between its rows, to add to that."},
    {ROW(background.scale, KEY_NUMBER, "1"), RATIO, FROM_TO(0, 1e12),
     .models = FLEET_MODELS, .unused_if = NO_BACKGROUND_FILE,
     .help = "Multiplies that file's power."},
    {ROW(background.start, KEY_NUMBER, "0"), IN(SECONDS), FROM_TO(0, INFINITY),
     .models = FLEET_MODELS, .unused_if = NO_BACKGROUND_FILE,
     .help = "How long after that file's first row the run starts."},

    {ROW(limits.swing, KEY_NUMBER, "none"), POWER, ABOVE_TO(0, INFINITY), OR_NONE, .models = DDE,
     .summary = "how far the grid lets power swing",
     .help = "The most that power may vary, peak to peak, within limits.window."},
    {ROW(limits.window, KEY_NUMBER, "none"), TIME, ABOVE_TO(0, INFINITY), OR_NONE,
     .models = DDE, .default_rule = "5 s if limits.swing is set",
     .help = "The rolling window in which the swing is measured."},
    {ROW(limits.ramp, KEY_NUMBER, "none"), IN(WATTS_A_SECOND), ABOVE_TO(0, INFINITY), OR_NONE,
     .models = DDE,
     .help = "The fastest that power may rise or fall, over limits.ramp_time."},
    {ROW(limits.ramp_time, KEY_NUMBER, "none"), TIME, ABOVE_TO(0, INFINITY), OR_NONE,
     .default_rule = "1 s if limits.ramp is set", .models = DDE,
     .help = "The time over which the ramp is measured."},
    {ROW(limits.band_rms, KEY_NUMBER, "none"), POWER, ABOVE_TO(0, INFINITY), OR_NONE, .models = DDE,
     .help = "The greatest RMS of power within limits.band."},
    {ROW(limits.band, KEY_LIST, "[]"), IN(HERTZ), FROM_TO(0, 1e9), .models = DDE,
     .help = "Two frequencies, between which the RMS is measured."},
    RULE(1, "A further limit, on the greatest value of its measure in any window.",
         "Peak to peak; the change from start to end; the amplitude of the greatest spectral line; "
         "the sum of the lines; or the RMS.",
         "The rolling window of that measure.",
         "Two frequencies. A swing or a change is of power filtered to them, if they are given; "
         "the other measures need them."),
    LATER_RULE(2), LATER_RULE(3), LATER_RULE(4), LATER_RULE(5), LATER_RULE(6),

    {ROW(start.phases, KEY_CHOICE, "random"), CHOICES("random", "even", "aligned", "file"),
     .default_rule = "file if fleet.file has a phase column", .models = SIMULATIONS,
     .help = "Where in their iterations the jobs start."},
    {ROW(start.clusters, KEY_INTEGER, "1"), FROM_TO(1, 1000),
     .models = SIMULATIONS, .unused_if = NOT_ALIGNED,
     .help = "The number of evenly spaced clusters in an aligned start."},
    {ROW(start.fraction, KEY_NUMBER, "1"), RATIO, FROM_TO(0, 1),
     .models = SIMULATIONS, .unused_if = NOT_ALIGNED,
     .help = "The share of jobs in those clusters; the rest start at random."},

    {ROW(kick.at, KEY_NUMBER, "none"), TIME, FROM_TO(0, INFINITY), OR_NONE, .models = SIMULATIONS,
     .help = "The time at which some jobs restart their iterations together, as after a fault."},
    {ROW(kick.fraction, KEY_NUMBER, "1"), RATIO, FROM_TO(0, 1), .models = DDE, .unused_if = NO_KICK,
     .help = "The share of jobs, drawn by the seed, that the kick restarts."},

    {ROW(scatter.detune, KEY_NUMBER, "0"), RATIO, FROM_TO(0, 0.9), .models = FLEET_MODELS,
     .help = "Pads communication to slow each job by a share that rises from 0 for the fastest to "
             "this for the slowest. It costs half this share of the throughput."},
    {ROW(scatter.timetable, KEY_NUMBER, "none"), RATIO, FROM_TO(0, 10), OR_NONE,
     .models = FLEET_MODELS,
     .help = "Gives every job its own slot in a common period, which is longer than the slowest "
             "job's by this slack. A late job waits for its next slot."},
    {ROW(scatter.clock_error, KEY_NUMBER, "0"), TIME, FROM_TO(0, INFINITY),
     .models = DDE, .unused_if = NO_TIMETABLE,
     .help = "The standard deviation of the error with which a job knows its slot."},

    {ROW(averaged.closure, KEY_CHOICE, "delayed"), CHOICES("delayed", "mean", "twisted"),
     .models = AVERAGED | OA,
     .help = "What stands for a job's delayed phase: that phase itself, its present phase less the "
             "mean rate times the delay, or less its own rate times the delay."},
    {ROW(averaged.harmonics, KEY_INTEGER, "8"), FROM_TO(1, MAX_HARMONICS), .models = AVERAGED,
     .help = "The harmonics of the gate that couple the jobs."},

    {ROW(run.duration, KEY_NUMBER, "400 T"), TIME, ABOVE_TO(0, INFINITY), .models = SIMULATIONS,
     .summary = "the simulated time",
     .help = "The simulated time."},
    {ROW(run.transient, KEY_NUMBER, "50%"), .units = {SECONDS, IN_PERIODS | IN_PERCENT},
     FROM_TO(0, INFINITY), .models = SIMULATIONS,
     .help = "The time that statistics leave out; a percentage is of the duration."},
    {ROW(run.seed, KEY_INTEGER, "1"), FROM_TO(0, 0x1p53 - 1), .models = RANDOM_MODELS,
     .help = "Fixes every random draw. It is the same at every point; sweep it for replicas."},
    {ROW(run.method, KEY_CHOICE, "auto"), CHOICES("auto", "grid", "exact"), .models = DDE,
     .help = "How to integrate: in steps, event by event, or by the cheaper of the two at an "
             "error of 1e-4 cycles after 20 periods."},
    {ROW(run.step, KEY_NUMBER, "T/256"), TIME, ABOVE_TO(0, INFINITY),
     .models = DDE, .unused_if = EXACT_METHOD,
     .help = "An upper bound on the step."},

    {ROW(record.harmonics, KEY_INTEGER, "4"), FROM_TO(1, MAX_HARMONICS), .models = FLEET_MODELS,
     .help = "The length of the harmonic axis."},
    {ROW(record.interval, KEY_NUMBER, "1 T"), TIME, ABOVE_TO(0, INFINITY), .models = SIMULATIONS,
     .help = "How often the order parameters are taken, for their series and their statistics."},
    {ROW(record.power_interval, KEY_NUMBER, "T/32"), TIME, ABOVE_TO(0, INFINITY), .models = DDE,
     .help = "Power is averaged over this time for its series and its spectrum. If it is not set, it shrinks as the limits need."},
    {ROW(record.spectrum, KEY_FLAG, "true"), .chooses_variables = true, .models = DDE,
     .help = "Whether to store the spectrum, which is most of a sweep's file."},
    {ROW(record.segment, KEY_NUMBER, "16 T"), TIME, ABOVE_TO(0, INFINITY), .models = DDE,
     .help = "The length of the spectrum's segments, which sets its resolution. If it is not set, it grows as limits.band needs."},
    {ROW(record.series, KEY_FLAG, "true"),
     .default_rule = "false in a sweep", .chooses_variables = true, .models = RANDOM_MODELS,
     .help = "Whether to store power, slowdown and order parameters over time, and the like."},
    {ROW(record.phases, KEY_FLAG, "false"), .chooses_variables = true, .models = DDE,
     .help = "Whether to store each job's final phase, and its natural and achieved rates."},
    {ROW(record.phase_series, KEY_FLAG, "false"), .chooses_variables = true, .models = DDE,
     .help = "Whether to store each job's phase every record.interval, with all that "
             "record.phases and record.locking store."},
    {ROW(record.locking, KEY_FLAG, "false"), .chooses_variables = true, .models = DDE,
     .help = "Whether to store the fleet's achieved frequency, its locked share, and the time at "
             "which it first locks."},
    {ROW(record.job_power, KEY_FLAG, "false"), .chooses_variables = true, .models = DDE,
     .help = "Whether to store each job's power at the middle of each record.power_interval."},

    {ROW(stagger.policy, KEY_CHOICE, "fixed"), CHOICES("none", "fixed", "adaptive"),
     .models = STAGGER,
     .help = "Whether a rank enters a collective at once, waits for its whole slot, or waits only "
             "for what its own clock says is left of it."},
    {ROW(stagger.ranks, KEY_INTEGER, "512"), FROM_TO(1, 1e7), .models = STAGGER,
     .help = "The ranks that enter each collective, all on one supply."},
    {ROW(stagger.group, KEY_INTEGER, "8"), FROM_TO(1, 1e7),
     .models = STAGGER, .unused_if = NO_STAGGER,
     .help = "The number of slots. Rank r has slot r mod this."},
    {ROW(stagger.step, KEY_NUMBER, "25 us"), IN(SECONDS), FROM_TO(0, 1e3),
     .models = STAGGER, .unused_if = NO_STAGGER,
     .help = "The time from one slot to the next."},
    {ROW(stagger.jitter, KEY_NUMBER, "5 us"), IN(SECONDS), FROM_TO(0, 1e3), .models = STAGGER,
     .help = "The standard deviation of the time at which a rank arrives."},
    {ROW(stagger.drop, KEY_NUMBER, "400 W"), IN(WATTS), ABOVE_TO(0, 1e9), .models = STAGGER,
     .help = "The power that a rank sheds as it enters."},
    {ROW(stagger.edge, KEY_NUMBER, "12 us"), IN(SECONDS), FROM_TO(1e-9, 1e3), .models = STAGGER,
     .help = "The time that it takes to, at a steady rate."},
    {ROW(stagger.voltage, KEY_NUMBER, "54 V"), IN(VOLTS), FROM_TO(1e-3, 1e7), .models = STAGGER,
     .help = "The voltage of the supply."},
    {ROW(stagger.inductance, KEY_NUMBER, "10 nH"), IN(HENRIES), FROM_TO(0, 1e3), .models = STAGGER,
     .help = "Its inductance."},
    {ROW(stagger.counts, KEY_LIST, "[24, 96]"), FROM_TO(0, 1e9), .models = STAGGER,
     .help = "How many collectives of each kind a training step has."},
    {ROW(stagger.bytes, KEY_LIST, "[25 MiB, 64 KiB]"), IN(BYTES), FROM_TO(0, 1e18),
     .models = STAGGER,
     .help = "The size of each kind."},
    {ROW(stagger.min_bytes, KEY_NUMBER, "5 MiB"), IN(BYTES), FROM_TO(0, 1e18), .models = STAGGER,
     .help = "Smaller collectives pass at once."},
    {ROW(stagger.step_time, KEY_NUMBER, "250 ms"), IN(SECONDS), FROM_TO(1e-9, 1e9),
     .models = STAGGER,
     .help = "The time of a training step with no staggering."},
    {ROW(stagger.draws, KEY_INTEGER, "200"), FROM_TO(1, 1e9), .models = STAGGER,
     .help = "The random collectives that results are means over."},
    {ROW(stagger.view, KEY_NUMBER, "600 us"), IN(SECONDS), FROM_TO(1e-9, 1e9), .models = STAGGER,
     .help = "The length of the recorded waveform, a sixth of which comes before the arrival."},

    {ROW(clock.preset, KEY_CHOICE, "ptp"),
     OF_A_CLOCK, CHOICES("perfect", "ntp_wan", "ntp_lan", "ptp", "ptp_boundary"),
     .help = "Gives a value to each clock key that is auto: for NTP over a wide area or a local "
             "network, or for PTP with hardware timestamps, without or with boundary clocks."},
    {ROW(clock.nodes, KEY_INTEGER, "1024"), FROM_TO(1, 1e7), .models = CLOCK,
     .help = "The number of nodes. The stagger model has one for each rank."},
    {ROW(clock.hops, KEY_INTEGER, "auto"), FROM_TO(1, 255), OR_AUTO, OF_A_CLOCK,
     .help = "The links from the grandmaster to a node."},
    {ROW(clock.fanout, KEY_INTEGER, "16"), FROM_TO(1, 1e7), OF_A_CLOCK,
     .help = "The links below each link. At 1, nodes share none."},
    {ROW(clock.timestamp_noise, KEY_NUMBER, "auto"), IN(SECONDS), FROM_TO(0, 1e3), OR_AUTO,
     OF_A_CLOCK,
     .help = "The standard deviation of a timestamp, at each hop."},
    {ROW(clock.averaging, KEY_NUMBER, "auto"), FROM_TO(1, 1e9), OR_AUTO, OF_A_CLOCK,
     .help = "The timestamps that each tier averages, as a boundary clock does."},
    {ROW(clock.asymmetry, KEY_NUMBER, "auto"), IN(SECONDS), FROM_TO(0, 1e3), OR_AUTO, OF_A_CLOCK,
     .help = "The standard deviation of the uncompensated difference between a link's two "
             "delays."},
    {ROW(clock.drift, KEY_NUMBER, "auto"), FROM_TO(0, 1), OR_AUTO, OF_A_CLOCK,
     .help = "The standard deviation of a node's error of frequency, as a share."},
    {ROW(clock.sync_interval, KEY_NUMBER, "auto"), IN(SECONDS), FROM_TO(0, 1e9), OR_AUTO,
     OF_A_CLOCK,
     .help = "The time between a node's syncs."},
    {ROW(clock.chip_noise, KEY_NUMBER, "auto"), IN(SECONDS), FROM_TO(0, 1e3), OR_AUTO, OF_A_CLOCK,
     .help = "The standard deviation of the error within a node."},
    {ROW(clock.draws, KEY_INTEGER, "200"), FROM_TO(1, 1e9), .models = CLOCK,
     .help = "The random networks that results are means over."},

    {ROW(mix.gpus, KEY_INTEGER, "250"), FROM_TO(1, 1e7), .models = MIX,
     .help = "The GPUs that batch and inference share."},
    {ROW(mix.load, KEY_NUMBER, "0.81"), RATIO, ABOVE_TO(0, 10), .models = MIX,
     .help = "The share of them that the two ask for, on average."},
    {ROW(mix.share, KEY_NUMBER, "0.3"), RATIO, FROM_TO(0, 1), .models = MIX,
     .help = "The share of that which is inference."},
    {ROW(mix.inference_power, KEY_NUMBER, "280 W"), IN(WATTS), ABOVE_TO(0, 1e9), .models = MIX,
     .help = "The power of a GPU that serves inference."},
    {ROW(mix.batch_power, KEY_NUMBER, "200 W"), IN(WATTS), ABOVE_TO(0, 1e9), .models = MIX,
     .help = "The power of one that runs a batch job."},
    {ROW(mix.amplitude, KEY_NUMBER, "0.4"), RATIO, FROM_TO(0, 1), .models = MIX,
     .help = "The daily swing of inference, about its mean."},
    {ROW(mix.burstiness, KEY_NUMBER, "0.1"), RATIO, FROM_TO(0, 5), .models = MIX,
     .help = "The standard deviation of the logarithm of each minute's inference."},
    {ROW(mix.hold, KEY_NUMBER, "60 min"), IN(SECONDS), FROM_TO(0, 1e9), .models = MIX,
     .help = "How long inference keeps a GPU from batch after it last needed it."},
    {ROW(mix.transient, KEY_NUMBER, "30 d"), IN(SECONDS), FROM_TO(0, 1e10), .models = MIX,
     .help = "The time that is simulated first, and left out."},
    {ROW(mix.duration, KEY_NUMBER, "90 d"), IN(SECONDS), FROM_TO(3600, 1e10), .models = MIX,
     .help = "The time that is measured after that."},

    {ROW(provision.budget, KEY_NUMBER, "150 MW"), IN(WATTS), ABOVE_TO(0, 1e15), .models = PROVISION,
     .help = "The power of the whole facility."},
    {ROW(provision.facility_factor, KEY_NUMBER, "1.37"), RATIO, FROM_TO(1, 100),
     .models = PROVISION,
     .help = "The facility's power over that of its GPUs and their hosts."},
    {ROW(provision.host_power, KEY_NUMBER, "357 W"), IN(WATTS), FROM_TO(0, 1e9),
     .models = PROVISION,
     .help = "Each GPU's share of its host's power."},
    {ROW(provision.limits, KEY_LIST, "[700, 800, 900, 960, 1000, 1100, 1200]"), IN(WATTS),
     ABOVE_TO(0, 1e9), .models = PROVISION, .unused_if = FILE_GIVES_CURVE,
     .help = "The power limits at which a GPU's speed was measured. The default curve is a "
             "calibration to published results, and no measurement."},
    {ROW(provision.speeds, KEY_LIST, "[0.63, 0.76, 0.875, 0.9305, 0.95, 0.982, 1]"), RATIO,
     ABOVE_TO(0, 1e18), .models = PROVISION, .unused_if = FILE_GIVES_CURVE,
     .help = "Its speed at each, in any unit."},
    {ROW(provision.file, KEY_FILE, "none"), OR_NONE, .models = PROVISION,
     .help = "A table of limit and speed, in place of those two lists."},
    {ROW(provision.gpus, KEY_INTEGER, "none"), FROM_TO(1, 1e8), OR_NONE, .models = PROVISION,
     .help = "The GPUs that are installed, once that is fixed."},
    {ROW(provision.measured_draw, KEY_NUMBER, "1"), RATIO, FROM_TO(0.01, 10), .models = PROVISION,
     .help = "The measured power of a GPU and its host, over the planned."},

    {ROW(row, KEY_INTEGER, "1"), FROM_TO(1, 1e9), .hidden = true},
    {ROW(direction, KEY_CHOICE, "up"), CHOICES("up", "down"), .hidden = true},
};
// clang-format on

const size_t key_count = COUNT_OF(keys);
_Static_assert(COUNT_OF(keys) <= MAX_KEYS, "raise MAX_KEYS");
