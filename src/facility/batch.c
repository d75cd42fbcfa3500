#include "facility/batch.h"

#include "base/array.h"

typedef struct BatchJob {
    enum { UNUSED, QUEUED, RUNNING } state;
    int gpus;
    uint64_t arrival;
    int64_t minutes; /* left to run, or while it runs, the one at which it ends */
    /* Running jobs form a ring through job 0, in order of starting. Unused ones form a list. */
    size_t older, newer;
} Job;

static void push(Batch *batch, GrowingHeap *growing, double due, size_t job)
{
    if (array_reserve(&growing->heap.entries, &growing->room, growing->heap.count + 2,
                      sizeof(HeapEntry)))
        heap_push(&growing->heap, (HeapEntry){due, job});
    else
        batch->out_of_memory = true;
}

static void enqueue(Batch *batch, size_t index)
{
    Job *job = &batch->jobs[index];
    job->state = QUEUED;
    push(batch, &batch->queues[job->gpus - 1], (double)job->arrival, index);
    batch->waiting |= (uint64_t)!batch->out_of_memory << (job->gpus - 1);
}

void batch_submit(Batch *batch, int gpus, int64_t minutes)
{
    if (!array_reserve(&batch->jobs, &batch->job_room, batch->job_count + 2, sizeof(Job))) {
        batch->out_of_memory = true;
        return;
    }
    if (batch->job_count == 0)
        batch->jobs[batch->job_count++] = (Job){UNUSED};
    const size_t index = batch->free_job ? batch->free_job : batch->job_count++;
    batch->free_job = batch->free_job ? batch->jobs[index].older : 0;
    batch->jobs[index] = (Job){QUEUED, gpus, batch->arrivals++, minutes};
    enqueue(batch, index);
}

static void start(Batch *batch, size_t index, int64_t minute)
{
    Job *jobs = batch->jobs, *job = &jobs[index];
    job->state = RUNNING;
    job->minutes += minute;
    job->older = jobs->older;
    job->newer = 0;
    jobs->older = jobs[jobs->older].newer = index;
    batch->busy += job->gpus;
    push(batch, &batch->ends, (double)job->minutes, index);
}

static void stop(Batch *batch, size_t index, int64_t minute)
{
    Job *jobs = batch->jobs, *job = &jobs[index];
    jobs[job->older].newer = job->newer;
    jobs[job->newer].older = job->older;
    batch->busy -= job->gpus;
    job->minutes -= minute;
    if (job->minutes > 0) {
        enqueue(batch, index);
        return;
    }
    *job = (Job){UNUSED, .older = batch->free_job};
    batch->free_job = index;
}

/* The queue whose first job is the earliest to fit; NULL if none does. */
static GrowingHeap *next_to_fit(Batch *batch, int64_t idle)
{
    GrowingHeap *earliest = NULL;
    uint64_t sizes =
        batch->waiting & (idle >= MAX_JOB_GPUS ? UINT64_MAX : (UINT64_C(1) << idle) - 1);
    for (; sizes; sizes &= sizes - 1) {
        GrowingHeap *queue = &batch->queues[__builtin_ctzll(sizes)];
        if (!earliest || heap_next_due(&queue->heap) < heap_next_due(&earliest->heap))
            earliest = queue;
    }
    return earliest;
}

void batch_schedule(Batch *batch, int64_t minute, int64_t allowed)
{
    while (heap_next_due(&batch->ends.heap) <= (double)minute) {
        const size_t index = heap_pop(&batch->ends.heap);
        if (batch->jobs[index].state == RUNNING && batch->jobs[index].minutes == minute)
            stop(batch, index, minute);
    }
    while (batch->busy > allowed)
        stop(batch, batch->jobs->older, minute);
    for (GrowingHeap *queue; (queue = next_to_fit(batch, allowed - batch->busy));) {
        start(batch, heap_pop(&queue->heap), minute);
        if (queue->heap.count == 0)
            batch->waiting &= ~(UINT64_C(1) << (queue - batch->queues));
    }
}

double batch_backlog(const Batch *batch, int64_t minute)
{
    double backlog = 0;
    for (size_t i = 0; i < batch->job_count; i++) {
        const Job *job = &batch->jobs[i];
        backlog += (double)(job->gpus * (job->minutes - (job->state == RUNNING ? minute : 0)));
    }
    return backlog;
}

void batch_free(Batch *batch)
{
    for (size_t i = 0; i < MAX_JOB_GPUS; i++)
        free(batch->queues[i].heap.entries);
    free(batch->ends.heap.entries);
    free(batch->jobs);
}
