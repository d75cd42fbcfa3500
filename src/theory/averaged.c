/* The delay equation averaged over a period: a Sakaguchi-Daido model of the same jobs.
   daido.h has its equation. */
#include "control/sensor.h"
#include "fleet/baseline.h"
#include "fleet/build.h"
#include "fleet/phase.h"
#include "model/axes.h"
#include "model/sampler.h"
#include "signal/running_stats.h"
#include "theory/applicability.h"
#include "theory/daido_stepper.h"

#define MAX_STEPS 1e10

enum { R, R_TWISTED, COUPLING, R_SERIES, VARIABLES };

static const Variable variables[VARIABLES] = {
    [R] = {"averaged_r", "1", "order parameter", .axes = {&harmonic_axis}, .headline = true},
    [R_TWISTED] = {"averaged_r_twisted", "1", "twisted order parameter"},
    [COUPLING] = {"averaged_coupling", "1/s", "coupling coefficient (positive attracts)",
                  .axes = {&harmonic_axis}},
    [R_SERIES] = {"averaged_r_series", "1", "order parameter", .axes = {&time_axis, &harmonic_axis},
                  .wanted = series_wanted},
};

enum {
    UNSTABLE_LOOP = 1 << 0,
    UNSETTLED = 1 << 1,
    STRONG = 1 << 2,
    UNCOUPLED = 1 << 3,
    CLIPPED = 1 << 4,
    ALIASED = 1 << 5,
    WIDE = 1 << 6,
};

static const char *const cautions[] = {
    ("does not apply: there is a kick or a timetable, or the throttle can ring by itself, "
     "or jobs pause, start or stop"),
    "did not settle: an order parameter still drifts; raise run.duration",
    "strong gain: above 0.5, averaging is only a guide; the dde and onset models hold",
    "uncoupled: at the operating point the cap is not reached, or the throttle is at its limit",
    "clipped: the swing would take the slowdown past its limits, which averaging leaves out",
    "aliasing: sensor.poll is over a third of a period, and averaging leaves its aliases out",
    WIDE_CAUTION,
    NULL,
};

typedef struct {
    const Settings *settings;
    ModelOutput *output;
    Fleet fleet;
    ThrottledFleet system;
    SteadyState steady;
    Daido model;
    DaidoStepper stepper;
    HistoryBuffer orders; /* each r_m, then the twisted one */
    RunningStats stats[MAX_HARMONICS + 1];
} AveragedRun;

static bool is_coupled(const Throttle *throttle, SteadyState steady)
{
    return !throttle_is_idle(throttle, steady) && !throttle_is_saturated(throttle, steady);
}

/* Whether the throttle can oscillate by its own cut in power, whatever the jobs do. */
static bool self_oscillates(const Throttle *throttle, SteadyState steady, const Settings *settings)
{
    const bool is_late = settings->throttle.delay > 0 || !sensor_is_bare(&settings->sensor);
    /* An integral adds to the gain for as long as the loop takes to answer. */
    const double late = settings->throttle.delay + sensor_group_delay(&settings->sensor, 0);
    const double gain = throttle->gain * (1 + throttle->integral_rate * late);
    return is_late && is_coupled(throttle, steady) && direct_gain(&steady, gain) >= 1;
}

static double *starting_thetas(const AveragedRun *run, const JobTable *job_table)
{
    const double speed = 1 - run->steady.slowdown;
    double *phases = starting_phases(&run->fleet, &run->settings->start, job_table);
    if (!phases)
        return NULL;
    unstretch_phases(&run->fleet, &run->settings->start, all_jobs(&run->fleet), speed, phases);
    for (size_t i = 0; i < run->fleet.count; i++) {
        StageBounds bounds;
        job_stage_bounds(&bounds, &run->fleet, i, job_waveform(&run->fleet, i), speed);
        phases[i] = theta_of(&bounds, phases[i] - floor(phases[i]));
    }
    return phases;
}

