#include "dde/exact.h"

#include "base/heap.h"
#include "control/sensor.h"

/* Weights are summed as integers, so that the load does not drift with the number of events. */
#define WEIGHT_UNIT 0x1p-61

enum { EVENTS_BETWEEN_REPORTS = 1 << 14, FIRST_RING_CAPACITY = 64 };

typedef struct {
    double due;          /* on the work clock while computing, and in time while communicating */
    Iteration iteration; /* whose `comm`, once it begins, includes any wait for a slot */
    uint32_t iterations;
    bool computing;
} JobState;

/* A new load on its way to the throttle. */
typedef struct {
    double arrival, load;
} DelayedLoad;

typedef struct {
    DelayedLoad *items;
    size_t capacity; /* a power of two */
    size_t head, tail;
} DelayRing;

typedef struct {
    Stepper base;
    const Fleet *fleet;
    const Controller *controller; /* there is only one */
    JobState *jobs;
    Heap computing, communicating;
    DelayRing delayed;
    int64_t computing_weight;

    /* The work clock read `work` at `time`, the last event, and has run at 1 - slowdown since. */
    double time, work, slowdown;
    double paused_at;
    uint64_t events;
    Pieces pieces;
} Exact;

bool exact_applies(const Point *point)
{
    const Settings *settings = &point->settings;
    return law_of(settings)->covered_by & COVERED_BY_EXACT &&
           settings->throttle.power_exponent == 0 && sensor_is_bare(&settings->sensor) &&
           point->site->count <= 1 && !(settings->file_columns & HAS_PRIORITY) &&
           settings->smoother.floor == 0 && !settings->background.file;
}

static double work_at(const Exact *exact, double time)
{
    return exact->work + (1 - exact->slowdown) * (time - exact->time);
}

static double load_now(const Exact *exact)
{
    return (double)exact->computing_weight * WEIGHT_UNIT;
}

static int64_t whole_weight(const Exact *exact, size_t job)
{
    return (int64_t)(of_job(exact->fleet->weight, job) / WEIGHT_UNIT);
}

static bool ring_grow(DelayRing *ring)
{
    DelayedLoad *items = realloc(ring->items, 2 * ring->capacity * sizeof *items);
    if (!items)
        return false;
    /* With the contents in both halves, every index is right under the wider mask. */
    memcpy(items + ring->capacity, items, ring->capacity * sizeof *items);
    ring->items = items;
    ring->capacity *= 2;
    return true;
}

static bool delay_load(Exact *exact, double time, double load)
{
    DelayRing *ring = &exact->delayed;
    const double arrival = greater(time + exact->controller->delay, 0);
    if (arrival > exact->base.problem->duration)
        return true;
    if (ring->tail - ring->head == ring->capacity && !ring_grow(ring))
        return false;
    ring->items[ring->tail++ & (ring->capacity - 1)] =
        (DelayedLoad){.arrival = arrival, .load = load};
    return true;
}

static double next_arrival(const DelayRing *ring)
{
    if (ring->head == ring->tail)
        return INFINITY;
    return ring->items[ring->head & (ring->capacity - 1)].arrival;
}

static void sense_load(Exact *exact)
{
    DelayRing *ring = &exact->delayed;
    const Throttle *throttle = &exact->controller->throttle;
    const double load = ring->items[ring->head++ & (ring->capacity - 1)].load;
    exact->slowdown = throttle->law->peek(throttle, NULL, load);
}

static void queue_job(Exact *exact, size_t index)
{
    const JobState *job = &exact->jobs[index];
    heap_push(job->computing ? &exact->computing : &exact->communicating,
              (HeapEntry){job->due, index});
}

/* Puts a job, which is not counted as computing, at phase x of its present iteration. */
static void place_job(Exact *exact, size_t index, double x)
{
    JobState *job = &exact->jobs[index];
    const double duty = of_job(exact->fleet->duty, index);
    job->computing = x < duty;
    if (job->computing) {
        job->due = exact->work + (1 - x / duty) * job->iteration.compute;
        exact->computing_weight += whole_weight(exact, index);
        return;
    }
    const double share_left = (1 - x) / (1 - duty);
    const double ready = exact->time + share_left * job->iteration.comm;
    job->due = greater(problem_next_start(exact->base.problem, index, ready), exact->time);
    if (exact->fleet->cycle > 0 && job->due > exact->time)
        job->iteration.comm = (job->due - exact->time) / share_left;
}

static void start_next_job(Exact *exact)
{
    const size_t index = heap_pop(&exact->communicating);
    JobState *job = &exact->jobs[index];
    job->iterations++;
    job->iteration = problem_iteration(exact->base.problem, index, job->iterations);
    place_job(exact, index, 0);
    queue_job(exact, index);
}

static void finish_next_job(Exact *exact)
{
    const size_t index = heap_pop(&exact->computing);
    exact->computing_weight -= whole_weight(exact, index);
    assert(exact->computing_weight >= 0);
    place_job(exact, index, of_job(exact->fleet->duty, index));
    queue_job(exact, index);
}

static void flush_pieces(Exact *exact)
{
    if (exact->pieces.count > 0)
        probe_add(exact->base.problem->probes->whole, &exact->pieces);
    exact->pieces.count = 0;
    exact->pieces.from = exact->time;
}

