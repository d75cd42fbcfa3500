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
    _Alignas(64) Crew *crew; /* a cache line each */
    atomic_size_t task;
    _Atomic double done;
} Worker;

struct Crew {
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
    return !atomic_load_explicit(&worker->crew->dismissed, memory_order_relaxed);
}

static bool collector_should_wake(const Crew *crew)
{
    return crew->assigned - crew->solved <= crew->wake_at || crew->outbox_bytes >= OUTBOX_BYTES ||
           crew->error.fault != FAULT_NONE;
}

static void hand_in(Crew *crew, Solved *solved, const Error *error)
{
    if (solved) {
        solved->next = crew->outbox;
        crew->outbox = solved;
        crew->outbox_bytes += solved_bytes(crew->study);
        crew->solved++;
        crew->seconds_spent += solved->seconds;
    } else if (error->fault != FAULT_STOPPED) {
        crew->error = *error;
    }
    if (collector_should_wake(crew))
        pthread_cond_signal(&crew->results_ready);
}

static void work(Worker *worker)
{
    Crew *crew = worker->crew;
    const Context context = {crew->threads_each, note_headway, worker};
    pthread_mutex_lock(&crew->mutex);
    while (!crew->dismissed) {
        if (crew->taken == crew->assigned || crew->outbox_bytes >= OUTBOX_BYTES) {
            pthread_cond_wait(&crew->work_ready, &crew->mutex);
            continue;
        }
        worker->task = crew->queue[crew->taken++ % CREW_QUEUE];
        pthread_mutex_unlock(&crew->mutex);
        Error error;
        Solved *solved = task_solve(crew->study, worker->task, &context, &error);
        worker->done = 0;
        pthread_mutex_lock(&crew->mutex);
        hand_in(crew, solved, &error);
    }
    pthread_mutex_unlock(&crew->mutex);
}

static void *lead(void *argument)
{
    Crew *crew = argument;
    const int cpu = sched_getcpu();
#pragma omp parallel num_threads(crew->size * crew->threads_each)
    {
        machine_spread(cpu, omp_get_thread_num());
        if (crew->size > 1)
            work(&crew->workers[omp_get_thread_num()]);
    }
    if (crew->size == 1)
        work(crew->workers); /* outside the team, whose threads the task can then use */
    return NULL;
}

int crew_size(const Study *study, int threads, size_t tasks)
{
    const double fitting = tasks > 1 ? floor(machine_memory() / study->peak_bytes) : 1;
    return (int)clamp(lesser((double)tasks, fitting), 1, threads);
}

static void crew_free(Crew *crew)
{
    pthread_cond_destroy(&crew->results_ready);
    pthread_cond_destroy(&crew->work_ready);
    pthread_mutex_destroy(&crew->mutex);
    free(crew->workers);
    free(crew);
}

Crew *crew_start(const Study *study, int threads, size_t tasks, Error *error)
{
    Crew *crew = calloc(1, sizeof *crew);
    if (!crew) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    crew->study = study;
    crew->size = crew_size(study, threads, tasks);
    crew->threads_each = crew->size == 1 && study->peak_bytes > SHARED_TASK_BYTES ? threads : 1;
    crew->workers = aligned_alloc(_Alignof(Worker), (size_t)crew->size * sizeof(Worker));
    for (int i = 0; crew->workers && i < crew->size; i++)
        crew->workers[i] = (Worker){.crew = crew};

    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&crew->results_ready, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_cond_init(&crew->work_ready, NULL);
    pthread_mutex_init(&crew->mutex, NULL);
    if (crew->workers && pthread_create(&crew->leader, NULL, lead, crew) == 0)
        return crew;
    crew_free(crew);
    error_set(error, FAULT_RUNTIME, "cannot start a thread");
    return NULL;
}

int crew_solvers(const Crew *crew)
{
    return crew->size;
}

void crew_assign(Crew *crew, const size_t *tasks, size_t count)
{
    pthread_mutex_lock(&crew->mutex);
    for (size_t i = 0; i < count; i++)
        crew->queue[crew->assigned++ % CREW_QUEUE] = tasks[i];
    pthread_cond_broadcast(&crew->work_ready);
    pthread_mutex_unlock(&crew->mutex);
}

bool crew_collect(Crew *crew, size_t unsolved, double seconds, Solved **solved, Error *error)
{
    const double end = machine_time() + seconds;
    const struct timespec deadline = {(time_t)end, (long)(1e9 * (end - floor(end)))};
    pthread_mutex_lock(&crew->mutex);
    crew->wake_at = unsolved;
    while (!collector_should_wake(crew))
        if (pthread_cond_timedwait(&crew->results_ready, &crew->mutex, &deadline) != 0)
            break;
    *solved = crew->outbox;
    crew->outbox = NULL;
    crew->outbox_bytes = 0;
    const bool ok = crew->error.fault == FAULT_NONE;
    if (!ok)
        *error = crew->error;
    pthread_cond_broadcast(&crew->work_ready);
    pthread_mutex_unlock(&crew->mutex);
    return ok;
}

double crew_headway(Crew *crew)
{
    double seconds = 0;
    for (int i = 0; i < crew->size; i++)
        seconds += crew->workers[i].done * task_seconds(crew->study, crew->workers[i].task);
    return seconds;
}

size_t crew_appetite(Crew *crew)
{
    const double fetch_seconds = 0.03;
    pthread_mutex_lock(&crew->mutex);
    const double spare =
        crew->solved ? fetch_seconds * (double)crew->solved / crew->seconds_spent : 0;
    pthread_mutex_unlock(&crew->mutex);
    return (size_t)lesser(crew->size * (1 + spare), CREW_QUEUE);
}

Solved *crew_dismiss(Crew *crew)
{
    pthread_mutex_lock(&crew->mutex);
    crew->dismissed = true;
    pthread_cond_broadcast(&crew->work_ready);
    pthread_mutex_unlock(&crew->mutex);
    pthread_join(crew->leader, NULL);
    Solved *solved = crew->outbox;
    crew_free(crew);
    return solved;
}
