#include "fleet/baseline.h"

#include "fleet/schedule.h"

double fleet_order_floor(const Fleet *fleet)
{
    if (!fleet->weight.values && !fleet->schedule.is_used)
        return sqrt(fleet->weight.shared);
    double squares = 0, total = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        const double iterating = time_shares(fleet, i, 1).iterating;
        squares += iterating * square(of_job(fleet->weight, i));
        total += iterating * of_job(fleet->weight, i);
    }
    if (!fleet->schedule.is_used)
        return sqrt(squares);
    return total > 0 ? lesser(sqrt(squares) / total, 1) : 1;
}

typedef struct {
    double mean;     /* of its level */
    double variance; /* of its level times its weight */
} LevelStats;

static double level_of(const Fleet *fleet, size_t job, const Stage *stage, bool is_net)
{
    return is_net ? net_level(fleet, job, stage) : stage->level;
}

/* The variance is that between the leading stages and the last, plus that within the former. */
static LevelStats while_iterating(const Fleet *fleet, size_t job, bool is_net)
{
    const Waveform *waveform = job_waveform(fleet, job);
    double leading = 0, within = 0;
    for (const Stage *stage = waveform->stages; stage < last_stage(waveform); stage++)
        leading += stage->share * level_of(fleet, job, stage, is_net);
    for (const Stage *stage = waveform->stages; stage < last_stage(waveform); stage++)
        within += stage->share * square(level_of(fleet, job, stage, is_net) - leading);
    const double duty = of_job(fleet->duty, job),
                 last = level_of(fleet, job, last_stage(waveform), is_net);
    const double scale = square(of_job(is_net ? fleet->net_weight : fleet->weight, job)) * duty;
    return (LevelStats){.mean = duty * leading + (1 - duty) * last,
                        .variance = scale * (1 - duty) * square(leading - last) + scale * within};
}

/* The variance, in watts squared, between a job's mean powers while iterating, paused and idle. */
static double variance_of_rest(const Fleet *fleet, size_t job, bool is_net, double mean_level,
                               TimeShares shares)
{
    const double base = is_net ? job_base_power(fleet, job) : of_job(fleet->comm_power, job);
    const double iterating = base + (of_job(fleet->compute_power, job) - base) * mean_level;
    const double paused = (is_net ? rest_power : bare_rest_power)(fleet, job, PAUSED);
    const double idle = rest_power(fleet, job, STOPPED);
    return shares.iterating * shares.paused * square(iterating - paused) +
           shares.iterating * shares.idle * square(iterating - idle) +
           shares.paused * shares.idle * square(paused - idle);
}

typedef struct {
    double of_stages; /* over the swing */
    double of_rest;   /* in watts */
} Deviations;

static Deviations independent_deviations(const Fleet *fleet, JobRange jobs, bool is_net)
{
    const bool jobs_differ = fleet->duty.values || fleet->weight.values;
    LevelStats level = {0};
    double of_stages = 0, of_rest = 0;
    for (size_t i = jobs.first; i < jobs.end; i++) {
        if (jobs_differ || i == jobs.first)
            level = while_iterating(fleet, i, is_net);
        if (!fleet->schedule.is_used) {
            of_stages += level.variance;
            continue;
        }
        const TimeShares shares = time_shares(fleet, i, 1);
        of_stages += shares.iterating * level.variance;
        of_rest += variance_of_rest(fleet, i, is_net, level.mean, shares);
    }
    return (Deviations){.of_stages = sqrt(of_stages), .of_rest = sqrt(of_rest)};
}

double fleet_independent_std(const Fleet *fleet, JobRange jobs)
{
    const Deviations parts = independent_deviations(fleet, jobs, false);
    return hypot(parts.of_stages, parts.of_rest / fleet->swing);
}

double fleet_net_independent_std(const Fleet *fleet, JobRange jobs)
{
    const Deviations parts = independent_deviations(fleet, jobs, true);
    return hypot(fleet->net_swing * parts.of_stages, parts.of_rest);
}

/* The load changes by that much at the phase x. */
typedef struct {
    double x, change;
} LoadStep;

static int earliest_first(const void *first, const void *second)
{
    const LoadStep *a = first, *b = second;
    return (a->x > b->x) - (a->x < b->x);
}

static double std_of_steps(const LoadStep *steps, size_t count)
{
    double load = 0, mean = 0, mean_square = 0;
    for (size_t i = 0; i < count; i++) {
        const double span = (i + 1 < count ? steps[i + 1].x : 1) - steps[i].x;
        load += steps[i].change;
        mean += span * load;
        mean_square += span * square(load);
    }
    return sqrt(greater(mean_square - square(mean), 0));
}

/* The load is counted from its value at x = 0. Jobs that share a duty share their steps. */
double fleet_aligned_std(const Fleet *fleet, JobRange jobs)
{
    const size_t distinct_end = fleet->duty.values ? jobs.end : min_size(jobs.first + 1, jobs.end);
    size_t count = 0;
    for (size_t i = jobs.first; i < distinct_end; i++)
        count += job_waveform(fleet, i)->count - 1;
    LoadStep *steps = calloc(count + 1, sizeof *steps), *step = steps;
    if (!steps)
        return NAN;
    for (size_t i = jobs.first; i < jobs.end; i++) {
        const Waveform *waveform = job_waveform(fleet, i);
        if (!fleet->duty.values)
            step = steps;
        for (const Stage *stage = waveform->stages; stage < last_stage(waveform); stage++, step++) {
            step->x = of_job(fleet->duty, i) * stage->end;
            step->change += of_job(fleet->weight, i) * (stage[1].level - stage->level);
        }
    }
    qsort(steps, count, sizeof *steps, earliest_first);
    const double std = std_of_steps(steps, count);
    free(steps);
    return std;
}
