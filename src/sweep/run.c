#include "sweep/run.h"

#include "base/machine.h"
#include "study/validate.h"
#include "sweep/reuse.h"
#include "sweep/worker_pool.h"

#define REPORT_SECONDS 0.1
#define SERVE_SECONDS 0.002

typedef struct {
    const Study *study;
    const RunOptions *options;
    SweepOutput output;
    Progress *progress;
    double seconds_expected, seconds_solved; /* estimates, for the fraction */
    size_t tasks_left;
    bool stopped;
} SweepRun;

bool run_prepare(Study *study, const RunOptions *options, Error *error)
{
    if (!sweep_output_preview(study, options->destination, NULL, error) ||
        !study_validate(study, options->memory, error))
        return false;
    return !options->reuse || reuse_check(study, options->reuse, error);
}

static bool report(void *owner)
{
    SweepRun *run = owner;
    if (run->options->report && !run->options->report(run->progress, run->options->owner))
        run->stopped = true;
    return !run->stopped;
}

static bool store(SweepRun *run, TaskList *solved, Error *error)
{
    Progress *progress = run->progress;
    for (const Task *task = solved->first; task; task = task->next) {
        const size_t point = task_point(run->study, task->number, task->points_solved - 1);
        run->seconds_solved += point_seconds(run->study, point);
        run->tasks_left -= task_has_ended(task);
        progress->model_seconds += task->seconds;
        progress->done += task->record[0] == STATUS_DONE;
        progress->failed += task->record[0] == STATUS_FAILED;
        const bool is_new = task->record[0] == STATUS_DONE &&
                            placements_add(&progress->placements, &task->placement);
        if (is_new && task->placement.device_failed) {
            progress->device_failure = task->placement.why_on_cpu;
            report(run);
            progress->device_failure = NULL;
        }
        if (task->failure[0]) {
            progress->failure = task->failure;
            report(run);
            progress->failure = NULL;
        }
    }
    return sweep_output_add(&run->output, solved, error);
}

static bool has_remote_workers(const SweepRun *run)
{
    return run->options->remote && run->options->remote->present > 0;
}

/* Tops up the pool's queue, and waits a little for it to solve some points. */
static bool keep_pool_busy(SweepRun *run, WorkerPool *pool, TaskList *solved, Error *error)
{
    TaskStatus *status = &run->output.status;
    const size_t depth = has_remote_workers(run) ? pool_queue_depth(pool) : pool_full_depth(pool);
    TaskList tasks = {0};
    const bool ok =
        hand_out_tasks(status, depth - min_size(pool_backlog(pool), depth), &tasks, error);
    pool_assign(pool, &tasks);
    if (!ok)
        return false;
    if (has_remote_workers(run) && pool_backlog(pool) == 0)
        machine_sleep(SERVE_SECONDS); /* the remote workers have all that is left */
    const size_t backlog = status->next < status->map.task_count ? depth / 2 : 0;
    return pool_collect(pool, backlog, has_remote_workers(run) ? SERVE_SECONDS : REPORT_SECONDS,
                        solved, error);
}

static bool work_until_done(SweepRun *run, WorkerPool *pool, TaskList *solved, Error *error)
{
    RemoteWorkers *remote = run->options->remote;
    double report_at = 0;
    while (run->tasks_left > 0) {
        if (machine_time() >= report_at) {
            report_at = machine_time() + REPORT_SECONDS / 2;
            run->progress->fraction = lesser(
                (run->seconds_solved + pool_seconds_in_hand(pool)) / run->seconds_expected, 1);
            report(run);
        }
        if (run->stopped)
            break;
        if (!keep_pool_busy(run, pool, solved, error))
            return false;
        if (remote && !remote->serve(remote, &run->output.status, solved))
            run->stopped = true;
        if (!store(run, solved, error))
            return false;
    }
    return true;
}

/* Stores what is finished even after a failure, whose message then stands. */
static bool commit(SweepRun *run, TaskList *solved, bool ok, Error *error)
{
    Error later;
    if (!ok)
        error = &later;
    if (!store(run, solved, error) || !sweep_output_commit(&run->output, error))
        return false;
    return ok;
}

static bool solve_pending(SweepRun *run, Error *error)
{
    RemoteWorkers *remote = run->options->remote;
    run->seconds_expected = seconds_left(&run->output.status);
    WorkerPool *pool =
        pool_start(run->study, run->options->device, run->options->threads, run->tasks_left, error);
    if (!pool)
        return false;
    TaskList solved = {0};
    bool ok = work_until_done(run, pool, &solved, error);
    /* A worker may be slow to stop, so nothing waits for one before it is stored. */
    if (run->tasks_left > 0)
        ok = commit(run, &solved, ok, error);
    pool_stop(pool, &solved);
    while (has_remote_workers(run)) {
        remote->serve(remote, NULL, &solved);
        if (solved.count > 0)
            ok = commit(run, &solved, ok, error);
        machine_sleep(SERVE_SECONDS);
    }
    return commit(run, &solved, ok, error);
}

static bool open_output(SweepRun *run, Error *error)
{
    const RunOptions *options = run->options;
    const CancelCallback cancel = {.proceed = report, .owner = run};
    const TaskStatus *status = &run->output.status;
    if (!sweep_output_open(&run->output, run->study, options->destination, cancel, error))
        return false;
    const size_t resumed = points_done(status);
    if (options->reuse && resumed < run->progress->total &&
        !reuse_points(&run->output, options->reuse, cancel, error))
        return false;
    run->progress->done = run->progress->earlier = points_done(status);
    run->progress->reused = run->progress->earlier - resumed;
    run->tasks_left = status->map.task_count - status->done_count;
    if (run->tasks_left > 0 && options->remote)
        return options->remote->start(options->remote, run->study, error);
    return true;
}

bool run_study(Study *study, const RunOptions *options, Outcome *outcome, Error *error)
{
    SweepRun run = {.study = study, .options = options, .progress = &outcome->progress};
    const ShardMap map = shard_map(study, options->destination.shard);
    *outcome = (Outcome){.progress.total = map.task_count * map.task_points};
    bool ok = open_output(&run, error);
    study_drop_inputs(study);
    if (ok)
        ok = run.tasks_left > 0 ? solve_pending(&run, error)
                                : sweep_output_commit(&run.output, error);
    if (ok && run.tasks_left > 0) {
        error_set(error, FAULT_STOPPED, "stopped with %zu of %zu points done", run.progress->done,
                  run.progress->total);
        ok = false;
    }
    if (ok) {
        run.progress->fraction = 1;
        report(&run);
        outcome->solved = run.output.kept;
        run.output.kept = NULL;
    }
    outcome->other_revision = run.output.other_revision;
    return sweep_output_close(&run.output, ok, error);
}
