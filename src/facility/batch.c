#include "facility/batch.h"

#include "base/array.h"

typedef struct BatchRequest {
    bool running;
    int gpus;
    uint64_t arrival;
    int64_t minutes; /* left to run, or while it runs, the one at which it ends */
    /* Running requests form a ring through number 0, in order of starting. Unused ones form a list
       through `older`. */
    size_t older, newer;
} BatchRequest;

static bool push(GrowingHeap *growing, double due, size_t index)
{
    Heap *heap = &growing->heap;
    if (!array_reserve(&heap->entries, &growing->capacity, heap->count + 2, sizeof(HeapEntry)))
        return false;
    heap_push(heap, (HeapEntry){due, index});
    return true;
}

static bool enqueue(BatchScheduler *batch, size_t index)
{
    const BatchRequest *request = &batch->requests[index];
    batch->waiting |= UINT64_C(1) << (request->gpus - 1);
    return push(&batch->queues[request->gpus - 1], (double)request->arrival, index);
}

bool batch_submit(BatchScheduler *batch, int gpus, int64_t minutes)
{
    if (!array_reserve(&batch->requests, &batch->capacity, batch->count + 2, sizeof(BatchRequest)))
        return false;
    if (batch->count == 0)
        batch->requests[batch->count++] = (BatchRequest){0};
    size_t index = batch->first_unused;
    if (index)
        batch->first_unused = batch->requests[index].older;
    else
        index = batch->count++;
    batch->requests[index] =
        (BatchRequest){.gpus = gpus, .arrival = batch->arrivals++, .minutes = minutes};
    return enqueue(batch, index);
}

static bool start(BatchScheduler *batch, size_t index, int64_t minute)
{
    BatchRequest *ring = batch->requests, *request = &ring[index];
    request->running = true;
    request->minutes += minute;
    request->older = ring->older;
    request->newer = 0;
    ring[ring->older].newer = index;
    ring->older = index;
    batch->busy += request->gpus;
    return push(&batch->ends, (double)request->minutes, index);
}

/* A request that has work left goes back to its place in the queue. */
static bool stop(BatchScheduler *batch, size_t index, int64_t minute)
{
    BatchRequest *ring = batch->requests, *request = &ring[index];
    ring[request->older].newer = request->newer;
    ring[request->newer].older = request->older;
    batch->busy -= request->gpus;
    request->running = false;
    request->minutes -= minute;
    if (request->minutes > 0)
        return enqueue(batch, index);
    *request = (BatchRequest){.older = batch->first_unused};
    batch->first_unused = index;
    return true;
}

/* Takes the earliest request that fits in the idle GPUs off its queue; 0 if none does. */
static size_t dequeue(BatchScheduler *batch, int64_t idle)
{
    const uint64_t fitting = idle >= MAX_REQUEST_GPUS ? UINT64_MAX : (UINT64_C(1) << idle) - 1;
    GrowingHeap *earliest = NULL;
    for (uint64_t sizes = batch->waiting & fitting; sizes; sizes &= sizes - 1) {
        GrowingHeap *queue = &batch->queues[__builtin_ctzll(sizes)];
        if (!earliest || heap_next_due(&queue->heap) < heap_next_due(&earliest->heap))
            earliest = queue;
    }
    if (!earliest)
        return 0;
    if (earliest->heap.count == 1)
        batch->waiting &= ~(UINT64_C(1) << (earliest - batch->queues));
    return heap_pop(&earliest->heap);
}

bool batch_schedule(BatchScheduler *batch, int64_t minute, int64_t allowed)
{
    while (heap_next_due(&batch->ends.heap) <= (double)minute) {
        const size_t index = heap_pop(&batch->ends.heap);
        if (batch->requests[index].running && batch->requests[index].minutes == minute)
            stop(batch, index, minute);
    }
    while (batch->busy > allowed)
        if (!stop(batch, batch->requests->older, minute))
            return false;
    for (;;) {
        const size_t index = dequeue(batch, allowed - batch->busy);
        if (!index)
            return true;
        if (!start(batch, index, minute))
            return false;
    }
}

double batch_backlog(const BatchScheduler *batch, int64_t minute)
{
    double backlog = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const BatchRequest *request = &batch->requests[i];
        backlog += (double)(request->gpus * (request->minutes - (request->running ? minute : 0)));
    }
    return backlog;
}

void batch_free(BatchScheduler *batch)
{
    for (size_t i = 0; i < MAX_REQUEST_GPUS; i++)
        free(batch->queues[i].heap.entries);
    free(batch->ends.heap.entries);
    free(batch->requests);
}
