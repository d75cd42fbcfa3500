#include "sweep/worker_pool.h"

#include "base/machine.h"
#include "sweep/device_feed.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Workers pause when this much is waiting to be written. */
enum { MAX_SOLVED_BYTES = 1 << 21 };

/* The device's feed pauses when this much is waiting to be finished. */
enum { MAX_DELIVERED_BYTES = 1 << 26 };

/* A smaller point is not worth starting threads for. */
#define SHARED_POINT_BYTES 2e6

/* About how long another process takes to answer a request for tasks. */
#define FETCH_SECONDS 0.03

typedef struct {
    _Alignas(CACHE_LINE) WorkerPool *pool;
    atomic_size_t point;
    _Atomic double done; /* the share of that point */
} Worker;

struct WorkerPool {
    const Study *study;
    int size, threads_each;
    Worker *workers;
    pthread_t leader;
    DeviceFeed *feed; /* NULL without a device; with one, tasks come by it and not by `queue` */
    atomic_bool stopping;

    pthread_mutex_t mutex; /* for all below */
    pthread_cond_t work_ready, results_ready, room_ready;
    TaskList queue, solved;
    Assignment *first_delivered, *last_delivered;
    size_t delivered_bytes, points_on_device;
    size_t assigned, ended; /* running counts of tasks */
    double seconds_spent;
    size_t awaited_backlog;
    Error error;
};

static bool note_progress(const Context *context, double done)
{
    Worker *worker = context->owner;
    atomic_store_explicit(&worker->done, done, memory_order_relaxed);
    return !atomic_load_explicit(&worker->pool->stopping, memory_order_relaxed);
}

static bool collector_should_wake(const WorkerPool *pool)
{
    return pool->assigned - pool->ended <= pool->awaited_backlog ||
           pool->solved.bytes >= MAX_SOLVED_BYTES || pool->error.fault != FAULT_NONE;
}

/* Solves the next point of a task, outside the lock, and returns the task to go on with, if any.
   `assignment` is what the task came in, if it came by the device's feed. */
static Task *solve_point(Worker *worker, Task *task, Assignment *assignment)
{
    WorkerPool *pool = worker->pool;
    const Context context = {.threads = pool->threads_each,
                             .proceed = note_progress,
                             .owner = worker,
                             .kernel_run = assignment ? assignment->run : NULL};
    Error error = {.fault = FAULT_NONE};
    pthread_mutex_unlock(&pool->mutex);
    worker->point = task_point(pool->study, task->number, task->points_solved);
    Task *solved = task_advance(pool->study, task, &context, &error);
    if (solved && assignment)
        solved->placement = assignment->placement;
    if (assignment)
        assignment_free(assignment);
    else
        free(task);
    const bool goes_on = solved && !task_has_ended(solved);
    Task *rest = goes_on ? task_copy(solved) : NULL;
    const bool was_stopped = !solved && error.fault == FAULT_STOPPED;
    worker->done = 0;

    pthread_mutex_lock(&pool->mutex);
    if (solved) {
        pool->ended += task_has_ended(solved);
        pool->seconds_spent += solved->seconds;
        pool->points_on_device += solved->placement.is_on_device;
        task_list_push(&pool->solved, solved);
    }
    if ((!solved && !was_stopped) || (goes_on && !rest))
        (void)OUT_OF_MEMORY(&pool->error);
    if (collector_should_wake(pool))
        pthread_cond_signal(&pool->results_ready);
    return rest;
}

static void take_delivery(void *owner, Assignment *assignment)
{
    WorkerPool *pool = owner;
    pthread_mutex_lock(&pool->mutex);
    while (pool->delivered_bytes >= MAX_DELIVERED_BYTES && !pool->stopping)
        pthread_cond_wait(&pool->room_ready, &pool->mutex);
    if (assignment) {
        *(pool->first_delivered ? &pool->last_delivered->next : &pool->first_delivered) =
            assignment;
        pool->last_delivered = assignment;
        pool->delivered_bytes += assignment->bytes;
        pthread_cond_signal(&pool->work_ready);
    } else {
        (void)OUT_OF_MEMORY(&pool->error);
    }
    pthread_mutex_unlock(&pool->mutex);
}

static Assignment *next_delivered(WorkerPool *pool)
{
    Assignment *assignment = pool->first_delivered;
    pool->first_delivered = assignment->next;
    pool->delivered_bytes -= assignment->bytes;
    pthread_cond_signal(&pool->room_ready);
    return assignment;
}

/* A continuation goes back to the feed for its next point. */
static void solve_delivered(Worker *worker)
{
    Assignment *assignment = next_delivered(worker->pool);
    Task *task = solve_point(worker, assignment->task, assignment);
    TaskList rest = {0};
    if (task)
        task_list_push(&rest, task);
    feed_add(worker->pool->feed, &rest);
}

