#include "dde/exact.h"

#include "control/sensor.h"

/* Weights are summed as integers, so that the load does not drift with the number of events. */
#define WEIGHT_UNIT 0x1p-61

enum { EVENTS_BETWEEN_REPORTS = 1 << 14, FIRST_RING_CAPACITY = 64 };

typedef struct {
    double due;          /* the reading of its stage's clock at which the stage ends */
    Iteration iteration; /* whose `last`, once it begins, includes any wait for a slot */
    uint32_t iterations;
    uint32_t stage;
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
    Heap due[MAX_CLOCKS]; /* a stopped job stays in one until it falls due */
    Heap stops;
    DelayRing delayed;
    int64_t iterating_weight, resting_weight;
    double rest_scale; /* the load of a resting weight of 1 */

    /* The clocks had these readings at `time`, the last event, and the slowdown has held since. */
    double time, readings[MAX_CLOCKS], slowdown;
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
           settings->smoother.floor == 0 && !settings->background.file && !has_storage(settings);
}

static double clock_speed(const Exact *exact, size_t clock)
{
    return 1 - exact->fleet->clocks.susceptibility[clock] * exact->slowdown;
}

static double reading_at(const Exact *exact, size_t clock, double time)
{
    if (clock == WALL_CLOCK)
        return time;
    return exact->readings[clock] + clock_speed(exact, clock) * (time - exact->time);
}

/* When the first of the jobs on that clock falls due, if the slowdown holds. */
static double next_due(const Exact *exact, size_t clock)
{
    const double due = heap_next_due(&exact->due[clock]);
    if (clock == WALL_CLOCK)
        return due;
    return exact->time + greater(due - exact->readings[clock], 0) / clock_speed(exact, clock);
}

static double load_now(const Exact *exact)
{
    return ((double)exact->iterating_weight + exact->rest_scale * (double)exact->resting_weight) *
           WEIGHT_UNIT;
}

static const Stage *stage_of(const Exact *exact, size_t index)
{
    return &job_waveform(exact->fleet, index)->stages[exact->jobs[index].stage];
}

/* These add what a job draws to the load, or with a sign of -1 take it off. */
ALWAYS_INLINE void count_stage(Exact *exact, size_t index, const Stage *stage, int64_t sign)
{
    if (stage->level > 0)
        exact->iterating_weight +=
            sign * (int64_t)(of_job(exact->fleet->weight, index) * stage->level / WEIGHT_UNIT);
    assert(exact->iterating_weight >= 0);
}

static void count_job(Exact *exact, size_t index, int64_t sign)
{
    const Activity activity = problem_activity(exact->base.problem, index);
    if (activity == ITERATING)
        count_stage(exact, index, stage_of(exact, index), sign);
    else
        exact->resting_weight +=
            sign * (int64_t)(rest_weight(exact->fleet, index, activity) / WEIGHT_UNIT);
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
    const bool iterates = problem_activity(exact->base.problem, index) == ITERATING;
    heap_push(&exact->due[iterates ? stage_of(exact, index)->clock : WALL_CLOCK],
              (HeapEntry){exact->jobs[index].due, index});
}

/* Puts a job into a stage, of which `left` is still to do: as a share of the leading stages, or of
   the last. */
ALWAYS_INLINE void enter_stage(Exact *exact, size_t index, const Waveform *waveform,
                               const Stage *stage, double left)
{
    JobState *job = &exact->jobs[index];
    job->stage = (uint32_t)(stage - waveform->stages);
    const bool is_last = stage == last_stage(waveform);
    job->due = exact->readings[stage->clock] +
               left * (is_last ? job->iteration.last : job->iteration.leading);
    if (!is_last || exact->fleet->cycle == 0)
        return;
    job->due = greater(problem_next_start(exact->base.problem, index, job->due), exact->time);
    if (job->due > exact->time)
        job->iteration.last = (job->due - exact->time) / left;
}

static void enter_rest(Exact *exact, size_t index)
{
    exact->jobs[index].due = greater(problem_resumption(exact->base.problem, index), exact->time);
}

