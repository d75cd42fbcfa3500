#include "sweep/run.h"

#include "base/machine.h"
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
    size_t unsolved;                         /* tasks not yet come back */
    size_t with_crew;
    bool stopped;
} Run;

bool run_prepare(Study *study, const RunOptions *options, Error *error)
{
    return ledger_preview(study, options->destination, NULL, error) &&
           study_validate(study, true, error) &&
           (!options->reuse || reuse_check(study, options->reuse, error));
}

static bool report(void *owner)
{
    Run *run = owner;
    if (run->options->report && !run->options->report(run->progress, run->options->owner))
        run->stopped = true;
    return !run->stopped;
}

static double seconds_pending(const Run *run)
{
    if (run->unsolved == study_tasks(run->study))
        return run->study->seconds;
    double seconds = 0;
    for (size_t slot = 0; slot < run->output.slots; slot++)
        if (!ledger_is_done(&run->output, slot))
            seconds += task_seconds(run->study, share_task(&run->output.share, slot));
    return seconds;
}

static size_t count_solved(Run *run, const Solved *list)
{
    Progress *progress = run->progress;
    size_t count = 0;
    for (; list; list = list->next, count++) {
        run->seconds_solved += task_seconds(run->study, list->task);
        progress->model_seconds += list->seconds;
        for (size_t i = 0; i < study_task_points(run->study); i++) {
            const double status = list->records[i * run->study->layout.record_length];
            ++*(status == STATUS_DONE ? &progress->done : &progress->failed);
        }
        if (list->failure[0]) {
            progress->failure = list->failure;
            report(run);
            progress->failure = NULL;
        }
    }
    run->unsolved -= count;
    return count;
}

static bool enter(Run *run, Solved *list, Error *error)
{
    count_solved(run, list);
    return ledger_enter(&run->output, list, error);
}

static bool has_partners(const Run *run)
{
    return run->options->remote && run->options->remote->present > 0;
}

static bool keep_crew_busy(Run *run, WorkerPool *pool, Error *error)
{
    const size_t appetite = has_partners(run) ? crew_appetite(pool) : CREW_QUEUE;
    size_t tasks[CREW_QUEUE];
    const size_t dealt =
        ledger_deal(&run->output, tasks, appetite - min_size(run->with_crew, appetite));
    crew_assign(pool, tasks, dealt);
    run->with_crew += dealt;
    if (run->with_crew == 0) {
        machine_sleep(SERVE_SECONDS); /* the partners have all that is left */
        return true;
    }

    Solved *solved;
    const size_t low_water = run->output.next_slot < run->output.slots ? appetite / 2 : 0;
    const bool ok = crew_collect(
        pool, low_water, has_partners(run) ? SERVE_SECONDS : REPORT_SECONDS, &solved, error);
    run->with_crew -= count_solved(run, solved);
    return ledger_enter(&run->output, solved, error) && ok;
}

static bool work_until_done(Run *run, WorkerPool *pool, Error *error)
{
    RemoteWorkers *remote = run->options->remote;
    double report_at = 0;
    while (run->unsolved > 0 && !run->stopped) {
        if (machine_time() >= report_at) {
            report_at = machine_time() + REPORT_SECONDS / 2;
            run->progress->fraction =
                lesser((run->seconds_solved + crew_headway(pool)) / run->seconds_expected, 1);
            report(run);
        } else if (!keep_crew_busy(run, pool, error) ||
                   (remote &&
                    !enter(run, remote->serve(remote, &run->output, &run->stopped), error))) {
            return false;
        }
    }
    return true;
}

static bool solve_pending(Run *run, Error *error)
{
    run->seconds_expected = seconds_pending(run);
    WorkerPool *pool = crew_start(run->study, run->options->threads, run->unsolved, error);
    if (!pool)
        return false;
    bool ok = work_until_done(run, pool, error);

    /* Save what is finished before waiting for anyone, and even after a failure, whose message then
       stands. */
    Error later;
    if (run->unsolved > 0)
        ok = ledger_commit(&run->output, ok ? error : &later) && ok;
    ok = enter(run, crew_dismiss(pool), ok ? error : &later) && ok;
    for (bool left_early; has_partners(run); machine_sleep(SERVE_SECONDS))
        ok = enter(run, run->options->remote->serve(run->options->remote, NULL, &left_early),
                   ok ? error : &later) &&
             ok;
    return ledger_commit(&run->output, ok ? error : &later) && ok;
}

static bool open_ledger(Run *run, Error *error)
{
    const RunOptions *options = run->options;
    const CancelCallback cancel = {report, run};
    SweepOutput *output = &run->output;
    if (!ledger_open(output, run->study, options->destination, cancel, error))
        return false;
    const size_t resumed = output->slots_done, task_points = output->share.task_points;
    if (options->reuse && resumed < output->slots &&
        !reuse_points(output, options->reuse, cancel, error))
        return false;
    run->progress->done = run->progress->earlier = output->slots_done * task_points;
    run->progress->reused = (output->slots_done - resumed) * task_points;
    run->unsolved = output->slots - output->slots_done;
    return run->unsolved == 0 || !options->remote ||
           options->remote->start(options->remote, run->study, error);
}

bool run_study(Study *study, const RunOptions *options, Outcome *outcome, Error *error)
{
    Run run = {.study = study, .options = options, .progress = &outcome->progress};
    const Share share = share_of(study, options->destination.shard);
    *outcome = (Outcome){.progress.total = share_slots(&share) * share.task_points};
    bool ok = open_ledger(&run, error);
    study_drop_inputs(study);
    ok = ok && (run.unsolved > 0 ? solve_pending(&run, error) : ledger_commit(&run.output, error));
    if (ok && run.unsolved > 0) {
        error_set(error, FAULT_STOPPED, "stopped with %zu of %zu points done", run.progress->done,
                  run.progress->total);
        ok = false;
    }
    if (ok) {
        run.progress->fraction = 1;
        report(&run);
        outcome->solved = run.output.only;
        run.output.only = NULL;
    }
    ledger_close(&run.output);
    return ok;
}
