/* The value of every key at one point, in SI units. keys.c declares what each member means.
   A key that is "none" holds INFINITY. */
#pragma once

#include "base/common.h"

/* The choices of a key are stored as int, in the order of its list of names. */
enum { MODEL_DDE, MODEL_AVERAGED, MODEL_OA, MODEL_ONSET, MODEL_COUNT };
enum { RATES_NORMAL, RATES_LORENTZIAN, RATES_UNIFORM, RATES_BIMODAL };
enum { SAMPLING_QUANTILE, SAMPLING_RANDOM };
enum { LAW_LINEAR, LAW_CAP };
enum { START_RANDOM, START_EVEN, START_ALIGNED, START_FILE };
enum { CLOSURE_DELAYED, CLOSURE_MEAN, CLOSURE_TWISTED };
enum { DIRECTION_UP, DIRECTION_DOWN };
enum { METHOD_AUTO, METHOD_GRID, METHOD_EXACT };

enum { MAX_JOBS = 1000000000, MAX_HARMONICS = 64, MAX_LIST = 8 };

typedef struct {
    size_t count;
    double values[MAX_LIST];
} NumberList;

typedef struct {
    int64_t jobs;
    double period, duty;
    double compute_power, comm_power;
    double spread, cutoff;
    int distribution, sampling;
    double jitter;
    bool file;
} FleetSettings;

typedef struct {
    int law;
    double gain, delay;
    double cap, band;
    double max_slowdown, power_exponent;
} ThrottleSettings;

typedef struct {
    NumberList lags;
    double window, poll;
} SensorSettings;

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
    bool series, phases;
} RecordSettings;

typedef struct {
    unsigned models; /* a bit for each */
    FleetSettings fleet;
    ThrottleSettings throttle;
    SensorSettings sensor;
    StartSettings start;
    KickSettings kick;
    ScatterSettings scatter;
    AveragedSettings averaged;
    RunSettings run;
    RecordSettings record;

    int direction;         /* of a continuation */
    unsigned file_columns; /* the fleet file's columns: HAS_DUTY and so on */
} Settings;

enum {
    HAS_DUTY = 1 << 0,
    HAS_COMPUTE_POWER = 1 << 1,
    HAS_COMM_POWER = 1 << 2,
    HAS_JITTER = 1 << 3,
    HAS_PHASE = 1 << 4,
};
