#include "mpi/wire.h"

#include "base/machine.h"
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), EAGER_TRIES = 50 };

static void await(MPI_Request *request)
{
    int done = 0;
    for (int tries = 0; MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE), !done;)
        if (tries < EAGER_TRIES)
            tries++;
        else
            machine_sleep(5e-4);
}

void wire_send(const void *message, size_t size, int rank)
{
    MPI_Request request;
    MPI_Isend(message, (int)(size / WORD), MPI_UINT64_T, rank, 0, MPI_COMM_WORLD, &request);
    await(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void wire_receive(void *message, size_t size, int rank)
{
    MPI_Request request;
    MPI_Irecv(message, (int)(size / WORD), MPI_UINT64_T, rank, 0, MPI_COMM_WORLD, &request);
    await(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void wire_broadcast(void *message, size_t size)
{
    MPI_Request request;
    MPI_Ibcast(message, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    await(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

bool wire_peek(int *rank, size_t *size)
{
    int found, words;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status);
    if (!found)
        return false;
    MPI_Get_count(&status, MPI_UINT64_T, &words);
    *rank = status.MPI_SOURCE;
    *size = (size_t)words * WORD;
    return true;
}

char *wire_broadcast_text(char *text)
{
    size_t size = text ? strlen(text) + 1 : 0;
    wire_broadcast(&size, sizeof size);
    if (size == 0)
        return NULL;
    if (!text && !(text = malloc(size)))
        wire_abort("out of memory");
    wire_broadcast(text, size);
    return text;
}

void wire_abort(const char *why)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    say("rank %d: %s", rank, why);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}
