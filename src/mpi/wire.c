#include "mpi/wire.h"

#include "base/machine.h"
#include "cli/command.h"

enum { WORD = sizeof(uint64_t), EAGER_TRIES = 50 };

static void back_off(int *tries)
{
    if (*tries < EAGER_TRIES)
        ++*tries;
    else
        machine_sleep(5e-4);
}

static void await(MPI_Request *request)
{
    for (int tries = 0;; back_off(&tries)) {
        int done;
        MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE);
        if (done)
            return;
    }
}

void wire_broadcast(void *data, size_t size)
{
    MPI_Request request;
    MPI_Ibcast(data, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    await(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void wire_send(Message message, TaskList *tasks, int rank)
{
    Buffer buffer = {0};
    buffer_append(&buffer, &message, sizeof message);
    task_list_pack(tasks, &buffer);
    task_list_free(tasks);
    if (buffer.out_of_memory)
        wire_abort("out of memory");
    MPI_Request request;
    MPI_Isend(buffer.bytes, (int)(buffer.size / WORD), MPI_UINT64_T, rank, 0, MPI_COMM_WORLD,
              &request);
    await(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    free(buffer.bytes);
}

static bool probe(int rank, MPI_Status *status)
{
    int found;
    MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &found, status);
    return found;
}

Message wire_receive(TaskList *tasks, int rank)
{
    MPI_Status status;
    int tries = 0, words;
    while (!probe(rank, &status))
        back_off(&tries);
    MPI_Get_count(&status, MPI_UINT64_T, &words);
    const size_t size = (size_t)words * WORD;
    Message *received = malloc(size);
    if (!received)
        wire_abort("out of memory");
    MPI_Request request;
    MPI_Irecv(received, words, MPI_UINT64_T, rank, 0, MPI_COMM_WORLD, &request);
    await(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    const Message message = *received;
    if (!task_list_unpack(tasks, (const char *)(received + 1), size - sizeof message))
        wire_abort("out of memory");
    free(received);
    return message;
}

bool wire_peek(int *rank)
{
    MPI_Status status;
    if (!probe(MPI_ANY_SOURCE, &status))
        return false;
    *rank = status.MPI_SOURCE;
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
