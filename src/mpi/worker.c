#include "mpi/ranks.h"

#include "base/machine.h"
#include "cli/gpu.h"
#include "cli/signals.h"
#include "mpi/wire.h"
#include "scenario/read.h"
#include "study/open.h"
#include "sweep/worker_pool.h"

#define HEARTBEAT_SECONDS 0.1

static Study *receive_study(void)
{
    Error error = {.fault = FAULT_RUNTIME, .message = "out of memory"};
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

/* NULL without --gpu. */
static Device *receive_device(void)
{
    char *name = wire_broadcast_text(NULL);
    if (!name)
        return NULL;
    Error error;
    Device *device = open_gpu(name, &error);
    if (!device)
        wire_abort(error.message);
    free(name);
    return device;
}

static void solve_until_told(WorkerPool *pool, size_t workers)
{
    TaskList solved = {0}, tasks = {0};
    for (;;) {
        const size_t depth = stop_requested() ? 0 : pool_queue_depth(pool);
        wire_send((Message){.wanted = depth - min_size(pool_backlog(pool), depth)}, &solved, 0);
        const Message answer = wire_receive(&tasks, 0);
        pool_assign(pool, &tasks);
        if (answer.is_last || stop_requested())
            return;
        const size_t backlog = pool_backlog(pool);
        if (backlog == 0) {
            machine_sleep(HEARTBEAT_SECONDS / 5); /* the last tasks are with other ranks */
            pool_collect(pool, 0, 0, &solved, &(Error){0});
            continue;
        }

        /* Come back while there is still work in hand, or as soon as a worker is free. */
        const size_t awaited = max_size(backlog / 2, min_size(backlog, workers) - 1);
        Error error;
        if (!pool_collect(pool, awaited, HEARTBEAT_SECONDS, &solved, &error))
            wire_abort(error.message);
    }
}

void work_for_root(void)
{
    Plan plan;
    wire_broadcast(&plan, sizeof plan);
    if (!plan.has_study)
        return;
    Study *study = receive_study();
    Device *device = receive_device();
    study->peak_bytes = plan.peak_bytes;
    study->memory = machine_memory();
    const int threads = plan.threads ? plan.threads : machine_cpus();
    Error error;
    WorkerPool *pool = pool_start(study, device, threads, study_tasks(study), &error);
    if (!pool)
        wire_abort(error.message);
    solve_until_told(pool, (size_t)pool_size(study, threads, study_tasks(study)));
    TaskList solved = {0};
    pool_stop(pool, &solved);
    wire_send((Message){.is_last = true}, &solved, 0);
    device_close(device);
    study_free(study);
}
