#include "sweep/run.h"

#include "base/machine.h"
#include "sweep/crew.h"

#define REPORT_SECONDS 0.1

typedef struct {
    const Study *study;
    const RunOptions *options;
    Ledger ledger;
    Progress *progress;
    double seconds_expected, seconds_solved; /* estimates, for the fraction */
    size_t unsolved;                         /* tasks not yet come back */
    size_t with_crew;
    bool stopped;
} Run;

bool run_prepare(Study *study, Destination destination, Error *error)
{
    return ledger_preview(study, destination, NULL, error) && study_survey(study, error);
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
    for (size_t slot = 0; slot < run->ledger.slots; slot++)
        if (!ledger_is_done(&run->ledger, slot))
            seconds += task_seconds(run->study, share_task(&run->ledger.share, slot));
    return seconds;
}

static size_t count_solved(Run *run, const Solved *list)
{
    Progress *progress = run->progress;
    size_t count = 0;
    for (; list; list = list->next, count++) {
        run->seconds_solved += task_seconds(run->study, list->task);
        progress->model_seconds += list->seconds;
        *(list->failure[0] ? &progress->failed : &progress->done) += study_task_points(run->study);
        if (list->failure[0]) {
            progress->failure = list->failure;
            report(run);
            progress->failure = NULL;
        }
    }
    run->unsolved -= count;
    return count;
}

static bool keep_crew_busy(Run *run, Crew *crew, Error *error)
{
    size_t tasks[CREW_QUEUE];
    const size_t dealt = ledger_deal(&run->ledger, tasks, CREW_QUEUE - run->with_crew);
    crew_assign(crew, tasks, dealt);
    run->with_crew += dealt;

    Solved *solved;
    const size_t low_water = run->with_crew < run->unsolved ? CREW_QUEUE / 2 : 0;
    const bool ok = crew_collect(crew, low_water, REPORT_SECONDS, &solved, error);
    run->with_crew -= count_solved(run, solved);
    return ledger_enter(&run->ledger, solved, error) && ok;
}

static bool solve_pending(Run *run, Error *error)
{
    run->seconds_expected = seconds_pending(run);
    Crew *crew = crew_start(run->study, run->options->threads, run->unsolved, error);
    if (!crew)
        return false;
    bool ok = true;
    while (ok && run->unsolved > 0 && report(run)) {
        ok = keep_crew_busy(run, crew, error);
        run->progress->fraction =
            lesser((run->seconds_solved + crew_headway(crew)) / run->seconds_expected, 1);
    }
    /* Save what is finished even after a failure, whose message then stands. */
    Error later;
    Solved *last = crew_dismiss(crew);
    count_solved(run, last);
    return ledger_enter(&run->ledger, last, ok ? error : &later) &&
           ledger_commit(&run->ledger, ok ? error : &later) && ok;
}

bool run_study(Study *study, const RunOptions *options, Outcome *outcome, Error *error)
{
    Run run = {.study = study, .options = options, .progress = &outcome->progress};
    const Share share = share_of(study, options->destination.shard);
    *outcome = (Outcome){.progress.total = share_slots(&share) * share.task_points};
    bool ok =
        ledger_open(&run.ledger, study, options->destination, (Patience){report, &run}, error);
    study_drop_inputs(study);
    run.progress->done = run.progress->earlier = run.ledger.slots_done * share.task_points;
    run.unsolved = run.ledger.slots - run.ledger.slots_done;

    ok = ok && (run.unsolved == 0 || solve_pending(&run, error));
    if (ok && run.unsolved > 0) {
        error_set(error, FAULT_STOPPED, "stopped with %zu of %zu points done", run.progress->done,
                  run.progress->total);
        ok = false;
    }
    if (ok) {
        run.progress->fraction = 1;
        report(&run);
        outcome->solved = run.ledger.only;
        run.ledger.only = NULL;
    }
    ledger_close(&run.ledger);
    return ok;
}