static void move_clock(Exact *exact, double time)
{
    assert(time >= exact->time);
    Pieces *pieces = &exact->pieces;
    pieces->until[pieces->count] = time;
    pieces->load[pieces->count] = load_now(exact);
    pieces->slowdown[pieces->count] = exact->slowdown;
    exact->work = work_at(exact, time);
    exact->time = time;
    if (++pieces->count == MAX_PIECES)
        flush_pieces(exact);
}

static bool exact_advance(Stepper *stepper, double until, Error *error)
{
    Exact *exact = (Exact *)stepper;
    exact->paused_at = until;
    for (;;) {
        const double arrival = next_arrival(&exact->delayed);
        const double start = heap_next_due(&exact->communicating);
        const double work_left = greater(heap_next_due(&exact->computing) - exact->work, 0);
        const double finish = exact->time + work_left / (1 - exact->slowdown);
        const double next = lesser(arrival, lesser(start, finish));
        if (next > until)
            return true;

        move_clock(exact, next);
        if (next == arrival) {
            sense_load(exact);
            continue;
        }
        if (next == finish)
            finish_next_job(exact);
        else
            start_next_job(exact);
        if (!delay_load(exact, next, load_now(exact)))
            return OUT_OF_MEMORY(error);
        if (++exact->events % EVENTS_BETWEEN_REPORTS == 0 &&
            !context_proceed(stepper->problem->context, next / stepper->problem->duration, error))
            return false;
    }
}

static bool exact_kick(Stepper *stepper, const double *phases)
{
    Exact *exact = (Exact *)stepper;
    move_clock(exact, exact->paused_at);
    exact->computing.count = exact->communicating.count = 0;
    for (size_t i = 0; i < exact->fleet->count; i++) {
        JobState *job = &exact->jobs[i];
        if (!isnan(phases[i])) {
            exact->computing_weight -= job->computing ? whole_weight(exact, i) : 0;
            job->iteration = problem_iteration(stepper->problem, i, job->iterations);
            place_job(exact, i, phases[i]);
        }
        queue_job(exact, i);
    }
    return delay_load(exact, exact->time, load_now(exact));
}

static void exact_finish(Stepper *stepper, ControllerState *final)
{
    (void) final; /* the laws that this method covers have no state */
    Exact *exact = (Exact *)stepper;
    move_clock(exact, stepper->problem->duration);
    flush_pieces(exact);
}

static double phase_now(const Exact *exact, size_t index)
{
    const JobState *job = &exact->jobs[index];
    const double duty = of_job(exact->fleet->duty, index);
    if (job->computing)
        return duty * (1 - (job->due - work_at(exact, exact->paused_at)) / job->iteration.compute);
    return 1 - (1 - duty) * (job->due - exact->paused_at) / job->iteration.comm;
}

static void exact_read_phases(const Stepper *stepper, JobBatch batch, double *x, double *iterations)
{
    const Exact *exact = (const Exact *)stepper;
    for (size_t i = 0; i < batch.count; i++) {
        x[i] = phase_now(exact, batch.first + i);
        iterations[i] = exact->jobs[batch.first + i].iterations;
    }
}

static void exact_read_phases_f32(const Stepper *stepper, JobBatch batch, float *x)
{
    for (size_t i = 0; i < batch.count; i++)
        x[i] = (float)phase_now((const Exact *)stepper, batch.first + i);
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
    free(exact->delayed.items);
    free(exact);
}

/* The history enters the delay too, followed by the real load at time 0. */
static bool start_jobs(Exact *exact, const Problem *problem)
{
    const double *phases = problem->initial->phases;
    const History *history = &problem->initial->controllers->history;
    for (size_t i = 0; i < exact->fleet->count; i++) {
        exact->jobs[i] = (JobState){.iteration = problem_iteration(problem, i, 0)};
        place_job(exact, i, phases[i] - floor(phases[i]));
        queue_job(exact, i);
    }
    for (size_t i = 0; i < history->count; i++) {
        const double from = i > 0 ? history->pieces[i - 1].until : -INFINITY;
        if (!delay_load(exact, from, history->pieces[i].load))
            return false;
    }
    return delay_load(exact, 0, load_now(exact));
}

static Stepper *exact_create(const Problem *problem)
{
    const size_t count = problem->tree->fleet.count;
    Exact *exact = malloc(sizeof *exact);
    if (!exact)
        return NULL;
    *exact = (Exact){
        .base = {.method = &exact_method, .problem = problem},
        .fleet = &problem->tree->fleet,
        .controller = problem->tree->controllers,
        .jobs = malloc(count * sizeof(JobState)),
        .computing.entries = malloc((count + 1) * sizeof(HeapEntry)),
        .communicating.entries = malloc((count + 1) * sizeof(HeapEntry)),
        .delayed.items = malloc(FIRST_RING_CAPACITY * sizeof(DelayedLoad)),
        .delayed.capacity = FIRST_RING_CAPACITY,
    };
    if (!exact->jobs || !exact->computing.entries || !exact->communicating.entries ||
        !exact->delayed.items || !start_jobs(exact, problem)) {
        exact_destroy(&exact->base);
        return NULL;
    }
    return &exact->base;
}

const Method exact_method = {
    .create = exact_create,
    .destroy = exact_destroy,
    .advance = exact_advance,
    .kick = exact_kick,
    .finish = exact_finish,
    .read_phases = exact_read_phases,
    .read_phases_f32 = exact_read_phases_f32,
    .slowdown = exact_slowdown,
};
