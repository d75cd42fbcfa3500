/* A throttle law turns the sensor's reading y into a command, and the command into a slowdown h.

   Laws work on the load, u = (P - base power) / A, which is the weighted share of jobs computing
   when throttling leaves power alone. A law is one constant table in a file of its own, and one row
   of THROTTLE_LAWS in scenario/settings.h. */
#pragma once

#include "base/error.h"
#include "base/roots.h"
#include "scenario/settings.h"

/* What a law knows of the jobs that it throttles. */
typedef struct {
    double base_power, swing; /* in watts, which a load of 0 and a change of 1 stand for */
    double unthrottled_load;  /* their mean load at full speed */
    double safe_slowdown;     /* the least that keeps to the cap with all computing, or the limit */
    uint64_t priorities;      /* a bit for each rank of priority that they have */
} Plant;

enum { MAX_LAW_PARAMETERS = 8, MAX_LAW_MEMORY = 3 };

/* A law with its parameters, for one plant. */
typedef struct {
    const struct Law *law;
    double gain;                       /* K */
    double integral_rate;              /* 1 / integral time; 0 for a law with no integral */
    double setpoint;                   /* the load at which the slowdown is 0 */
    double min_slowdown, max_slowdown; /* a negative slowdown is a boost */
    double max_command;
    uint64_t priorities;
    double parameters[MAX_LAW_PARAMETERS]; /* any others, which the law's own file names */
} Throttle;

/* All that a law carries from one step to the next, and from one run to the next. */
typedef struct {
    double command;
    double memory[MAX_LAW_MEMORY]; /* anything else, such as an integral; 0 at first */
} LawState;

/* Consecutive steps of the grid. Step k begins at the time k * length. */
typedef struct {
    uint64_t first;
    size_t count;
    double length;
    double run_end; /* the last steps overrun this time, and must leave the state as it was then */
} Steps;

/* What the sensor gives over each of those steps. The last two are set only if it polls. */
typedef struct {
    const double *mean;
    const double *before_poll; /* the share of the step that lies before a poll; 1 with none */
    const double *polled;      /* the reading at the latest poll */
} Readings;

/* `grid` covers every law. These flags say what else does. The theories take the law to be
   h = K (1 + integral_rate / lambda) (y - setpoint) within its limits, and `exact` takes it to
   have no state. */
enum {
    COVERED_BY_EXACT = 1 << 0,
    COVERED_BY_AVERAGED = 1 << 1,
    COVERED_BY_ONSET = 1 << 2,
    COVERED_BY_OA = 1 << 3
};

typedef struct Law {
    unsigned covered_by;
    const char *why_no_theory; /* in place of a general message; may be NULL */
    bool needs_cap;
    double default_window, default_poll; /* of the sensor */

    /* Refuses settings that it cannot work with. May be NULL. */
    bool (*check)(const Settings *, Error *);
    /* Warns of settings that are unlikely to be meant. May be NULL. */
    void (*warn)(const Settings *, Warnings *);
    /* Completes a throttle that has its gain and a slowdown from 0 to the limit. */
    void (*init)(Throttle *, const Settings *, const Plant *);

    /* The command at the operating point, given the steady load that each command would cause. */
    double (*steady_command)(const Throttle *, ScalarFunction *load_at, void *context);
    /* The mean command over each of the steps. */
    void (*step)(const Throttle *, LawState *, Steps, Readings, double *commands);
    /* The slowdown that a reading would bring about now. NULL for a law that moves in
       all-or-nothing jumps at polls, which cannot be solved together with their own effect. */
    double (*peek)(const Throttle *, const LawState *, double reading);
    /* Turns the commands for some steps into the slowdowns of one priority. NULL if the command is
       the slowdown of every job. */
    void (*slowdowns)(const Throttle *, Steps, const double *commands, unsigned priority,
                      double *slowdowns);
} Law;

#define DECLARE_LAW(CONSTANT, name) extern const Law name##_law;
THROTTLE_LAWS(DECLARE_LAW)
#undef DECLARE_LAW
