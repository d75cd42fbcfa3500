#include "mpi/ranks.h"

#include "mpi/wire.h"
#include "scenario/write.h"

static bool has_sent_study;

static bool start(RemoteWorkers *remote, const Study *study, Error *error)
{
    char *yaml = scenario_to_yaml(study->scenario, study->in_use);
    if (!yaml)
        return OUT_OF_MEMORY(error);
    Plan plan = {.has_study = true, .threads = remote->threads, .peak_bytes = study->peak_bytes};
    wire_broadcast(&plan, sizeof plan);
    wire_broadcast_text(yaml);
    for (size_t i = 0; i < key_count; i++)
        wire_broadcast_text(study->scenario->entries[i].contents);
    wire_broadcast_text((char *)remote->device);
    free(yaml);
    has_sent_study = true;
    MPI_Comm_size(MPI_COMM_WORLD, &remote->present);
    remote->present--;
    return true;
}

/* One round at most, so that the file and rank 0's own pool get their turn. */
static bool serve(RemoteWorkers *remote, TaskStatus *status, TaskList *solved)
{
    const int present = remote->present;
    int rank;
    for (int turn = 0; turn < present && wire_peek(&rank); turn++) {
        const Message request = wire_receive(solved, rank);
        if (request.is_last) {
            remote->present--;
            continue;
        }
        TaskList tasks = {0};
        Error error;
        if (status && !hand_out_tasks(status, request.wanted, &tasks, &error))
            wire_abort(error.message);
        wire_send((Message){.is_last = !status}, &tasks, rank);
    }
    return remote->present == present;
}

RemoteWorkers other_ranks = {.start = start, .serve = serve};

void release_other_ranks(void)
{
    if (!has_sent_study)
        wire_broadcast(&(Plan){.has_study = false}, sizeof(Plan));
    else if (other_ranks.present > 0)
        wire_abort("the run ended before the other ranks could be told");
}