/* False if memory is short. */
static bool set_up(AveragedRun *run, const JobTable *job_table,
                   const ContinuationState *continuation)
{
    const Settings *settings = run->settings;
    const bool coupled = is_coupled(&run->system.throttle, run->steady);
    const double gain = coupled ? run->system.throttle.gain : 0;
    run->output->cautions = (coupled ? 0 : UNCOUPLED) | (gain > WEAK_GAIN ? STRONG : 0) |
                            (3 * settings->sensor.poll > settings->fleet.period ? ALIASED : 0);
    if (!daido_init(&run->model, &run->fleet, settings, run->steady, gain,
                    run->system.throttle.integral_rate) ||
        !history_buffer_init(&run->orders, (size_t)settings->record.harmonics + 1, 4))
        return false;

    /* A run by itself senses no more than it lasts. */
    DaidoStart start = {
        .delay = settings->throttle.delay,
        .memory =
            lesser(settings->throttle.delay, settings->run.duration + 4 * settings->fleet.period),
    };
    if (continuation) {
        start.end = settings->run.duration;
        start.memory = continuation->longest_memory;
        start.saved = continuation->before;
    }
    double *theta = starting_thetas(run, job_table);
    start.theta = theta;
    const bool ok = theta && daido_stepper_init(&run->stepper, &run->model, &run->fleet, start);
    free(theta);
    return ok;
}

/* Samples are interpolated between steps, so their spacing cannot change the solution. */
static bool take_sample(AveragedRun *run, double time, const Context *context, double *r,
                        Error *error)
{
    DaidoStepper *stepper = &run->stepper;
    const size_t harmonics = (size_t)run->settings->record.harmonics;
    const double step = time / stepper->step;
    while ((double)run->orders.count < greater(floor(step) + 3, 4) &&
           stepper->steps_taken < stepper->last_step) {
        const double done = (double)run->orders.count * stepper->step / run->settings->run.duration;
        if (!context_proceed(context, lesser(done, 1), error))
            return false;
        if (run->orders.count > 0)
            daido_stepper_advance(stepper);
        daido_order(&run->model, harmonics, history_buffer_append(&run->orders));
    }
    history_buffer_read(&run->orders, step, NULL, 0, r);
    for (size_t m = 0; m <= harmonics; m++)
        r[m] = clamp(r[m], 0, 1);
    return true;
}

static bool integrate(AveragedRun *run, const Context *context, Error *error)
{
    const size_t harmonics = (size_t)run->settings->record.harmonics;
    Sampler sampler = sampler_for(run->settings, run->output->values[R_SERIES]);
    sampler.is_dense = true; /* a sample costs next to nothing here */
    double r[MAX_HARMONICS + 1];
    for (OrderSample sample; sampler_next(&sampler, INFINITY, &sample);) {
        if (!take_sample(run, sample.time, context, r, error))
            return false;
        if (sample.row)
            memcpy(sample.row, r, harmonics * sizeof *r);
        for (size_t m = 0; !sample.row && m <= harmonics; m++) {
            run->stats[m].expected = (double)sampler.measured.parts;
            running_stats_add(&run->stats[m], r[m], sample.weight);
        }
    }
    /* The final state must not depend on when the last sample fell. */
    return take_sample(run, run->settings->run.duration, context, r, error);
}

static bool is_clipped(const AveragedRun *run)
{
    double variance = 0;
    for (size_t m = 0; m < run->model.harmonics; m++)
        variance += 2 * square(cabs(run->model.response[m] * run->stepper.field[m]));
    const double slowdown = run->steady.slowdown, amplitude = (1 - slowdown) * sqrt(2 * variance);
    return slowdown + amplitude > run->system.throttle.max_slowdown ||
           slowdown - amplitude < run->system.throttle.min_slowdown;
}

static bool is_wide(const Daido *model)
{
    double share = 0;
    for (size_t i = 0; i < model->count; i++)
        if (fabs(model->detuning[i]) > WIDE_DETUNING * model->mean_rate)
            share += model->weight[i];
    return share > WIDE_SHARE;
}

static void store_results(const AveragedRun *run)
{
    const Daido *model = &run->model;
    const size_t harmonics = (size_t)run->settings->record.harmonics;
    double **values = run->output->values;
    for (size_t m = 0; m < harmonics; m++) {
        values[R][m] = run->stats[m].mean;
        const double complex strength = 2 * TWO_PI * model->mean_rate * model->strength[m];
        values[COUPLING][m] = cimag(strength * model->response[m]) + 0;
        if (order_is_unsettled(&run->stats[m], fleet_order_floor(&run->fleet)))
            run->output->cautions |= UNSETTLED;
    }
    *values[R_TWISTED] = run->stats[harmonics].mean;
    run->output->cautions |= (is_clipped(run) ? CLIPPED : 0) | (is_wide(model) ? WIDE : 0);
}

