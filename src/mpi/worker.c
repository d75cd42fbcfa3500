/* The other ranks: each keeps a crew busy with tasks from rank 0, and touches no file. */
#include "mpi/wire.h"

#include "base/machine.h"
#include "cli/signals.h"
#include "scenario/read.h"
#include "sweep/worker_pool.h"

#include <stdlib.h>
#include <string.h>

#define HEARTBEAT_SECONDS 0.1

static Study *receive_study(void)
{
    Error error = {FAULT_RUNTIME, "out of memory"};
    Scenario *scenario = scenario_new();
    char *yaml = wire_broadcast_text(NULL);
    if (!scenario || !scenario_read_text(scenario, yaml, "the scenario", NULL, &error))
        wire_abort(error.message);
    free(yaml);
    for (size_t i = 0; i < key_count; i++)
        scenario->entries[i].contents = wire_broadcast_text(NULL);
    Study *study = study_open(scenario, &error);
    if (!study)
        wire_abort(error.message);
    study_drop_inputs(study);
    return study;
}

static size_t length_of(const Solved *list)
{
    size_t count = 0;
    for (; list; list = list->next)
        count++;
    return count;
}

static void send_report(const Study *study, Report report, Solved *list)
{
    const size_t size = sizeof report + length_of(list) * solved_bytes(study);
    char *message = malloc(size);
    if (!message)
        wire_abort("out of memory");
    char *at = mempcpy(message, &report, sizeof report);
    for (const Solved *solved = list; solved; solved = solved->next)
        at = mempcpy(at, solved, solved_bytes(study));
    solved_free_list(list);
    wire_send(message, size, 0);
    free(message);
}

static void solve_until_told(const Study *study, WorkerPool *pool)
{
    size_t held = 0, answer[1 + CREW_QUEUE];
    Solved *solved = NULL;
    for (;;) {
        const size_t appetite = crew_appetite(pool);
        const size_t wanted = stop_requested() ? 0 : appetite - min_size(held, appetite);
        send_report(study, (Report){wanted, false}, solved);
        wire_receive(answer, sizeof answer, 0);
        if (answer[0] == NO_MORE || stop_requested())
            return;
        crew_assign(pool, answer + 1, answer[0]);
        held += answer[0];
        if (held == 0)
            machine_sleep(HEARTBEAT_SECONDS / 5); /* the last tasks are with other ranks */

        /* Come back while there is still work in hand, or as soon as a solver is free. */
        const size_t solvers = (size_t)crew_solvers(pool);
        const size_t low_water = max_size(held / 2, min_size(held, solvers) - (held > 0));
        Error error;
        if (!crew_collect(pool, low_water, HEARTBEAT_SECONDS, &solved, &error))
            wire_abort(error.message);
        held -= length_of(solved);
    }
}

void work_for_root(int cpu_sharers)
{
    Brief brief;
    wire_broadcast(&brief, sizeof brief);
    if (!brief.has_study)
        return;
    Study *study = receive_study();
    study->peak_bytes = brief.peak_bytes;
    Error error;
    WorkerPool *pool = crew_start(study, brief.threads ? brief.threads : machine_cpus(cpu_sharers),
                                  study_tasks(study), &error);
    if (!pool)
        wire_abort(error.message);
    solve_until_told(study, pool);
    send_report(study, (Report){0, true}, crew_dismiss(pool));
    study_free(study);
}
