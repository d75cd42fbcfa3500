#include "plain_jobs.h"

#include "base/random.h"

#include <stdio.h>

PlainStages random_stages(void)
{
    PlainStages stages = {.count = (size_t)draw(3, PLAIN_STAGES + 1)};
    double total = 0;
    for (size_t k = 0; k < stages.count; k++) {
        total += stages.share[k] = draw(0.2, 1);
        stages.level[k] = clamp(draw(-0.2, 1.2), 0, k == 0 ? 1 : 0.9);
        stages.susceptibility[k] = clamp(round(4 * stages.level[k] + draw(-2, 2)) / 4, 0, 1);
    }
    stages.level[0] = greater(stages.level[0], 0.05);
    for (size_t k = 0; k < stages.count; k++)
        stages.share[k] /= total;
    return stages;
}

static void write_list(FILE *stream, const double *list, size_t count, const char *between)
{
    for (size_t k = 0; k < count; k++)
        fprintf(stream, "%s%.17g", k ? between : "", list[k]);
}

const char *waveform_settings(const PlainStages *stages)
{
    static char text[1024];
    const char *const names[] = {"shares", "levels", "susceptibility"};
    const double *const lists[] = {stages->share, stages->level, stages->susceptibility};
    FILE *stream = fmemopen(text, sizeof text, "w");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        fprintf(stream, "waveform.%s=[", names[i]);
        write_list(stream, lists[i], stages->count, ",");
        fputs("] ", stream);
    }
    fclose(stream);
    return text;
}

static void add_rests(PlainJob *job)
{
    if (draw(0, 1) < 0.7) {
        job->pause_is_timed = draw(0, 1) < 0.5;
        job->pause_every = job->pause_is_timed ? draw(4, 9) : floor(draw(1, 7));
        job->pause_length = draw(0.01, 2);
    }
    job->start = draw(0, 1) < 0.3 ? draw(0, 8) : 0;
    job->stop = draw(0, 1) < 0.3 ? draw(9, 22) : job->stop;
}

PlainFleet random_plain_fleet(size_t count, bool rests)
{
    PlainFleet fleet = {.count = count, .gain = 0.5, .delay = 0.375, .duration = 20};
    for (PlainJob *job = fleet.jobs; job < fleet.jobs + count; job++) {
        *job = (PlainJob){.stages = random_stages(), .stop = 1e6};
        job->period = draw(0.8, 1.2);
        job->phase = draw(0, 5);
        job->jitter = greater(draw(-0.05, 0.05), 0);
        job->high = draw(80, 150);
        job->low = draw(20, 50);
        job->pause_power = draw(0, 100);
        job->idle_power = draw(0, 20);
        if (rests)
            add_rests(job);
    }
    return fleet;
}

static void write_job(FILE *stream, const PlainJob *job)
{
    const double numbers[] = {job->period, job->phase, job->jitter,     job->high,       job->low,
                              job->start,  job->stop,  job->idle_power, job->pause_power};
    write_list(stream, numbers, COUNT_OF(numbers), ",");
    const double *const lists[] = {job->stages.share, job->stages.level,
                                   job->stages.susceptibility};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        fputc(',', stream);
        write_list(stream, lists[i], job->stages.count, " ");
    }
    if (job->pause_length > 0)
        fprintf(stream, ",%.17g%s,%.17g\n", job->pause_every, job->pause_is_timed ? " s" : "",
                job->pause_length);
    else
        fputs(",,\n", stream);
}

const char *plain_settings(const PlainFleet *fleet)
{
    static char text[1 << 16];
    FILE *stream = fmemopen(text, sizeof text, "w");
    fputs("period,phase,jitter,compute_power,comm_power,start,stop,idle_power,pause_power,"
          "shares,levels,susceptibility,pause_every,pause_length\n",
          stream);
    for (size_t i = 0; i < fleet->count; i++)
        write_job(stream, &fleet->jobs[i]);
    fclose(stream);
    const char *path = scratch_file(text);
    snprintf(text, sizeof text,
             "fleet.file=%s throttle.gain=%g throttle.delay=%g throttle.power_exponent=%g "
             "smoother.floor=%g run.duration=%g run.transient=0 run.seed=1 pause.together=true "
             "record.phases=true ",
             path, fleet->gain, fleet->delay, fleet->exponent, fleet->floor, fleet->duration);
    return text;
}

typedef struct {
    double iteration, next_pause;
    long double x, rests_until;
    size_t stage;
    bool is_paused, is_idle, has_stopped;
} PlainState;

static double stage_power(const PlainFleet *fleet, const PlainJob *job, size_t stage,
                          double slowdown)
{
    const double power = job->low + (job->high - job->low) * job->stages.level[stage];
    const double base = greater(job->low, fleet->floor * job->high);
    const double speed = 1 - job->stages.susceptibility[stage] * slowdown;
    return base + greater(power - base, 0) * pow(speed, fleet->exponent);
}

static double paused_power(const PlainFleet *fleet, const PlainJob *job)
{
    return greater(job->pause_power, fleet->floor * job->high);
}

