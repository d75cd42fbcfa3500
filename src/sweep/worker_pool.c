#include "sweep/worker_pool.h"

#include "base/machine.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Workers pause when this much is waiting to be written. */
enum { MAX_SOLVED_BYTES = 1 << 21 };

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
    atomic_bool stopping;

    pthread_mutex_t mutex; /* for all below */
    pthread_cond_t work_ready, results_ready;
    TaskList queue, solved;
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

/* Solves the next point of a task, outside the lock, and returns the task to go on with, if any. */
static Task *solve_point(Worker *worker, Task *task)
{
    WorkerPool *pool = worker->pool;
    const Context context = {
        .threads = pool->threads_each, .proceed = note_progress, .owner = worker};
    Error error = {.fault = FAULT_NONE};
    pthread_mutex_unlock(&pool->mutex);
    worker->point = task_point(pool->study, task->number, task->points_solved);
    Task *solved = task_advance(pool->study, task, &context, &error);
    free(task);
    const bool goes_on = solved && !task_has_ended(solved);
    Task *rest = goes_on ? task_copy(solved) : NULL;
    const bool was_stopped = !solved && error.fault == FAULT_STOPPED;
    worker->done = 0;

    pthread_mutex_lock(&pool->mutex);
    if (solved) {
        pool->ended += task_has_ended(solved);
        pool->seconds_spent += solved->seconds;
        task_list_push(&pool->solved, solved);
    }
    if ((!solved && !was_stopped) || (goes_on && !rest))
        (void)OUT_OF_MEMORY(&pool->error);
    if (collector_should_wake(pool))
        pthread_cond_signal(&pool->results_ready);
    return rest;
}

static void work(Worker *worker)
{
    WorkerPool *pool = worker->pool;
    Task *task = NULL;
    pthread_mutex_lock(&pool->mutex);
    while (!pool->stopping) {
        if (!task)
            task = task_list_pop(&pool->queue);
        if (task && pool->solved.bytes < MAX_SOLVED_BYTES)
            task = solve_point(worker, task);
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
    pthread_cond_destroy(&pool->results_ready);
    pthread_cond_destroy(&pool->work_ready);
    pthread_mutex_destroy(&pool->mutex);
    task_list_free(&pool->queue);
    free(pool->workers);
    free(pool);
}

WorkerPool *pool_start(const Study *study, int threads, size_t tasks, Error *error)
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
    if (pool->workers && pthread_create(&pool->leader, NULL, run_team, pool) == 0)
        return pool;
    pool_free(pool);
    error_set(error, FAULT_RUNTIME, "cannot start a thread");
    return NULL;
}

void pool_assign(WorkerPool *pool, TaskList *tasks)
{
    pthread_mutex_lock(&pool->mutex);
    pool->assigned += tasks->count;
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
    pthread_mutex_unlock(&pool->mutex);
    return (size_t)lesser(pool->size * (1 + spare), MAX_QUEUE_DEPTH);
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
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->mutex);
    pthread_join(pool->leader, NULL);
    task_list_move(solved, &pool->solved);
    pool_free(pool);
}
