#include "sweep/worker_pool.h"

#include "base/machine.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Solvers pause when this much is waiting to be written. */
enum { OUTBOX_BYTES = 1 << 21 };

/* A smaller task is not worth starting threads for. */
#define SHARED_TASK_BYTES 2e6

typedef struct {
    _Alignas(64) WorkerPool *pool; /* a cache line each */
    atomic_size_t task;
    _Atomic double done;
} Worker;

struct WorkerPool {
    const Study *study;
    int size, threads_each;
    Worker *workers;
    pthread_t leader;
    atomic_bool dismissed;

    pthread_mutex_t mutex; /* for all below */
    pthread_cond_t work_ready, results_ready;
    size_t queue[CREW_QUEUE];
    size_t assigned, taken, solved; /* running counts */
    double seconds_spent;
    size_t wake_at; /* the collector waits for this few unsolved */
    Solved *outbox;
    size_t outbox_bytes;
    Error error;
};

static bool note_headway(const Context *context, double done)
{
    Worker *worker = context->owner;
    atomic_store_explicit(&worker->done, done, memory_order_relaxed);
    return !atomic_load_explicit(&worker->pool->dismissed, memory_order_relaxed);
}

static bool collector_should_wake(const WorkerPool *pool)
{
    return pool->assigned - pool->solved <= pool->wake_at || pool->outbox_bytes >= OUTBOX_BYTES ||
           pool->error.fault != FAULT_NONE;
}

static void hand_in(WorkerPool *pool, Solved *solved, const Error *error)
{
    if (solved) {
        solved->next = pool->outbox;
        pool->outbox = solved;
        pool->outbox_bytes += solved_bytes(pool->study);
        pool->solved++;
        pool->seconds_spent += solved->seconds;
    } else if (error->fault != FAULT_STOPPED) {
        pool->error = *error;
    }
    if (collector_should_wake(pool))
        pthread_cond_signal(&pool->results_ready);
}

static void work(Worker *worker)
{
    WorkerPool *pool = worker->pool;
    const Context context = {pool->threads_each, note_headway, worker};
    pthread_mutex_lock(&pool->mutex);
    while (!pool->dismissed) {
        if (pool->taken == pool->assigned || pool->outbox_bytes >= OUTBOX_BYTES) {
            pthread_cond_wait(&pool->work_ready, &pool->mutex);
            continue;
        }
        worker->task = pool->queue[pool->taken++ % CREW_QUEUE];
        pthread_mutex_unlock(&pool->mutex);
        Error error;
        Solved *solved = task_solve(pool->study, worker->task, &context, &error);
        worker->done = 0;
        pthread_mutex_lock(&pool->mutex);
        hand_in(pool, solved, &error);
    }
    pthread_mutex_unlock(&pool->mutex);
}

static void *lead(void *argument)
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
        work(pool->workers); /* outside the team, whose threads the task can then use */
    return NULL;
}

int pool_size(const Study *study, int threads, size_t tasks)
{
    const double fitting = tasks > 1 ? floor(machine_memory() / study->peak_bytes) : 1;
    return (int)clamp(lesser((double)tasks, fitting), 1, threads);
}

static void crew_free(WorkerPool *pool)
{
    pthread_cond_destroy(&pool->results_ready);
    pthread_cond_destroy(&pool->work_ready);
    pthread_mutex_destroy(&pool->mutex);
    free(pool->workers);
    free(pool);
}

WorkerPool *crew_start(const Study *study, int threads, size_t tasks, Error *error)
{
    WorkerPool *pool = calloc(1, sizeof *pool);
    if (!pool) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    pool->study = study;
    pool->size = pool_size(study, threads, tasks);
    pool->threads_each = pool->size == 1 && study->peak_bytes > SHARED_TASK_BYTES ? threads : 1;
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
    if (pool->workers && pthread_create(&pool->leader, NULL, lead, pool) == 0)
        return pool;
    crew_free(pool);
    error_set(error, FAULT_RUNTIME, "cannot start a thread");
    return NULL;
}

int crew_solvers(const WorkerPool *pool)
{
    return pool->size;
}

void crew_assign(WorkerPool *pool, const size_t *tasks, size_t count)
{
    pthread_mutex_lock(&pool->mutex);
    for (size_t i = 0; i < count; i++)
        pool->queue[pool->assigned++ % CREW_QUEUE] = tasks[i];
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->mutex);
}

bool crew_collect(WorkerPool *pool, size_t unsolved, double seconds, Solved **solved, Error *error)
{
    const double end = machine_time() + seconds;
    const struct timespec deadline = {(time_t)end, (long)(1e9 * (end - floor(end)))};
    pthread_mutex_lock(&pool->mutex);
    pool->wake_at = unsolved;
    while (!collector_should_wake(pool))
        if (pthread_cond_timedwait(&pool->results_ready, &pool->mutex, &deadline) != 0)
            break;
    *solved = pool->outbox;
    pool->outbox = NULL;
    pool->outbox_bytes = 0;
    const bool ok = pool->error.fault == FAULT_NONE;
    if (!ok)
        *error = pool->error;
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->mutex);
    return ok;
}

double crew_headway(WorkerPool *pool)
{
    double seconds = 0;
    for (int i = 0; i < pool->size; i++)
        seconds += pool->workers[i].done * task_seconds(pool->study, pool->workers[i].task);
    return seconds;
}

size_t crew_appetite(WorkerPool *pool)
{
    const double fetch_seconds = 0.03;
    pthread_mutex_lock(&pool->mutex);
    const double spare =
        pool->solved ? fetch_seconds * (double)pool->solved / pool->seconds_spent : 0;
    pthread_mutex_unlock(&pool->mutex);
    return (size_t)lesser(pool->size * (1 + spare), CREW_QUEUE);
}

Solved *crew_dismiss(WorkerPool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->dismissed = true;
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->mutex);
    pthread_join(pool->leader, NULL);
    Solved *solved = pool->outbox;
    crew_free(pool);
    return solved;
}
