/* The exact method: from one event to the next. Between events the load is constant, and so is
   the speed, so nothing is approximated. */
#include "base/heap.h"
#include "dde/stepper.h"
#include "fleet/scatter.h"

#include <stdlib.h>
#include <string.h>

/* Weights are summed as integers, so that the load does not drift with the number of events. */
#define WEIGHT_UNIT 0x1p-61

enum { EVENTS_BETWEEN_POLLS = 1 << 14 };

typedef struct {
    double due;          /* on the work clock while computing, and in time while communicating */
    Iteration iteration; /* whose `comm`, once it begins, includes any wait for a slot */
    uint32_t iterations;
    bool computing;
} Job;

/* A change of load on its way to the throttle. */
typedef struct {
    double arrival, load;
} Edge;

typedef struct {
    Edge *edges;
    size_t room; /* a power of two */
    size_t head, tail;
} Ring;

typedef struct {
    Stepper base;
    Problem problem;
    const Fleet *fleet;
    const Controller *controller; /* there is only one */
    Job *jobs;
    Heap computing, communicating;
    Ring in_flight;
    int64_t level; /* the weight of the jobs that are computing */

    /* The work clock read `work` at `time`, the last event, and has run at 1 - slowdown since. */
    double time, work, slowdown;
    double paused_at;
    uint64_t events;

    Pieces pieces;
} Exact;

static double work_at(const Exact *exact, double time)
{
    return exact->work + (1 - exact->slowdown) * (time - exact->time);
}

static double load_now(const Exact *exact)
{
    return (double)exact->level * WEIGHT_UNIT;
}

static int64_t whole_weight(const Exact *exact, size_t job)
{
    return (int64_t)(of_job(exact->fleet->weight, job) / WEIGHT_UNIT);
}

static bool ring_grow(Ring *ring)
{
    Edge *edges = realloc(ring->edges, 2 * ring->room * sizeof *edges);
    if (!edges)
        return false;
    /* With the contents in both halves, every index is right under the wider mask. */
    memcpy(edges + ring->room, edges, ring->room * sizeof *edges);
    ring->edges = edges;
    ring->room *= 2;
    return true;
}

static bool send(Exact *exact, double time, double load)
{
    Ring *ring = &exact->in_flight;
    const double arrival = greater(time + exact->controller->delay, 0);
    if (arrival > exact->problem.duration)
        return true;
    if (ring->tail - ring->head == ring->room && !ring_grow(ring))
        return false;
    ring->edges[ring->tail++ & (ring->room - 1)] = (Edge){arrival, load};
    return true;
}

static bool send_edge(Exact *exact)
{
    return send(exact, exact->time, load_now(exact));
}

static double next_arrival(const Ring *ring)
{
    return ring->head < ring->tail ? ring->edges[ring->head & (ring->room - 1)].arrival : INFINITY;
}

static void receive_edge(Exact *exact)
{
    Ring *ring = &exact->in_flight;
    const double load = ring->edges[ring->head++ & (ring->room - 1)].load;
    exact->slowdown = throttle_slowdown(&exact->controller->throttle, load);
}

static void queue_job(Exact *exact, size_t index)
{
    const Job *job = &exact->jobs[index];
    heap_push(job->computing ? &exact->computing : &exact->communicating,
              (HeapEntry){job->due, index});
}

/* Puts a job, which is not counted as computing, at phase x of its present iteration. */
static void place_job(Exact *exact, size_t index, double x)
{
    const Fleet *fleet = exact->fleet;
    Job *job = &exact->jobs[index];
    const double duty = of_job(fleet->duty, index);
    job->computing = x < duty;
    if (job->computing) {
        job->due = exact->work + (1 - x / duty) * job->iteration.compute;
        exact->level += whole_weight(exact, index);
        return;
    }
    const double share_left = (1 - x) / (1 - duty);
    job->due = greater(next_start(fleet, index, exact->time + share_left * job->iteration.comm),
                       exact->time);
    if (fleet->cycle > 0 && job->due > exact->time)
        job->iteration.comm = (job->due - exact->time) / share_left;
}

static void start_compute(Exact *exact)
{
    const size_t index = heap_pop(&exact->communicating);
    Job *job = &exact->jobs[index];
    job->iteration = job_iteration(exact->fleet, index, ++job->iterations);
    place_job(exact, index, 0);
    queue_job(exact, index);
}

static void finish_compute(Exact *exact)
{
    const size_t index = heap_pop(&exact->computing);
    exact->level -= whole_weight(exact, index);
    place_job(exact, index, of_job(exact->fleet->duty, index));
    queue_job(exact, index);
}

static void flush_pieces(Exact *exact)
{
    meter_add(&exact->problem.taps->whole->meter, &exact->pieces);
    exact->pieces.count = 0;
}

static void move_clock(Exact *exact, double time)
{
    Pieces *pieces = &exact->pieces;
    pieces->until[pieces->count] = time;
    pieces->load[pieces->count] = load_now(exact);
    pieces->slowdown[pieces->count] = exact->slowdown;
    if (++pieces->count == MAX_PIECES)
        flush_pieces(exact);
    exact->work = work_at(exact, time);
    exact->time = time;
}

