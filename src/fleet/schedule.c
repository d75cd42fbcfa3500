#include "fleet/schedule.h"

#include "fleet/scatter.h"
#include "fleet/schedule_check.h"

static PerJob column_or(const JobTable *table, JobColumn column, double shared)
{
    return (PerJob){.values = table ? table->columns[column] : NULL, .shared = shared};
}

void schedule_jobs(Fleet *fleet, const Settings *settings, const JobTable *table)
{
    if (!has_pauses(settings, table) && !has_starts_or_stops(table))
        return;
    const PauseSettings *pause = &settings->pause;
    fleet->schedule = (Schedule){
        .is_used = true,
        .pause_every = column_or(table, COLUMN_PAUSE_EVERY, pause->every),
        .pause_counts_iterations =
            column_or(table, COLUMN_PAUSE_COUNTS_ITERATIONS, pause->counts_iterations),
        .pause_length = column_or(table, COLUMN_PAUSE_LENGTH, pause->length),
        .pause_power = column_or(table, COLUMN_PAUSE_POWER, pause->power),
        .start = column_or(table, COLUMN_START, 0),
        .stop = column_or(table, COLUMN_STOP, INFINITY),
        .idle_power = column_or(table, COLUMN_IDLE_POWER, settings->fleet.idle_power),
        .measured_from = settings->run.transient,
        .measured_until = settings->run.duration,
    };
    if (!pause->enabled)
        fleet->schedule.pause_length = (PerJob){0};
    for (size_t i = 0; i < fleet->count; i++) {
        const double base = job_base_power(fleet, i);
        fleet->schedule.power_range += greater(fabs(rest_power(fleet, i, PAUSED) - base),
                                               fabs(rest_power(fleet, i, STOPPED) - base));
    }
}

double bare_rest_power(const Fleet *fleet, size_t job, Activity activity)
{
    if (activity != PAUSED)
        return of_job(fleet->schedule.idle_power, job);
    const double power = of_job(fleet->schedule.pause_power, job);
    return isinf(power) ? of_job(fleet->comm_power, job) : power;
}

double rest_power(const Fleet *fleet, size_t job, Activity activity)
{
    const double floor = fleet->power_floor * of_job(fleet->compute_power, job);
    return greater(bare_rest_power(fleet, job, activity), activity == PAUSED ? floor : 0);
}

double rest_weight(const Fleet *fleet, size_t job, Activity activity)
{
    const double range = fleet->schedule.power_range;
    return range > 0 ? (rest_power(fleet, job, activity) - job_base_power(fleet, job)) / range : 0;
}

double running_share(const Fleet *fleet, size_t job)
{
    const Schedule *schedule = &fleet->schedule;
    if (!schedule->is_used)
        return 1;
    const double from = greater(of_job(schedule->start, job), schedule->measured_from);
    const double until = lesser(of_job(schedule->stop, job), schedule->measured_until);
    return greater(until - from, 0) / (schedule->measured_until - schedule->measured_from);
}

double pause_share(const Fleet *fleet, size_t job, double period, bool on_timetable)
{
    if (!job_pauses(fleet, job))
        return 0;
    const double every = of_job(fleet->schedule.pause_every, job);
    double length = of_job(fleet->schedule.pause_length, job);
    if (on_timetable)
        length = fleet->cycle * ceil(length / fleet->cycle - SLOT_GRACE);
    if (of_job(fleet->schedule.pause_counts_iterations, job) != 0)
        return length / (every * period + length);
    return length / greater(every, period + length);
}

TimeShares time_shares(const Fleet *fleet, size_t job, double stretch)
{
    const double running = running_share(fleet, job);
    const double paused =
        running * pause_share(fleet, job, stretch * of_job(fleet->period, job), fleet->cycle > 0);
    return (TimeShares){.iterating = running - paused, .paused = paused, .idle = 1 - running};
}

double mean_rest_power(const Fleet *fleet, size_t job, TimeShares shares)
{
    const double base = job_base_power(fleet, job);
    return shares.paused * (rest_power(fleet, job, PAUSED) - base) +
           shares.idle * (rest_power(fleet, job, STOPPED) - base);
}
