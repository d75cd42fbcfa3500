/* How well nodes agree on the time. */
#include "facility/clock_tree.h"
#include "model/axes.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

enum { SPREAD, SKEW, EXTREME, BARRIER_WAIT, ERROR, VARIABLES, PERCENTILES = 99 };

static double percentile_count(const Settings *settings)
{
    (void)settings;
    return PERCENTILES;
}

static const Axis percentile_axis = {
    .name = "percentile",
    .unit = "1",
    .long_name = "percentile of the nodes",
    .whole_numbers = true,
    .set_by = (const char *const[]){NULL},
    .length = percentile_count,
    .value = count_from_one,
};

static const Variable variables[VARIABLES] = {
    [SPREAD] = {"clock_spread", "s", "RMS error from the grandmaster", .headline = true},
    [SKEW] = {"clock_skew", "s", "RMS error from the nodes' own mean", .headline = true},
    [EXTREME] = {"clock_extreme", "s", "error of the worst node", .headline = true},
    [BARRIER_WAIT] = {"clock_barrier_wait", "s", "mean wait at a barrier", .headline = true},
    [ERROR] = {"clock_error", "s", "error from the grandmaster", {&percentile_axis}, series_wanted},
};

/* The nodes all act at one time by their own clocks, and wait for the slowest clock. */
static void add_draw(double *errors, size_t nodes, double share, double *const *values)
{
    const double mean = gsl_stats_mean(errors, 1, nodes);
    const double variance = gsl_stats_tss_m(errors, 1, nodes, mean) / (double)nodes;
    double slowest, fastest;
    gsl_stats_minmax(&slowest, &fastest, errors, 1, nodes);
    *values[SPREAD] += share * (variance + square(mean));
    *values[SKEW] += share * variance;
    *values[EXTREME] += share * greater(fastest, -slowest);
    *values[BARRIER_WAIT] += share * (mean - slowest);
    if (!values[ERROR])
        return;
    gsl_sort(errors, 1, nodes);
    for (size_t i = 0; i < PERCENTILES; i++)
        values[ERROR][i] +=
            share * gsl_stats_quantile_from_sorted_data(errors, 1, nodes, (double)(i + 1) / 100);
}

static bool clock_solve(const Point *point, ContinuationState *continuation, const Context *context,
                        ModelOutput *output, Error *error)
{
    (void)continuation;
    const ClockSettings clock = clock_resolved(&point->settings.clock);
    const size_t nodes = (size_t)clock.nodes;
    double *errors = malloc(nodes * sizeof *errors);
    if (!errors)
        return OUT_OF_MEMORY(error);
    model_output_zero(output);
    bool ok = true;
    for (int64_t draw = 0; ok && draw < clock.draws; draw++) {
        clock_errors(&clock, (uint64_t)point->settings.run.seed, (uint64_t)draw, errors, nodes);
        add_draw(errors, nodes, 1 / (double)clock.draws, output->values);
        ok = context_proceed(context, (double)draw / (double)clock.draws, error);
    }
    *output->values[SPREAD] = sqrt(*output->values[SPREAD]);
    *output->values[SKEW] = sqrt(*output->values[SKEW]);
    free(errors);
    return ok;
}

static Cost clock_cost(const Point *point)
{
    const double nodes = (double)point->settings.clock.nodes;
    const double seconds_each = point->settings.record.series ? 200e-9 : 100e-9;
    return (Cost){.seconds = (double)point->settings.clock.draws * nodes * seconds_each,
                  .bytes = 8 * nodes};
}

const Model clock_model = {
    .name = "clock",
    .revision = 1,
    .variables = variables,
    .variable_count = VARIABLES,
    .cautions = (const char *const[]){NULL},
    .cost = clock_cost,
    .solve = clock_solve,
};