static void work(Worker *worker)
{
    WorkerPool *pool = worker->pool;
    Task *task = NULL;
    pthread_mutex_lock(&pool->mutex);
    while (!pool->stopping) {
        if (!task)
            task = task_list_pop(&pool->queue);
        const bool has_room = pool->solved.bytes < MAX_SOLVED_BYTES;
        if (task && has_room)
            task = solve_point(worker, task, NULL);
        else if (pool->first_delivered && has_room)
            solve_delivered(worker);
        else
            pthread_cond_wait(&pool->work_ready, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
    free(task);
}

static void *run_team(void *argument)
{
    WorkerPool *pool = argument;
    const int cpu = sched_getcpu();
#pragma omp parallel num_threads(pool->size * pool->threads_each)
    {
        machine_move_thread(cpu, omp_get_thread_num());
        if (pool->size > 1)
            work(&pool->workers[omp_get_thread_num()]);
    }
    if (pool->size == 1)
        work(pool->workers); /* outside the team, whose threads the point can then use */
    return NULL;
}

int pool_size(const Study *study, int threads, size_t tasks)
{
    const double fitting = tasks > 1 ? floor(study->memory / study->peak_bytes) : 1;
    return (int)clamp(lesser((double)tasks, fitting), 1, threads);
}

static void pool_free(WorkerPool *pool)
{
    if (pool->feed)
        feed_stop(pool->feed);
    while (pool->first_delivered)
        assignment_free(next_delivered(pool));
    pthread_cond_destroy(&pool->room_ready);
    pthread_cond_destroy(&pool->results_ready);
    pthread_cond_destroy(&pool->work_ready);
    pthread_mutex_destroy(&pool->mutex);
    task_list_free(&pool->queue);
    free(pool->workers);
    free(pool);
}

WorkerPool *pool_start(const Study *study, Device *device, int threads, size_t tasks, Error *error)
{
    WorkerPool *pool = calloc(1, sizeof *pool);
    if (!pool) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    pool->study = study;
    pool->size = pool_size(study, threads, tasks);
    pool->threads_each = pool->size == 1 && study->peak_bytes > SHARED_POINT_BYTES ? threads : 1;
    pool->workers = aligned_alloc(_Alignof(Worker), (size_t)pool->size * sizeof(Worker));
    for (int i = 0; pool->workers && i < pool->size; i++)
        pool->workers[i] = (Worker){.pool = pool};

    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&pool->results_ready, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_cond_init(&pool->work_ready, NULL);
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->room_ready, NULL);
    if (device)
        pool->feed = feed_start(study, device, pool->size, take_delivery, pool);
    if (pool->workers && (pool->feed || !device) &&
        pthread_create(&pool->leader, NULL, run_team, pool) == 0)
        return pool;
    pool_free(pool);
    error_set(error, FAULT_RUNTIME, "cannot start a thread");
    return NULL;
}

void pool_assign(WorkerPool *pool, TaskList *tasks)
{
    pthread_mutex_lock(&pool->mutex);
    pool->assigned += tasks->count;
    if (pool->feed)
        feed_add(pool->feed, tasks);
    else
        task_list_move(&pool->queue, tasks);
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->mutex);
}

size_t pool_backlog(WorkerPool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    const size_t backlog = pool->assigned - pool->ended;
    pthread_mutex_unlock(&pool->mutex);
    return backlog;
}

size_t pool_queue_depth(WorkerPool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    const double spare =
        pool->ended ? FETCH_SECONDS * (double)pool->ended / pool->seconds_spent : 0;
    /* A device's share grows as it solves points, so that no rank takes all of a small sweep. */
    const size_t for_device =
        pool->feed ? min_size(pool->points_on_device, feed_capacity(pool->feed)) : 0;
    pthread_mutex_unlock(&pool->mutex);
    return (size_t)lesser(pool->size * (1 + spare), MAX_QUEUE_DEPTH) + for_device;
}

size_t pool_full_depth(const WorkerPool *pool)
{
    return MAX_QUEUE_DEPTH + (pool->feed ? feed_capacity(pool->feed) : 0);
}

bool pool_collect(WorkerPool *pool, size_t backlog, double seconds, TaskList *solved, Error *error)
{
    const double end = machine_time() + seconds;
    const struct timespec deadline = {.tv_sec = (time_t)end,
                                      .tv_nsec = (long)(1e9 * (end - floor(end)))};
    pthread_mutex_lock(&pool->mutex);
    pool->awaited_backlog = backlog;
    while (!collector_should_wake(pool))
        if (pthread_cond_timedwait(&pool->results_ready, &pool->mutex, &deadline) != 0)
            break;
    task_list_move(solved, &pool->solved);
    const bool ok = pool->error.fault == FAULT_NONE;
    if (!ok)
        *error = pool->error;
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->mutex);
    return ok;
}

double pool_seconds_in_hand(WorkerPool *pool)
{
    double seconds = 0;
    for (int i = 0; i < pool->size; i++)
        seconds += pool->workers[i].done * point_seconds(pool->study, pool->workers[i].point);
    return seconds;
}

void pool_stop(WorkerPool *pool, TaskList *solved)
{
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->room_ready);
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->mutex);
    pthread_join(pool->leader, NULL);
    task_list_move(solved, &pool->solved);
    pool_free(pool);
}
