/* What passes between rank 0, which keeps the result file, and the ranks that only solve.

   Rank 0 broadcasts a Brief and the study. From then on each other rank sends a Report, with the
   tasks that it has solved behind it, and waits for the answer: the number of new tasks, or
   NO_MORE, and those tasks. All ranks run one build, so structures travel as they are. */
#pragma once

#include "sweep/run.h"

#include <mpi.h>

typedef struct {
    bool has_study; /* false if there is nothing to solve */
    int threads;
    double peak_bytes;
} Brief;

typedef struct {
    size_t wanted;
    bool leaving; /* its last report, which gets no answer */
} Report;

#define NO_MORE SIZE_MAX

/* MPI's own waits spin, on a CPU that a solver needs; these sleep. Sizes are in bytes, and the
   first two need a multiple of 8. */
void wire_send(const void *message, size_t size, int rank);
void wire_receive(void *message, size_t size, int rank);
void wire_broadcast(void *message, size_t size);

/* Whether a message is waiting, and if so its sender and size. */
bool wire_peek(int *rank, size_t *size);

/* Rank 0 passes its text, which may be NULL; the others get a copy to free. */
char *wire_broadcast_text(char *text);

/* A rank that cannot go on would leave the others waiting, so it ends the job. */
_Noreturn void wire_abort(const char *why);

/* Rank 0's side, for `capsync run`; and its word that there is nothing, or nothing more, to do. */
RemoteWorkers *root_partners(void);
void root_dismiss(void);

/* The other ranks' side. */
void work_for_root(int cpu_sharers);
