/* Ranks that enter a collective together drop their power together. Holding each back for its own
   few microseconds spreads that edge out, after VoltGrid's white paper. */
#include "base/random.h"
#include "facility/clock_tree.h"
#include "model/axes.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

/* The baseline is the same ranks with no staggering. */
enum { REDUCTION, RAMP, BASE_RAMP, SAG, ADDED_TIME, ADDED_SHARE, POWER, BASE_POWER, VARIABLES };
enum { NOTHING_STAGGERED = 1 << 0, OUT_OF_VIEW = 1 << 1 };
enum { VIEW_STEPS = 600, STEPS_BEFORE = 100 };

#define SHARE_IN_VIEW 0.99 /* the least of the drop that the waveform should show */

static double view_length(const Settings *settings)
{
    (void)settings;
    return VIEW_STEPS + 1;
}

static double view_time(const Settings *settings, size_t index)
{
    return ((double)index - STEPS_BEFORE) * settings->stagger.view / VIEW_STEPS;
}

static const Axis edge_time_axis = {
    .name = "edge_time",
    .unit = "s",
    .long_name = "time from the ranks' mean arrival",
    .set_by = (const char *const[]){"stagger.view", NULL},
    .length = view_length,
    .value = view_time,
};

static const Variable variables[VARIABLES] = {
    [REDUCTION] = {"stagger_reduction", "1", "share of the peak ramp removed", .headline = true},
    [RAMP] = {"stagger_ramp", "W/s", "peak rate at which power falls", .headline = true},
    [BASE_RAMP] = {"stagger_ramp_unstaggered", "W/s", "peak rate with no staggering"},
    [SAG] = {"stagger_sag", "V", "voltage across the supply's inductance", .headline = true},
    [ADDED_TIME] = {"stagger_added_time", "s", "time added to a step", .headline = true},
    [ADDED_SHARE] = {"stagger_added_share", "1", "time added over the step's", .headline = true},
    [POWER] = {"stagger_power_series", "W", "change of power", {&edge_time_axis}, series_wanted},
    [BASE_POWER] = {"stagger_power_series_unstaggered", "W", "change of power with no staggering",
                    .axes = {&edge_time_axis}, .wanted = series_wanted},
};

static const char *const cautions[] = {
    "nothing staggered: every collective is under stagger.min_bytes",
    "out of view: part of the edge lies outside the recorded waveform; raise stagger.view",
    NULL,
};

static double staggered_collectives(const StaggerSettings *stagger)
{
    double count = 0;
    for (size_t i = 0; i < stagger->counts.count; i++)
        count += stagger->bytes.values[i] >= stagger->min_bytes ? stagger->counts.values[i] : 0;
    return count;
}

/* An adaptive rank that thinks itself early still waits no longer than a fixed one. */
static double wait_of(const StaggerSettings *stagger, size_t rank, double thinks_late_by)
{
    const double offset = (double)(rank % (size_t)stagger->group) * stagger->step;
    if (stagger->policy == POLICY_ADAPTIVE)
        return clamp(offset - thinks_late_by, 0, offset);
    return stagger->policy == POLICY_FIXED ? offset : 0;
}

/* The most edges under way at once. One that starts as another ends does not overlap it. */
static size_t most_at_once(const double *sorted, size_t count, double edge)
{
    size_t most = 0;
    for (size_t last = 0, first = 0; last < count; last++) {
        while (sorted[last] - sorted[first] >= edge * (1 - 1e-9))
            first++;
        most = max_size(most, last - first + 1);
    }
    return most;
}

/* Adds the ranks' worth of edge that is complete at each time. */
static void add_waveform(const Settings *settings, const double *sorted, size_t count,
                         double *series)
{
    for (size_t i = 0, done = 0; i <= VIEW_STEPS; i++) {
        const double time = view_time(settings, i);
        while (done < count && sorted[done] + settings->stagger.edge <= time)
            done++;
        series[i] += (double)done;
        for (size_t rank = done; rank < count && sorted[rank] < time; rank++)
            series[i] += (time - sorted[rank]) / settings->stagger.edge;
    }
}

