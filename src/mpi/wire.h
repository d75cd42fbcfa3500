/* What passes between rank 0, which keeps the result file, and the ranks that only solve.

   Rank 0 broadcasts a Plan and the study. From then on each other rank sends a Message with the
   points that it has solved, and waits for one with new tasks. All ranks run one build, so
   structures travel as they are. */
#pragma once

#include "sweep/task_list.h"

#include <mpi.h>

typedef struct {
    bool has_study; /* false if there is nothing to solve */
    int threads;
    double peak_bytes;
} Plan;

typedef struct {
    size_t wanted; /* how many tasks a worker asks for */
    bool is_last;  /* from a worker, it gets no answer; from rank 0, it tells the worker to stop */
} Message;

/* MPI's own waits spin, on a CPU that a worker needs. These sleep. */
void wire_broadcast(void *data, size_t size);

/* Rank 0 passes its text, which may be NULL; the others get a copy to free. */
char *wire_broadcast_text(char *text);

/* Sends the tasks with the message, and frees them. */
void wire_send(Message message, TaskList *tasks, int rank);

/* Waits for a message from a rank, and adds its tasks to the list. */
Message wire_receive(TaskList *tasks, int rank);

/* Whether any rank has a message waiting, and if so which. */
bool wire_peek(int *rank);

/* A rank that cannot go on would leave the others waiting, so it ends the job. */
_Noreturn void wire_abort(const char *why);