static bool exact_advance(Stepper *stepper, double until, Error *error)
{
    Exact *exact = (Exact *)stepper;
    exact->paused_at = until;
    for (;;) {
        const double arrival = next_arrival(&exact->in_flight);
        const double start = heap_next_due(&exact->communicating);
        const double work_left = greater(heap_next_due(&exact->computing) - exact->work, 0);
        const double finish = exact->time + work_left / (1 - exact->slowdown);
        const double next = lesser(arrival, lesser(start, finish));
        if (next > until)
            return true;

        move_clock(exact, next);
        if (next == arrival) {
            receive_edge(exact);
            continue;
        }
        if (next == finish)
            finish_compute(exact);
        else
            start_compute(exact);
        if (!send_edge(exact))
            return OUT_OF_MEMORY(error);
        if (++exact->events % EVENTS_BETWEEN_POLLS == 0 &&
            !context_proceed(exact->problem.context, next / exact->problem.duration, error))
            return false;
    }
}

static bool exact_kick(Stepper *stepper, const double *phases)
{
    Exact *exact = (Exact *)stepper;
    move_clock(exact, exact->paused_at);
    exact->computing.count = exact->communicating.count = 0;
    for (size_t i = 0; i < exact->fleet->count; i++) {
        Job *job = &exact->jobs[i];
        if (!isnan(phases[i])) {
            exact->level -= job->computing ? whole_weight(exact, i) : 0;
            job->iteration = job_iteration(exact->fleet, i, job->iterations);
            place_job(exact, i, phases[i]);
        }
        queue_job(exact, i);
    }
    return send_edge(exact);
}

static void exact_finish(Stepper *stepper)
{
    Exact *exact = (Exact *)stepper;
    move_clock(exact, exact->problem.duration);
    flush_pieces(exact);
}

static void exact_read(const Stepper *stepper, size_t group, size_t first, size_t count, double *x,
                       double *iterations)
{
    (void)group;
    const Exact *exact = (const Exact *)stepper;
    const double work = work_at(exact, exact->paused_at);
    for (size_t i = 0; i < count; i++) {
        const Job *job = &exact->jobs[first + i];
        const double duty = of_job(exact->fleet->duty, first + i);
        x[i] = job->computing
                   ? duty * (1 - (job->due - work) / job->iteration.compute)
                   : 1 - (1 - duty) * (job->due - exact->paused_at) / job->iteration.comm;
        if (iterations)
            iterations[i] = job->iterations;
    }
}

static void exact_glance(const Stepper *stepper, size_t group, size_t first, size_t count, float *x)
{
    for (size_t i = 0; i < count; i++) {
        double exact;
        exact_read(stepper, group, first + i, 1, &exact, NULL);
        x[i] = (float)exact;
    }
}

static double exact_slowdown(const Stepper *stepper, size_t group)
{
    (void)group;
    return ((const Exact *)stepper)->slowdown;
}

static void exact_destroy(Stepper *stepper)
{
    Exact *exact = (Exact *)stepper;
    free(exact->jobs);
    free(exact->computing.entries);
    free(exact->communicating.entries);
    free(exact->in_flight.edges);
    free(exact);
}

/* The past is sent as edges too, and then the step from it to the real load at time 0. */
static bool start_jobs(Exact *exact)
{
    const Fleet *fleet = exact->fleet;
    const Past *past = &exact->problem.taps->whole->past;
    for (size_t i = 0; i < fleet->count; i++) {
        exact->jobs[i] = (Job){.iteration = job_iteration(fleet, i, 0)};
        place_job(exact, i, fleet->phases[i] - floor(fleet->phases[i]));
        queue_job(exact, i);
    }
    for (size_t i = 0; i < past->count; i++)
        if (!send(exact, i ? past->stretches[i - 1].until : -INFINITY, past->stretches[i].load))
            return false;
    return send_edge(exact);
}

static Stepper *exact_create(const Problem *problem)
{
    const size_t count = problem->tree->fleet.count;
    Exact *exact = malloc(sizeof *exact);
    if (!exact)
        return NULL;
    *exact = (Exact){
        .base = {&exact_method},
        .problem = *problem,
        .fleet = &problem->tree->fleet,
        .controller = problem->tree->controllers,
        .jobs = malloc(count * sizeof(Job)),
        .computing.entries = malloc((count + 1) * sizeof(HeapEntry)),
        .communicating.entries = malloc((count + 1) * sizeof(HeapEntry)),
        .in_flight = {.edges = malloc(64 * sizeof(Edge)), .room = 64},
    };
    if (!exact->jobs || !exact->computing.entries || !exact->communicating.entries ||
        !exact->in_flight.edges || !start_jobs(exact)) {
        exact_destroy(&exact->base);
        return NULL;
    }
    return &exact->base;
}

const Method exact_method = {exact_create, exact_destroy, exact_advance, exact_kick,
                             exact_finish, exact_read,    exact_glance,  exact_slowdown};