/* Puts a job at phase x of its present iteration. */
static void place_job(Exact *exact, size_t index, double x)
{
    const Waveform *waveform = job_waveform(exact->fleet, index);
    const double duty = of_job(exact->fleet->duty, index);
    const Stage *stage = stage_at(waveform, duty, x);
    JobState *job = &exact->jobs[index];
    job->iteration = problem_iteration(exact->base.problem, index, job->iterations);
    enter_stage(exact, index, waveform, stage, stage_left(waveform, stage, duty, x));
}

ALWAYS_INLINE void begin_stage(Exact *exact, size_t index, const Waveform *waveform,
                               const Stage *stage)
{
    enter_stage(exact, index, waveform, stage, stage->share);
    count_stage(exact, index, stage, 1);
    heap_push(&exact->due[stage->clock], (HeapEntry){exact->jobs[index].due, index});
}

ALWAYS_INLINE void end_stage(Exact *exact, size_t index, const Waveform *waveform,
                             const Stage *stage)
{
    count_stage(exact, index, stage, -1);
    if (stage != last_stage(waveform)) {
        begin_stage(exact, index, waveform, stage + 1);
        return;
    }
    JobState *job = &exact->jobs[index];
    job->iteration = problem_iteration(exact->base.problem, index, ++job->iterations);
    if (!problem_pauses(exact->base.problem, index, job->iterations, exact->time)) {
        begin_stage(exact, index, waveform, waveform->stages);
        return;
    }
    enter_rest(exact, index);
    count_job(exact, index, 1);
    queue_job(exact, index);
}

/* Takes the first job that is due on that clock on to what it does next. */
static void move_next_job(Exact *exact, size_t clock)
{
    const size_t index = heap_pop(&exact->due[clock]);
    const Activity activity = problem_activity(exact->base.problem, index);
    if (activity == ITERATING) {
        end_stage(exact, index, job_waveform(exact->fleet, index), stage_of(exact, index));
    } else if (activity != STOPPED) {
        const Waveform *waveform = job_waveform(exact->fleet, index);
        count_job(exact, index, -1);
        exact->base.problem->statuses[index].activity = ITERATING;
        begin_stage(exact, index, waveform, waveform->stages);
    }
}

/* With two levels the clock tells the stage, so each event is compiled for its own. */
ALWAYS_INLINE void move_next_two_level_job(Exact *exact, size_t clock)
{
    if (clock == WORK_CLOCK)
        end_stage(exact, heap_pop(&exact->due[WORK_CLOCK]), &two_level_waveform, &two_levels[0]);
    else
        end_stage(exact, heap_pop(&exact->due[WALL_CLOCK]), &two_level_waveform, &two_levels[1]);
}

ALWAYS_INLINE double phase_at(const Exact *exact, size_t index, double time)
{
    if (problem_activity(exact->base.problem, index) != ITERATING)
        return exact->base.problem->statuses[index].resting_x;
    const JobState *job = &exact->jobs[index];
    const Stage *stage = stage_of(exact, index);
    return phase_in_stage(job_waveform(exact->fleet, index), stage,
                          of_job(exact->fleet->duty, index),
                          job->due - reading_at(exact, stage->clock, time), job->iteration);
}

static void stop_next_job(Exact *exact)
{
    const size_t index = heap_pop(&exact->stops);
    JobStatus *status = &exact->base.problem->statuses[index];
    count_job(exact, index, -1);
    status->resting_x = phase_at(exact, index, exact->time);
    status->activity = STOPPED;
    count_job(exact, index, 1);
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
    exact->readings[WORK_CLOCK] = reading_at(exact, WORK_CLOCK, time);
    for (size_t c = FIRST_PARTIAL_CLOCK; c < exact->fleet->clocks.count; c++)
        exact->readings[c] = reading_at(exact, c, time);
    exact->readings[WALL_CLOCK] = exact->time = time;
    if (++pieces->count == MAX_PIECES)
        flush_pieces(exact);
}

/* When the next stage ends, and on which clock. */
static double first_due(const Exact *exact, size_t *clock)
{
    const double on_work = next_due(exact, WORK_CLOCK), on_wall = next_due(exact, WALL_CLOCK);
    double first = lesser(on_wall, on_work);
    *clock = on_wall < on_work ? WALL_CLOCK : WORK_CLOCK;
    for (size_t c = FIRST_PARTIAL_CLOCK; c < exact->fleet->clocks.count; c++)
        if (next_due(exact, c) < first) {
            first = next_due(exact, c);
            *clock = c;
        }
    return first;
}

