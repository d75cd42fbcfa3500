/* Rank 0: an ordinary `capsync run`, whose partners are the other ranks. */
#include "mpi/wire.h"

#include "scenario/write.h"
#include "sweep/worker_pool.h"

#include <stdlib.h>
#include <string.h>

static const Study *shared_study;

static bool start(RemoteWorkers *remote, const Study *study, Error *error)
{
    char *yaml = scenario_to_yaml(study->scenario, study->in_use);
    if (!yaml)
        return OUT_OF_MEMORY(error);
    shared_study = study;
    wire_broadcast(&(Brief){true, remote->threads, study->peak_bytes}, sizeof(Brief));
    wire_broadcast_text(yaml);
    for (size_t i = 0; i < key_count; i++)
        wire_broadcast_text(study->scenario->entries[i].contents);
    free(yaml);
    MPI_Comm_size(MPI_COMM_WORLD, &remote->present);
    remote->present--;
    return true;
}

static Report take_report(int rank, size_t size, Solved **list)
{
    char *message = malloc(size);
    if (!message)
        wire_abort("out of memory");
    wire_receive(message, size, rank);
    Report report;
    memcpy(&report, message, sizeof report);
    for (size_t at = sizeof report; at < size; at += solved_bytes(shared_study)) {
        Solved *solved = solved_new(shared_study, 0);
        if (!solved)
            wire_abort("out of memory");
        memcpy(solved, message + at, solved_bytes(shared_study));
        solved->next = *list;
        *list = solved;
    }
    free(message);
    return report;
}

static Solved *serve(RemoteWorkers *remote, SweepOutput *output, bool *stopped)
{
    Solved *list = NULL;
    int rank;
    size_t size;
    /* One round at most, so that the file and rank 0's own crew get their turn. */
    for (int turns = remote->present; turns > 0 && wire_peek(&rank, &size); turns--) {
        const Report report = take_report(rank, size, &list);
        if (report.leaving) {
            remote->present--;
            *stopped = true;
            continue;
        }
        size_t answer[1 + CREW_QUEUE];
        const size_t count = output ? ledger_deal(output, answer + 1, report.wanted) : 0;
        answer[0] = output ? count : NO_MORE;
        wire_send(answer, (1 + count) * sizeof *answer, rank);
    }
    return list;
}

static RemoteWorkers ranks = {start, serve};

RemoteWorkers *root_partners(void)
{
    return &ranks;
}

void root_dismiss(void)
{
    if (!shared_study)
        wire_broadcast(&(Brief){.has_study = false}, sizeof(Brief));
    else if (ranks.present > 0)
        wire_abort("the run ended before the other ranks could be told");
}