static void add_draw(const Settings *settings, uint64_t draw, double *times, ModelOutput *output)
{
    const StaggerSettings *stagger = &settings->stagger;
    const size_t ranks = (size_t)stagger->ranks;
    const uint64_t seed = (uint64_t)settings->run.seed;
    double *arrivals = times, *entries = times + ranks, **values = output->values;
    const ClockSettings clock = clock_resolved(&settings->clock);
    if (stagger->policy == POLICY_ADAPTIVE) /* each entry then replaces its clock's error */
        clock_errors(&clock, seed, draw, entries, ranks);
    for (size_t rank = 0; rank < ranks; rank++) {
        arrivals[rank] = stagger->jitter * random_normal(seed, STREAM_ARRIVAL, rank, draw);
        const double wait = wait_of(stagger, rank, arrivals[rank] + entries[rank]);
        entries[rank] = arrivals[rank] + (output->cautions & NOTHING_STAGGERED ? 0 : wait);
    }
    gsl_sort(arrivals, 1, ranks);
    gsl_sort(entries, 1, ranks);
    *values[RAMP] += (double)most_at_once(entries, ranks, stagger->edge);
    *values[BASE_RAMP] += (double)most_at_once(arrivals, ranks, stagger->edge);
    /* A collective can end only after its last rank has entered. */
    *values[ADDED_TIME] += entries[ranks - 1] - arrivals[ranks - 1];
    if (!values[POWER])
        return;
    add_waveform(settings, entries, ranks, values[POWER]);
    add_waveform(settings, arrivals, ranks, values[BASE_POWER]);
}

/* Turns sums over draws into means, in watts and seconds. */
static void report(const StaggerSettings *stagger, ModelOutput *output)
{
    double **values = output->values;
    const double draws = (double)stagger->draws, all = draws * (double)stagger->ranks;
    *values[REDUCTION] = 1 - *values[RAMP] / *values[BASE_RAMP];
    *values[RAMP] *= stagger->drop / stagger->edge / draws;
    *values[BASE_RAMP] *= stagger->drop / stagger->edge / draws;
    *values[SAG] = stagger->inductance * *values[RAMP] / stagger->voltage;
    *values[ADDED_TIME] *= staggered_collectives(stagger) / draws;
    *values[ADDED_SHARE] = *values[ADDED_TIME] / stagger->step_time;
    if (!values[POWER])
        return;
    if (values[POWER][VIEW_STEPS] - values[POWER][0] < SHARE_IN_VIEW * all)
        output->cautions |= OUT_OF_VIEW;
    for (size_t i = 0; i <= VIEW_STEPS; i++) {
        values[POWER][i] = 0 - values[POWER][i] * stagger->drop / draws;
        values[BASE_POWER][i] = 0 - values[BASE_POWER][i] * stagger->drop / draws;
    }
}

static bool stagger_solve(const Point *point, ContinuationState *continuation,
                          const Context *context, ModelOutput *output, Error *error)
{
    (void)continuation;
    const StaggerSettings *stagger = &point->settings.stagger;
    double *times = calloc(2 * (size_t)stagger->ranks, sizeof *times);
    if (!times)
        return OUT_OF_MEMORY(error);
    model_output_zero(output);
    output->cautions = staggered_collectives(stagger) == 0 ? NOTHING_STAGGERED : 0;
    bool ok = true;
    for (int64_t draw = 0; ok && draw < stagger->draws; draw++) {
        add_draw(&point->settings, (uint64_t)draw, times, output);
        ok = context_proceed(context, (double)draw / (double)stagger->draws, error);
    }
    report(stagger, output);
    free(times);
    return ok;
}

static bool stagger_check(const Point *point, Error *error)
{
    const StaggerSettings *stagger = &point->settings.stagger;
    if (stagger->counts.count == stagger->bytes.count && stagger->counts.count > 0)
        return true;
    return REFUSE(error,
                  "stagger.counts and stagger.bytes need one item each for every kind of "
                  "collective; they have %zu and %zu",
                  stagger->counts.count, stagger->bytes.count);
}

static Cost stagger_cost(const Point *point)
{
    const StaggerSettings *stagger = &point->settings.stagger;
    const double ranks = (double)stagger->ranks;
    const double seconds_a_draw = ranks * (100e-9 + 15e-9 * log2(ranks)) + 2e-6;
    return (Cost){.seconds = (double)stagger->draws * seconds_a_draw, .bytes = 16 * ranks};
}

const Model stagger_model = {
    .name = "stagger",
    .revision = 1,
    .variables = variables,
    .variable_count = VARIABLES,
    .cautions = cautions,
    .check = stagger_check,
    .cost = stagger_cost,
    .solve = stagger_solve,
};
