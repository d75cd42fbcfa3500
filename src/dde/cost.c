#include "dde/entry_points.h"

#include "dde/exact.h"
#include "dde/grid/group_state.h"
#include "dde/grid/step_size.h"
#include "dde/measure/output_variables.h"
#include "dde/method_choice.h"
#include "fleet/smoother.h"
#include "model/sampler.h"

static bool may_rest(const Point *point)
{
    return may_pause(&point->settings) || point->settings.file_columns & HAS_START_OR_STOP;
}

static bool has_jitter(const Settings *settings)
{
    return settings->fleet.jitter > 0 || settings->file_columns & HAS_JITTER;
}

/* Here and below, `iterations` counts pairs of events. */
static Cost exact_cost(const Point *point, double jobs, double iterations)
{
    const double delay = point->settings.throttle.delay, duration = point->settings.run.duration;
    const double delayed_edges =
        point_mean_stages(point) * point_total_rate(point) * clamp(duration - delay, 0, delay);
    return (Cost){.seconds = (65e-9 + 12e-9 * log2(jobs) + 2e-6 * jobs / (jobs + 1e6)) * iterations,
                  .bytes = (32 + 16 * (double)point_clocks(point)) * jobs + 32 * delayed_edges};
}

/* With no delay, a power that follows the speed takes a search for a root in every step. */
static double step_seconds(const Point *point, const LoopTimes *times, double step)
{
    const double plain = times->any_filter ? 20e-9 : 5e-9;
    if (point->settings.throttle.power_exponent == 0)
        return plain;
    return plain + (times->shortest_delay < step ? 1e-6 : 3e-9);
}

static Cost grid_cost(const Point *point, double jobs, double iterations, double step)
{
    const double period = point->settings.fleet.period, duration = point->settings.run.duration;
    const double priorities = point->job_table ? (double)point->job_table->priority_count : 0;
    const double groups = lesser((double)point_controllers(point) * greater(priorities, 1), jobs);
    const LoopTimes times = point_loop_times(point);
    const double window = (double)window_steps(times.shortest_delay, step, period) * step;
    const double windows = duration / window, blocks = greater(ceil(jobs / MAX_BLOCK_JOBS), groups);
    const bool is_fast = point_mean_stages(point) == 2 && !may_rest(point);
    const bool is_shared = !point->job_table && !may_rest(point);
    const double clocks = is_fast ? 1 : (double)point_clocks(point);
    const double finding = windows_are_short(period / window)
                               ? 8e-9 * iterations + 30e-9 * blocks * windows
                               : 0.3e-9 * jobs * windows * clocks;
    const double feedback = step_seconds(point, &times, step) * duration / step + 70e-9 * windows;
    const double a_pair = is_fast ? 4e-9 : is_shared ? 16e-9 : 40e-9;
    /* Jitter is drawn in a batch for each window, and a small batch costs nearly what a full one
       does. */
    const double batches = has_jitter(&point->settings) ? lesser(blocks * windows, iterations) : 0;
    return (Cost){.seconds = a_pair * iterations + finding + groups * feedback + 150e-9 * batches,
                  .bytes = (42 + 2 * clocks) * jobs +
                           groups * (clocks * sizeof(GroupState) +
                                     times.longest_buffer / step * sizeof(double))};
}

/* The fleet's columns, and the phases. Grouping copies each column. */
static double bytes_a_job(const Point *point)
{
    const Settings *settings = &point->settings;
    const bool pads = settings->scatter.detune > 0 || isfinite(settings->scatter.timetable);
    const bool is_grouped = point->site->count > 1 || settings->file_columns & HAS_PRIORITY;
    const double listed = 32 + 32 * pads + 24 * smoother_is_on(&settings->smoother);
    return (is_grouped ? 2 * listed + 48 : listed) + 16 * job_rates_wanted(settings) +
           32 * (settings->record.locking || settings->record.phase_series) +
           (is_grouped ? 168 : 112) * may_rest(point);
}

Cost dde_cost(const Point *point)
{
    const Settings *settings = &point->settings;
    const double jobs = (double)settings->fleet.jobs;
    const double iterations = point_total_rate(point) * settings->run.duration;
    const MethodChoice choice = choose_method(point);
    const double pairs = iterations * point_mean_stages(point) / 2;
    Cost cost = choice.method == &exact_method ? exact_cost(point, jobs, pairs)
                                               : grid_cost(point, jobs, pairs, choice.step);
    if (has_jitter(settings))
        cost.seconds += (choice.method == &exact_method ? 60e-9 : 11e-9) * iterations;

    const Sampler sampler = sampler_for(settings, NULL);
    const double samples = (double)(sampler.rows + sampler.measured.parts);
    cost.seconds +=
        samples * (100e-9 + jobs * (0.6e-9 + 0.1e-9 * (double)settings->record.harmonics));
    cost.seconds += (15e-9 + 5e-9 * jobs * settings->record.job_power) * power_bins(settings);
    cost.seconds += 40e-9 * jobs + 30e-6;
    cost.bytes += bytes_a_job(point) * jobs + 64 * segment_size(settings);
    return cost;
}