static bool exact_advance(Stepper *stepper, double until, Error *error)
{
    Exact *exact = (Exact *)stepper;
    const bool is_fast = takes_fast_path(exact->fleet);
    exact->paused_at = until;
    for (;;) {
        const double arrival = next_arrival(&exact->delayed);
        size_t clock;
        const double end = first_due(exact, &clock);
        const double next = lesser(arrival, lesser(end, heap_next_due(&exact->stops)));
        if (next > until)
            return true;

        move_clock(exact, next);
        if (next == arrival) {
            sense_load(exact);
            continue;
        }
        if (is_fast)
            move_next_two_level_job(exact, clock);
        else if (next == end)
            move_next_job(exact, clock);
        else
            stop_next_job(exact);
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
    for (size_t c = 0; c < MAX_CLOCKS; c++)
        exact->due[c].count = 0;
    for (size_t i = 0; i < exact->fleet->count; i++) {
        const Activity activity = problem_activity(stepper->problem, i);
        if (!isnan(phases[i]) && activity == ITERATING) {
            count_job(exact, i, -1);
            place_job(exact, i, phases[i]);
            count_job(exact, i, 1);
        }
        if (activity != STOPPED)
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

static void exact_read_phases(const Stepper *stepper, JobBatch batch, double *x, double *iterations)
{
    const Exact *exact = (const Exact *)stepper;
    for (size_t i = 0; i < batch.count; i++) {
        x[i] = phase_at(exact, batch.first + i, exact->paused_at);
        iterations[i] = exact->jobs[batch.first + i].iterations;
    }
}

static void exact_read_phases_f32(const Stepper *stepper, JobBatch batch, float *x)
{
    const Exact *exact = (const Exact *)stepper;
    for (size_t i = 0; i < batch.count; i++)
        x[i] = (float)phase_at(exact, batch.first + i, exact->paused_at);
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
    for (size_t c = 0; c < MAX_CLOCKS; c++)
        free(exact->due[c].entries);
    free(exact->stops.entries);
    free(exact->delayed.items);
    free(exact);
}

/* The history enters the delay too, followed by the real load at time 0. */
static bool start_jobs(Exact *exact, const Problem *problem)
{
    const double *phases = problem->initial->phases;
    const History *history = &problem->initial->controllers->history;
    for (size_t i = 0; i < exact->fleet->count; i++) {
        exact->jobs[i] = (JobState){0};
        place_job(exact, i, phases[i] - floor(phases[i]));
        if (problem_activity(problem, i) != ITERATING)
            enter_rest(exact, i);
        count_job(exact, i, 1);
        queue_job(exact, i);
    }
    list_stops(exact->fleet, all_jobs(exact->fleet), problem->duration, &exact->stops);
    for (size_t i = 0; i < history->count; i++) {
        const double from = i > 0 ? history->pieces[i - 1].until : -INFINITY;
        if (!delay_load(exact, from, history->pieces[i].load))
            return false;
    }
    return delay_load(exact, 0, load_now(exact));
}

static Stepper *exact_create(const Problem *problem)
{
    const Fleet *fleet = &problem->tree->fleet;
    const size_t count = fleet->count;
    Exact *exact = malloc(sizeof *exact);
    if (!exact)
        return NULL;
    *exact = (Exact){
        .base = {.method = &exact_method, .problem = problem},
        .fleet = fleet,
        .controller = problem->tree->controllers,
        .jobs = malloc(count * sizeof(JobState)),
        .stops.entries = malloc(((problem->statuses ? count : 0) + 1) * sizeof(HeapEntry)),
        .rest_scale = fleet->schedule.power_range / fleet->swing,
        .delayed.items = malloc(FIRST_RING_CAPACITY * sizeof(DelayedLoad)),
        .delayed.capacity = FIRST_RING_CAPACITY,
    };
    bool ok = exact->jobs && exact->stops.entries && exact->delayed.items;
    for (size_t c = 0; ok && c < fleet->clocks.count; c++) {
        exact->due[c].entries = malloc((count + 1) * sizeof(HeapEntry));
        ok = exact->due[c].entries != NULL;
    }
    if (!ok || !start_jobs(exact, problem)) {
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
