/* The value of every key at one point, in SI units. key_table.c says what each member means.
   A key that is "none" or "auto" holds INFINITY, or NO_INTEGER. */
#pragma once

#include "base/common.h"

/* The choices of a key are stored as int, in the order of its list of names. */
enum {
    MODEL_DDE,
    MODEL_AVERAGED,
    MODEL_OA,
    MODEL_ONSET,
    MODEL_STAGGER,
    MODEL_CLOCK,
    MODEL_MIX,
    MODEL_PROVISION,
    MODEL_LOCKED,
    MODEL_COUNT
};
enum { RATES_NORMAL, RATES_LORENTZIAN, RATES_UNIFORM, RATES_BIMODAL };
enum { SAMPLING_QUANTILE, SAMPLING_RANDOM };
enum { START_RANDOM, START_EVEN, START_ALIGNED, START_FILE };
enum { CLOSURE_DELAYED, CLOSURE_MEAN, CLOSURE_TWISTED };
enum { DIRECTION_UP, DIRECTION_DOWN };
enum { METHOD_AUTO, METHOD_GRID, METHOD_EXACT };
enum { RULE_SWING, RULE_CHANGE, RULE_LINE, RULE_LINE_SUM, RULE_RMS };
enum { SENSES_LOAD, SENSES_GRID };
enum { POLICY_NONE, POLICY_FIXED, POLICY_ADAPTIVE };
enum { PRESET_PERFECT, PRESET_NTP_WAN, PRESET_NTP_LAN, PRESET_PTP, PRESET_PTP_BOUNDARY };

/* A row for each law: its constant, and its name, which is also that of its table NAME_law. */
#define THROTTLE_LAWS(ROW) \
    ROW(LAW_LINEAR, linear) ROW(LAW_CAP, cap) ROW(LAW_DIMMER, dimmer) ROW(LAW_PI, pi)
#define LAW_CONSTANT(CONSTANT, name) CONSTANT,
enum { THROTTLE_LAWS(LAW_CONSTANT) LAW_COUNT };

#define NO_INTEGER INT64_MAX

enum { MAX_JOBS = 1000000000, MAX_HARMONICS = 64, MAX_LIST = 64, MAX_LAGS = 16, MAX_RULES = 6 };

typedef struct {
    size_t count;
    double values[MAX_LIST];
} NumberList;

typedef struct {
    int64_t jobs;
    double period, duty;
    double compute_power, comm_power, idle_power;
    double spread, cutoff;
    int distribution, sampling;
    double jitter;
    bool file;
} FleetSettings;

typedef struct {
    NumberList shares, levels, susceptibility;
} WaveformSettings;

typedef struct {
    double every, length, power;
    bool together, enabled;
    bool counts_iterations; /* whether `every` does, or else seconds; no key */
} PauseSettings;

typedef struct {
    int law;
    double gain, delay;
    double cap, band;
    double integral_time, rate_limit;
    double max_slowdown, power_exponent, coverage;
} ThrottleSettings;

typedef struct {
    NumberList lags;
    double window, poll;
} SensorSettings;

typedef struct {
    double trigger, release, step;
    double outage_at, outage_length, fallback;
} DimmerSettings;

typedef struct {
    double floor, overhead;
    double hold, ramp_up, ramp_down;
} SmootherSettings;

typedef struct {
    double power, energy;
    double response, efficiency, cutoff;
    int throttle_senses;
} StorageSettings;

typedef struct {
    double power;
    bool file;
    double scale, start;
    double mean; /* of both, over the run; no key */
} BackgroundSettings;

typedef struct {
    double max;
    int measure;
    double window;
    NumberList band;
} RuleSettings;

typedef struct {
    double swing, window;
    double ramp, ramp_time;
    double band_rms;
    NumberList band;
    RuleSettings rules[MAX_RULES];
} LimitSettings;

typedef struct {
    int phases;
    int64_t clusters;
    double fraction;
} StartSettings;

typedef struct {
    double at, fraction;
} KickSettings;

typedef struct {
    double detune, timetable, clock_error;
} ScatterSettings;

typedef struct {
    int closure;
    int64_t harmonics;
} AveragedSettings;

typedef struct {
    double duration, transient;
    int64_t seed;
    int method;
    double step;
} RunSettings;

typedef struct {
    int64_t harmonics;
    double interval, power_interval;
    bool spectrum;
    double segment;
    bool series, phases, job_power, phase_series, locking;
} RecordSettings;

typedef struct {
    int policy;
    int64_t ranks, group;
    double step, jitter;
    double drop, edge;
    double voltage, inductance;
    NumberList counts, bytes;
    double min_bytes, step_time;
    int64_t draws;
    double view;
} StaggerSettings;

typedef struct {
    int preset;
    int64_t nodes, hops, fanout;
    double timestamp_noise, averaging, asymmetry;
    double drift, sync_interval, chip_noise;
    int64_t draws;
} ClockSettings;

typedef struct {
    int64_t gpus;
    double load, share;
    double inference_power, batch_power;
    double amplitude, burstiness, hold;
    double transient, duration;
} MixSettings;

typedef struct {
    double budget, facility_factor, host_power;
    NumberList limits, speeds;
    bool file;
    int64_t gpus;
    double measured_draw;
} ProvisionSettings;

typedef struct {
    unsigned models; /* a bit for each */
    FleetSettings fleet;
    WaveformSettings waveform;
    PauseSettings pause;
    ThrottleSettings throttle;
    SensorSettings sensor;
    DimmerSettings dimmer;
    size_t domains; /* rows in the list */
    SmootherSettings smoother;
    StorageSettings storage;
    BackgroundSettings background;
    LimitSettings limits;
    StartSettings start;
    KickSettings kick;
    ScatterSettings scatter;
    AveragedSettings averaged;
    RunSettings run;
    RecordSettings record;
    StaggerSettings stagger;
    ClockSettings clock;
    MixSettings mix;
    ProvisionSettings provision;

    int64_t row;                          /* of a table of points */
    int direction;                        /* of a continuation */
    unsigned file_columns;                /* the fleet file's columns: HAS_DUTY and so on */
    bool cap_in_percent, band_in_percent; /* so that a domain takes its share of them */
} Settings;

enum {
    HAS_DUTY = 1 << 0,
    HAS_COMPUTE_POWER = 1 << 1,
    HAS_COMM_POWER = 1 << 2,
    HAS_JITTER = 1 << 3,
    HAS_PHASE = 1 << 4,
    HAS_PRIORITY = 1 << 5,
    HAS_WAVEFORM = 1 << 6,
    HAS_PAUSE_EVERY = 1 << 7,
    HAS_PAUSE_LENGTH = 1 << 8,
    HAS_PAUSE_POWER = 1 << 9,
    HAS_START_OR_STOP = 1 << 10,
    HAS_IDLE_POWER = 1 << 11,
};