static bool solve(AveragedRun *run, const Point *point, ContinuationState *continuation,
                  const Context *context, Error *error)
{
    if (!fleet_build(&run->fleet, run->settings, point->job_table, error))
        return false;
    run->system = throttled_fleet(&run->fleet, run->settings);
    run->steady = operating_point(&run->system);
    if (self_oscillates(&run->system.throttle, run->steady, run->settings)) {
        run->output->cautions = UNSTABLE_LOOP;
        return true;
    }
    if (!set_up(run, point->job_table, continuation))
        return OUT_OF_MEMORY(error);
    if (!integrate(run, context, error))
        return false;
    store_results(run);
    if (continuation)
        daido_stepper_save(&run->stepper, continuation->after);
    return true;
}

static bool averaged_solve(const Point *point, ContinuationState *continuation,
                           const Context *context, ModelOutput *output, Error *error)
{
    AveragedRun run = {.settings = &point->settings, .output = output};
    const bool ok = solve(&run, point, continuation, context, error);
    daido_stepper_free(&run.stepper);
    free(run.orders.rows);
    free(run.model.memory);
    fleet_free(&run.fleet);
    return ok;
}

static double estimated_steps(const Settings *settings, double span)
{
    const double rate = 1 / settings->fleet.period,
                 harmonics = (double)settings->averaged.harmonics;
    const double coupling = 0.64 * rate * settings->throttle.gain * (1 + log(harmonics));
    const double beat = 10 * rate * settings->fleet.spread * sqrt(harmonics);
    return span / daido_step_size(coupling, beat, settings->fleet.period, 0);
}

/* This is false wherever the operating point is slow to find. The solver then checks again. */
static bool known_to_self_oscillate(const Point *point)
{
    const Settings *settings = &point->settings;
    if (settings->throttle.power_exponent == 0 || point->job_table ||
        settings->scatter.detune > 0 || !isnan(point->gain_in_critical))
        return false;
    Fleet fleet;
    bool rings = false;
    if (fleet_build_continuum(&fleet, settings, NULL, &(Error){0})) {
        const ThrottledFleet system = throttled_fleet(&fleet, settings);
        rings = self_oscillates(&system.throttle, operating_point(&system), settings);
    }
    fleet_free(&fleet);
    return rings;
}

static const char *averaged_why_inapplicable(const Point *point)
{
    const char *reason = why_no_theory(point, COVERED_BY_AVERAGED);
    if (reason)
        return reason;
    if (known_to_self_oscillate(point))
        return "at this gain the throttle can ring with its own cut in power; use the dde model";
    if (isfinite(point->settings.scatter.timetable))
        return TIMETABLE_REASON;
    if (isfinite(point->settings.kick.at))
        return "a kick cannot be averaged; use the dde model, or an aligned start";
    return NULL;
}

static bool averaged_check(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    if (estimated_steps(settings, settings->run.duration) > MAX_STEPS)
        return REFUSE(error,
                      "the averaged model would take over %g steps; lower run.duration or "
                      "throttle.gain",
                      MAX_STEPS);
    return check_sampling(settings, error);
}

static Cost averaged_cost(const Point *point)
{
    const Settings *settings = &point->settings;
    const double jobs = (double)settings->fleet.jobs,
                 harmonics = (double)settings->averaged.harmonics;
    const double a_job = 8e-9 + 1.2e-9 * harmonics + (settings->fleet.jitter > 0 ? 25e-9 : 0);
    const double history =
        estimated_steps(settings, lesser(settings->throttle.delay, settings->run.duration));
    return (Cost){.seconds = estimated_steps(settings, settings->run.duration) *
                             (jobs * a_job + 0.5e-6 * harmonics),
                  .bytes = (210 + 32 * harmonics * (point_mean_stages(point) > 2)) * jobs +
                           16 * harmonics * history};
}

const Model averaged_model = {
    .name = "averaged",
    .revision = 2,
    .variables = variables,
    .variable_count = VARIABLES,
    .cautions = cautions,
    .why_inapplicable = averaged_why_inapplicable,
    .check = averaged_check,
    .cost = averaged_cost,
    .solve = averaged_solve,
};
