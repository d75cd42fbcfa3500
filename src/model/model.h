/* What a model is: one constant table. A model knows nothing of sweeps or files, so each gets
   sweeps, resume, shards, `show` and `plot` by filling this in. */
#pragma once

#include "base/buffer.h"
#include "base/cancel.h"
#include "base/error.h"
#include "model/point.h"

/* Coordinates that come from an input, and not from the settings. */
typedef struct {
    size_t count;
    const double *values;      /* may be NULL */
    const char *const *labels; /* may be NULL */
    double from, to;           /* with neither, the values are evenly spaced between these */
} AxisValues;

static inline double axis_values_at(AxisValues axis, size_t index)
{
    if (axis.values)
        return axis.values[index];
    if (axis.labels)
        return (double)index;
    return axis.from + (axis.to - axis.from) * (double)index / (double)(axis.count - 1);
}

/* An axis that a variable has of its own, after those of the sweep. */
typedef struct {
    const char *name, *unit, *long_name;
    bool whole_numbers;
    const char *const *set_by; /* the keys that its values depend on, up to a NULL */
    bool padded;               /* those may be swept: shorter points are padded with NaN */
    double (*length)(const Settings *);
    double (*value)(const Settings *, size_t index);
    AxisValues (*listing)(const Point *); /* in place of `length` and `value` */
} Axis;

enum { MAX_OWN_AXES = 2, MAX_MODEL_VARIABLES = 64 };

typedef struct {
    const char *name, *unit, *long_name;
    const Axis *axes[MAX_OWN_AXES];
    bool (*wanted)(const Settings *); /* NULL for always */
    bool headline;                    /* among the few lines that a sweep ends with */
    unsigned own_cautions; /* bits that concern it alone, and are told only when it is asked for */
} Variable;

typedef struct {
    double seconds; /* on one core, roughly */
    double bytes;
} Cost;

typedef struct Context {
    int threads; /* that this point may use */
    /* Takes the share of the work that is done, and says whether to go on. May be NULL. */
    bool (*proceed)(const struct Context *, double done);
    void *owner;
    struct JobSamples *job_samples; /* for the dde model to fill in. May be NULL. */
    struct KernelRun *kernel_run;   /* this point's dde, if a device has solved it; else NULL */
} Context;

/* Models call this every few milliseconds, and give up when it is false. */
static inline bool context_proceed(const Context *context, double done, Error *error)
{
    return !context->proceed || context->proceed(context, done) || CANCELLED(error);
}

/* What a model hands from one point of a continuation to the next. It is plain data, so a stopped
   continuation can be saved and resumed. */
typedef struct {
    double longest_memory; /* of the delay and sensor, at any of its points: the history to keep */
    const char *before;    /* what the model last wrote; NULL if it has written nothing yet */
    Buffer *after;         /* takes the state at the end of this point */
} ContinuationState;

typedef struct {
    /* For each of the model's variables, an array full of NaN; NULL if it is not wanted. */
    double *values[MAX_MODEL_VARIABLES];
    size_t lengths[MAX_MODEL_VARIABLES]; /* with any padding */
    unsigned cautions;                   /* a bit for each of the model's cautions */
} ModelOutput;

/* For a model that sums into its variables. */
static inline void model_output_zero(ModelOutput *output)
{
    for (size_t i = 0; i < MAX_MODEL_VARIABLES; i++)
        for (size_t k = 0; k < output->lengths[i]; k++)
            output->values[i][k] = 0;
}

typedef struct {
    const char *name;
    int revision; /* rises whenever the model's numbers change */
    const Variable *variables;
    size_t variable_count;
    /* What each bit of <name>_status means, up to a NULL. Add to the end. */
    const char *const *cautions;

    /* Says why the model has nothing to say at a point, or returns NULL. Such a point gets NaN and
       the model's first caution. May be NULL. */
    const char *(*why_inapplicable)(const Point *);
    /* Refuses settings that the model cannot solve. It runs at every point before any is solved,
       so like `cost` it must not take time that grows with the fleet. May be NULL. */
    bool (*check)(const Point *, Error *);
    /* Warns of what its cautions would only tell later, and with no figures. It runs only if there
       is no sweep. May be NULL. */
    bool (*warn)(const Point *, Warnings *, Error *);
    Cost (*cost)(const Point *);
    /* The state is NULL outside a continuation. */
    bool (*solve)(const Point *, ContinuationState *, const Context *, ModelOutput *, Error *);
} Model;
