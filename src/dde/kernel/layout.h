/* What passes between the host and the kernel. Both compile this, so the structures are the same.

   A launch has one buffer. It begins with a KernelPlaces for each point, and each point has three
   parts in it: an input that begins with a KernelInput, an output that begins with a KernelOutput,
   and the work-items' own integrals of power. Arrays lie at offsets in bytes from the start of
   their part, and an offset of 0 stands for none. */
#pragma once

#include "control/response.h"
#include "dde/grid/sensor_step.h"
#include "dde/grid/ticks.h"
#include "dde/measure/power_stats.h"
#include "model/sampler.h"
#include "signal/phasors_f32.h"
#include "signal/running_stats.h"

enum {
    WORK_ITEMS = 128, /* of the work-group that solves a point; a window has no more steps */
    /* Local memory holds this many steps over all clocks, with one more for each clock's end. */
    WINDOW_CELLS = 2 * (WORK_ITEMS + 1),
    SNAPSHOTS = 2, /* of the phases: after the transient, and at the end */
};

typedef struct {
    uint64_t input, output, integrals;
    uint64_t windows; /* that the next launch may take; with 0 it leaves the point alone */
} KernelPlaces;

/* A stage of one job, or of every job if all are alike but for their periods. */
typedef struct {
    uint32_t clock, next; /* the next stage's place in the table */
    uint32_t is_last;
    float order_weight; /* the job's; their mean is 1 */
    uint64_t drawn;
    double share, end, duty;
    double first_x, first_theta, theta_slope; /* theta is linear in x within the stage */
} KernelStage;

typedef struct {
    uint32_t stage, iterations;
} JobCounters;

typedef struct {
    Iteration nominal;
    double variance;
    uint64_t listed_index, first_number; /* which name its draws */
} JobJitter;

enum { THETA_IS_X, THETA_BY_SHARED_MAP, THETA_BY_STAGE };

/* When the jobs are next measured: for a row of the series, for the statistics, or for a snapshot.
 */
typedef struct {
    Ticks time;
    uint32_t is_sample, is_row;
    uint64_t row; /* the place of its first value in the series */
    double weight;
} KernelMeasurement;

/* What changes from one window to the next, apart from the arrays. */
typedef struct {
    uint64_t steps_done, oldest_load, snapshots_taken;
    Ticks reading[MAX_CLOCKS];
    uint64_t drawn[MAX_CLOCKS];
    KernelMeasurement measurement;
    Sampler sampler;
    SensorFilter filter;
} KernelState;

typedef struct {
    KernelState state;

    uint64_t run_steps, seed;
    double step, ticks_a_second;
    uint32_t jobs, slots; /* slots without a job are never due */
    uint32_t window_steps, clocks;
    uint32_t drawing_clocks; /* a bit for each on which some stage draws power */
    uint32_t is_two_level, has_filter;
    double susceptibility[MAX_CLOCKS];

    uint64_t lag;
    double lag_fraction;
    double gain, setpoint, min_slowdown, max_slowdown;
    PowerCurve curve;
    double per_weight, load_share;

    PowerStats stats;
    double bin_interval, order_floor;
    uint64_t first_bin, bins, first_history_step;
    uint32_t theta_rule;
    ThetaMap theta_map;

    struct {
        uint64_t due, leading, last, counters, jitter, rate, twist_re, twist_im; /* by slot */
        uint64_t stages, loads, filter_inputs;
    } in;
    struct {
        uint64_t phases, iterations; /* for each snapshot and slot */
        uint64_t order;              /* RunningStats: the twisted one's, and then each harmonic's */
        uint64_t bin_loads, bin_slowdowns, series, history;
    } out;
} KernelInput;

typedef struct {
    uint64_t steps_done; /* so that the host can tell that the kernel ran to the end */
    PowerIntegrals power;
} KernelOutput;
