#include "sweep/device_feed.h"

#include "dde/kernel/batch.h"
#include "sweep/placements.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MAX_FEEDERS = 8 };

struct DeviceFeed {
    const Study *study;
    Device *device;
    Delivery *deliver;
    void *owner;
    pthread_t threads[MAX_FEEDERS];
    size_t thread_count;
    atomic_bool stopping, has_failed;
    Placement after_failure; /* set before `has_failed` */

    pthread_mutex_t mutex; /* for the lists, and for setting that */
    pthread_cond_t work_ready;
    TaskList begun, fresh; /* continuations that have begun go first, so that few hold a state */
};

typedef struct {
    DeviceFeed *feed;
    Context context;
    KernelBatch *batch; /* made when it is first needed */
    Assignment *in_batch[MAX_BATCH_POINTS];
    size_t count;
} Feeder;

void assignment_free(Assignment *assignment)
{
    kernel_run_free(assignment->run);
    free(assignment->task);
    free(assignment);
}

static bool goes_on(const Context *context, double done)
{
    (void)done;
    return !((DeviceFeed *)context->owner)->stopping;
}

static void note_failure(DeviceFeed *feed, const Error *error)
{
    pthread_mutex_lock(&feed->mutex);
    if (!feed->has_failed) {
        feed->after_failure =
            placement_on_cpu(phrase_format("the device failed: %.100s", error->message).text);
        feed->after_failure.device_failed = true;
        feed->has_failed = true;
    }
    pthread_mutex_unlock(&feed->mutex);
}

static void deliver_to_cpu(const DeviceFeed *feed, Assignment *assignment, Placement placement)
{
    kernel_run_free(assignment->run);
    *assignment = (Assignment){.task = assignment->task, .placement = placement};
    feed->deliver(feed->owner, assignment);
}

static void solve_batch(Feeder *feeder)
{
    DeviceFeed *feed = feeder->feed;
    Error error;
    const bool ok = kernel_batch_solve(feeder->batch, &feeder->context, &error);
    if (!ok && error.fault != FAULT_STOPPED)
        note_failure(feed, &error);
    for (size_t i = 0; i < feeder->count; i++) {
        if (ok)
            feed->deliver(feed->owner, feeder->in_batch[i]);
        else if (error.fault == FAULT_STOPPED)
            assignment_free(feeder->in_batch[i]);
        else
            deliver_to_cpu(feed, feeder->in_batch[i], feed->after_failure);
    }
    feeder->count = 0;
}

static void add_to_batch(Feeder *feeder, Assignment *assignment)
{
    DeviceFeed *feed = feeder->feed;
    KernelRun *run = assignment->run;
    Error error;
    if (!feeder->batch && !(feeder->batch = kernel_batch_new(feed->device, &error))) {
        note_failure(feed, &error);
        deliver_to_cpu(feed, assignment, feed->after_failure);
        return;
    }
    if (!kernel_batch_has_room(feeder->batch, run))
        solve_batch(feeder);
    if (!kernel_batch_add(feeder->batch, run)) {
        deliver_to_cpu(feed, assignment, placement_on_cpu("out of memory"));
        return;
    }
    assignment->placement.is_on_device = true;
    assignment->bytes = sizeof *run + run->input_bytes + run->output_bytes;
    feeder->in_batch[feeder->count++] = assignment;
}

static void place_task(Feeder *feeder, Task *task)
{
    DeviceFeed *feed = feeder->feed;
    Assignment *assignment = malloc(sizeof *assignment);
    if (!assignment) {
        free(task);
        feed->deliver(feed->owner, NULL);
        return;
    }
    *assignment = (Assignment){.task = task};
    if (feed->has_failed) {
        deliver_to_cpu(feed, assignment, feed->after_failure);
        return;
    }
    Phrase why;
    assignment->run = task_kernel_run(feed->study, task, &feeder->context, &why);
    if (assignment->run)
        add_to_batch(feeder, assignment);
    else
        deliver_to_cpu(feed, assignment, placement_on_cpu(why.text));
}

/* NULL if the feed is stopping, or if there is none and the caller has other things to do. */
static Task *next_task(DeviceFeed *feed, bool may_wait)
{
    pthread_mutex_lock(&feed->mutex);
    while (may_wait && !feed->stopping && feed->begun.count + feed->fresh.count == 0)
        pthread_cond_wait(&feed->work_ready, &feed->mutex);
    Task *task =
        feed->stopping ? NULL : task_list_pop(feed->begun.count ? &feed->begun : &feed->fresh);
    pthread_mutex_unlock(&feed->mutex);
    return task;
}

static void *run_feeder(void *argument)
{
    DeviceFeed *feed = argument;
    Feeder feeder = {.feed = feed, .context = {.threads = 1, .proceed = goes_on, .owner = feed}};
    while (!feed->stopping || feeder.count > 0) {
        Task *task = next_task(feed, feeder.count == 0);
        if (task)
            place_task(&feeder, task);
        else if (feeder.count > 0)
            solve_batch(&feeder);
    }
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the loop ends only once the batch is empty
    kernel_batch_free(feeder.batch);
    return NULL;
}

/* Setting a point up costs about half as much as finishing it. With two threads, one sets up while
   the other's batch runs. Each holds about three times a batch's bytes. */
static size_t feeder_count(const Study *study, int workers)
{
    const double fitting = study->memory / 4 / (3.0 * BATCH_BYTES);
    return (size_t)clamp(lesser(greater(workers / 2.0, 2), fitting), 1, MAX_FEEDERS);
}

DeviceFeed *feed_start(const Study *study, Device *device, int workers, Delivery *deliver,
                       void *owner)
{
    DeviceFeed *feed = malloc(sizeof *feed);
    if (!feed)
        return NULL;
    *feed = (DeviceFeed){.study = study, .device = device, .deliver = deliver, .owner = owner};
    pthread_mutex_init(&feed->mutex, NULL);
    pthread_cond_init(&feed->work_ready, NULL);
    while (feed->thread_count < feeder_count(study, workers) &&
           pthread_create(&feed->threads[feed->thread_count], NULL, run_feeder, feed) == 0)
        feed->thread_count++;
    if (feed->thread_count > 0)
        return feed;
    feed_stop(feed);
    return NULL;
}

size_t feed_capacity(const DeviceFeed *feed)
{
    return feed->thread_count * MAX_BATCH_POINTS;
}

void feed_add(DeviceFeed *feed, TaskList *tasks)
{
    if (tasks->count == 0)
        return;
    pthread_mutex_lock(&feed->mutex);
    for (Task *task; (task = task_list_pop(tasks));)
        task_list_push(task->points_solved > 0 ? &feed->begun : &feed->fresh, task);
    pthread_cond_broadcast(&feed->work_ready);
    pthread_mutex_unlock(&feed->mutex);
}

void feed_stop(DeviceFeed *feed)
{
    pthread_mutex_lock(&feed->mutex);
    feed->stopping = true;
    pthread_cond_broadcast(&feed->work_ready);
    pthread_mutex_unlock(&feed->mutex);
    for (size_t i = 0; i < feed->thread_count; i++)
        pthread_join(feed->threads[i], NULL);
    pthread_cond_destroy(&feed->work_ready);
    pthread_mutex_destroy(&feed->mutex);
    task_list_free(&feed->begun);
    task_list_free(&feed->fresh);
    free(feed);
}