static double unthrottled_power(const PlainFleet *fleet, const PlainJob *job)
{
    double iterating = 0, paused = 0;
    for (size_t k = 0; k < job->stages.count; k++)
        iterating += job->stages.share[k] * stage_power(fleet, job, k, 0);
    if (job->pause_length > 0)
        paused = job->pause_length / (job->pause_is_timed
                                          ? job->pause_every
                                          : job->pause_every * job->period + job->pause_length);
    const double running = (lesser(job->stop, fleet->duration) - job->start) / fleet->duration;
    return running * ((1 - paused) * iterating + paused * paused_power(fleet, job)) +
           (1 - running) * job->idle_power;
}

static double power_now(const PlainFleet *fleet, const PlainState *states, double slowdown)
{
    double power = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        const PlainJob *job = &fleet->jobs[i];
        if (states[i].is_idle)
            power += job->idle_power;
        else
            power += states[i].is_paused ? paused_power(fleet, job)
                                         : stage_power(fleet, job, states[i].stage, slowdown);
    }
    return power;
}

static long double end_of(const PlainStages *stages, size_t stage)
{
    long double end = 0;
    for (size_t k = 0; k <= stage; k++)
        end += stages->share[k];
    return stage + 1 == stages->count ? 1 : end;
}

static PlainState first_state(const PlainJob *job)
{
    PlainState state = {.iteration = floor(job->phase),
                        .rests_until = job->start,
                        .is_idle = job->start > 0,
                        .next_pause = INFINITY};
    state.x = state.is_idle ? 0 : job->phase - state.iteration;
    while (state.x >= end_of(&job->stages, state.stage))
        state.stage++;
    const double so_far = job->pause_is_timed ? job->start : state.iteration;
    if (job->pause_length > 0)
        state.next_pause = job->pause_every * (floor(so_far / job->pause_every) + 1);
    return state;
}

static long double phase_rate(const PlainJob *job, size_t index, const PlainState *state,
                              double slowdown)
{
    if (state->is_idle || state->is_paused)
        return 0;
    const double variance = log(1 + square(job->jitter));
    const double normal = random_normal(1, STREAM_JITTER, index, (uint64_t)state->iteration);
    return (1 - job->stages.susceptibility[state->stage] * slowdown) /
           (job->period * exp(sqrt(variance) * normal - variance / 2));
}

static long double next_change(const PlainJob *job, const PlainState *state, long double rate,
                               long double now)
{
    if (state->has_stopped)
        return INFINITY;
    if (rate == 0)
        return fminl(state->rests_until, job->stop);
    return fminl(now + (end_of(&job->stages, state->stage) - state->x) / rate, job->stop);
}

static void change_state(const PlainJob *job, PlainState *state, long double now)
{
    if (now == job->stop) {
        state->is_idle = state->has_stopped = true;
    } else if (state->is_idle || state->is_paused) {
        state->is_idle = state->is_paused = false;
    } else if (++state->stage == job->stages.count) {
        state->stage = 0;
        state->x = 0;
        state->iteration++;
        while ((job->pause_is_timed ? now : state->iteration) >= state->next_pause) {
            state->next_pause += job->pause_every;
            state->is_paused = true;
            state->rests_until = now + job->pause_length;
        }
    }
}

double integrate_plainly(const PlainFleet *fleet, double *phases)
{
    enum { RING = 1 << 14 };
    static struct {
        long double arrival;
        double power;
    } sensed[RING];
    PlainState states[PLAIN_JOBS];
    double mean = 0, swing = 0, slowdown = 0, power = NAN;
    for (size_t i = 0; i < fleet->count; i++) {
        states[i] = first_state(&fleet->jobs[i]);
        mean += unthrottled_power(fleet, &fleet->jobs[i]);
        swing += fleet->jobs[i].high - fleet->jobs[i].low;
    }
    long double now = 0, energy = 0, rates[PLAIN_JOBS];
    for (size_t head = 0, tail = 0; now < fleet->duration;) {
        if (power != power_now(fleet, states, slowdown)) {
            cr_assert(tail - head < RING);
            sensed[tail % RING].power = power = power_now(fleet, states, slowdown);
            sensed[tail++ % RING].arrival = now + fleet->delay;
        }
        long double next =
            fminl(head < tail ? sensed[head % RING].arrival : INFINITY, fleet->duration);
        size_t first = SIZE_MAX;
        for (size_t i = 0; i < fleet->count; i++) {
            rates[i] = phase_rate(&fleet->jobs[i], i, &states[i], slowdown);
            const long double own = next_change(&fleet->jobs[i], &states[i], rates[i], now);
            first = own < next ? i : first;
            next = fminl(own, next);
        }
        for (size_t i = 0; i < fleet->count; i++)
            states[i].x += rates[i] * (next - now);
        energy += power * (next - now);
        now = next;
        if (first != SIZE_MAX)
            change_state(&fleet->jobs[first], &states[first], now);
        else if (now < fleet->duration)
            slowdown = fleet->gain * (sensed[head++ % RING].power - mean) / swing;
    }
    for (size_t i = 0; i < fleet->count; i++)
        phases[i] = states[i].iteration + (double)states[i].x;
    return (double)energy / fleet->duration;
}
