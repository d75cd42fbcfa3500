#include "theory/onset.h"

#include "base/roots.h"
#include "fleet/build.h"
#include "model/axes.h"
#include "theory/growth.h"
#include "theory/margins.h"
#include "theory/scope.h"

#include <stdlib.h>

enum { GAIN_CRITICAL, FREQUENCY, GAIN_MARGIN, DELAY_MARGIN, GROWTH_RATE, VARIABLES };

static const Variable variables[VARIABLES] = {
    [GAIN_CRITICAL] = {"onset_gain_critical", "1", "critical gain", .headline = true},
    [FREQUENCY] = {"onset_frequency", "Hz", "frequency that grows first", .headline = true},
    [GAIN_MARGIN] = {"onset_gain_margin", "1", "critical over present gain", .headline = true},
    [DELAY_MARGIN] = {"onset_delay_margin", "s", "added delay that makes it unstable",
                      .headline = true},
    [GROWTH_RATE] = {"onset_growth_rate", "1/s", "growth rate", {&harmonic_axis}},
};

static const char *const cautions[] = {
    "does not apply: a timetable, domains, the dimmer, gap filling and background.file need dde",
    "growth floor: jobs are identical or listed, so only growth above 0.001 a period counts",
    "cap not reached: the mean power is under the cap; only peaks or a locked fleet are throttled",
    "saturated: the throttle sits at throttle.max_slowdown, where it no longer couples the jobs",
    "no critical gain: the scattered state is stable at every gain, so there is no frequency",
    "static runaway: the first instability is a drift of the slowdown, not an oscillation",
    "direct loop: the first instability is the throttle ringing with its own cut in power",
    "few jobs: the theory is for many; with under 100 it is a guide, and the dde model decides",
    "decay bounded: some harmonic decays too fast to resolve; its growth rate is an upper bound",
    "aliasing: sensor.poll folds one frequency onto another, which this leaves out; use dde",
    NULL,
};

typedef struct {
    const Context *context;
    Fleet fleet;
    ThrottledFleet system;
    Cohorts cohorts;
    Loop loop;
    double order_floor;
    Error *error;
    bool failed;
    Margins latest; /* of the last state tried */
} Analysis;

static const char *onset_why_inapplicable(const Point *point)
{
    if (beyond_theory(point, COVERED_BY_ONSET))
        return beyond_theory(point, COVERED_BY_ONSET);
    return isfinite(point->settings.scatter.timetable)
               ? "on a timetable the jobs have no free phases; use the dde model"
               : NULL;
}

static bool analysis_start(Analysis *analysis, const Point *point, const Context *context,
                           Error *error)
{
    *analysis = (Analysis){.context = context, .error = error};
    if (!fleet_outline(&analysis->fleet, &point->settings, point->job_table, error))
        return false;
    analysis->order_floor = point->job_table ? fleet_order_floor(&analysis->fleet)
                                             : 1 / sqrt((double)point->settings.fleet.jobs);
    analysis->system = throttled_fleet(&analysis->fleet, &point->settings);
    analysis->cohorts = cohorts_of(&analysis->fleet, &point->settings.fleet);
    return (analysis->cohorts.items &&
            loop_init(&analysis->loop, &analysis->cohorts, point->settings.throttle.delay,
                      &point->settings.sensor)) ||
           OUT_OF_MEMORY(error);
}

static void analysis_free(Analysis *analysis)
{
    loop_free(&analysis->loop);
    free(analysis->cohorts.items);
    fleet_free(&analysis->fleet);
}

static bool margins_at(Analysis *analysis, SteadyState steady, double ceiling, double gain)
{
    loop_settle(&analysis->loop, steady);
    analysis->failed =
        analysis->failed || !find_margins(&analysis->loop, ceiling, gain, analysis->context,
                                          &analysis->latest, analysis->error);
    return !analysis->failed;
}

static SteadyState state_at(const Analysis *analysis, double slowdown)
{
    return steady_state(&analysis->system, slowdown);
}

/* A cap holds the slowdown h with the gain h / (load - cap). This is positive where that is more
   than the critical gain of the state. */
static double instability(double slowdown, void *context)
{
    Analysis *analysis = context;
    const SteadyState steady = state_at(analysis, slowdown);
    const double over_cap = steady.load - analysis->system.throttle.setpoint;
    if (slowdown == 0)
        return -over_cap;
    if (!margins_at(analysis, steady, over_cap > 0 ? 1.5 * slowdown / over_cap : INFINITY, 0))
        return NAN;
    return slowdown / analysis->latest.gain - over_cap;
}

/* Under a cap the operating point moves with the gain, so follow it to the first unstable state. */
static bool critical_under_cap(Analysis *analysis, Margins *critical)
{
    /* Slowing stretches the period, which turns the delay's phase. */
    const double stride =
        lesser(0.05, 0.04 * analysis->fleet.mean_period / loop_lateness(&analysis->loop));
    double stable = 0, tried = 0, excess = -1;
    while (excess < 0 && tried < analysis->system.throttle.max_slowdown) {
        stable = tried;
        tried = lesser(tried + greater(stride, 1e-3), analysis->system.throttle.max_slowdown);
        excess = instability(tried, analysis);
    }
    if (excess >= 0) {
        const double slowdown = solve_root_roughly(instability, analysis, stable, tried, 1e-5);
        const double over_cap =
            state_at(analysis, slowdown).load - analysis->system.throttle.setpoint;
        /* Just past the root, in case the critical gain jumps there. */
        if (!analysis->failed && instability(slowdown + 2e-5 * (tried - stable), analysis) >= 0 &&
            !isnan(analysis->latest.frequency) && over_cap > 0)
            *critical = (Margins){slowdown / over_cap, analysis->latest.frequency, 0};
    }
    return !analysis->failed;
}

static bool find_critical(Analysis *analysis, Margins *critical)
{
    const Throttle *throttle = &analysis->system.throttle;
    const SteadyState unthrottled = state_at(analysis, 0);
    *critical = (Margins){INFINITY, NAN, INFINITY};
    if (throttle_is_idle(throttle, unthrottled) || throttle->max_slowdown == 0)
        return true;
    if (throttle->law->needs_cap)
        return critical_under_cap(analysis, critical);
    const bool ok = margins_at(analysis, unthrottled, INFINITY, 0);
    *critical = analysis->latest;
    return ok;
}

bool onset_critical_gain(const Point *point, const Context *context, double *gain, Error *error)
{
    if (onset_why_inapplicable(point))
        return REFUSE(error, "throttle.gain is in Kc, but %s", onset_why_inapplicable(point));
    Analysis analysis;
    Margins critical = {.gain = NAN};
    const bool ok =
        analysis_start(&analysis, point, context, error) && find_critical(&analysis, &critical);
    *gain = critical.gain;
    analysis_free(&analysis);
    return ok;
}

static unsigned cautions_for(const Analysis *analysis, SteadyState steady, Margins critical)
{
    return (analysis->cohorts.growth_floor > 0 ? ONSET_FLOORED : 0) |
           (throttle_is_idle(&analysis->system.throttle, steady) ? ONSET_IDLE : 0) |
           (throttle_is_saturated(&analysis->system.throttle, steady) ? ONSET_SATURATED : 0) |
           (isinf(critical.gain) ? ONSET_NEVER_CRITICAL : 0) |
           (critical.frequency == 0 ? ONSET_RUNAWAY : 0) |
           (isinf(critical.frequency) ? ONSET_DIRECT : 0) |
           (analysis->order_floor > 0.1001 ? ONSET_FEW_JOBS : 0);
}

static bool report(Analysis *analysis, size_t harmonics, ModelOutput *output)
{
    const Throttle *throttle = &analysis->system.throttle;
    Margins critical;
    if (!find_critical(analysis, &critical))
        return false;
    const SteadyState steady = operating_point(&analysis->system);
    output->cautions = cautions_for(analysis, steady, critical);
    const double gain = output->cautions & (ONSET_IDLE | ONSET_SATURATED) ? 0 : throttle->gain;
    /* Under a cap, a state beyond the first unstable one may be stable again. */
    const bool may_be_stable = gain < critical.gain || throttle->law->needs_cap;
    analysis->latest.extra_delay = may_be_stable ? INFINITY : 0;
    if (gain > 0 && may_be_stable && !margins_at(analysis, steady, 1.001 * gain, gain))
        return false;
    *output->values[GAIN_CRITICAL] = critical.gain;
    *output->values[FREQUENCY] = critical.frequency / TWO_PI;
    *output->values[GAIN_MARGIN] = critical.gain / throttle->gain;
    *output->values[DELAY_MARGIN] = analysis->latest.extra_delay;

    bool bounded = false;
    loop_settle(&analysis->loop, steady);
    const bool ok = find_growth_rates(&analysis->loop, gain, harmonics, analysis->context,
                                      output->values[GROWTH_RATE], &bounded, analysis->error);
    output->cautions |=
        (bounded ? ONSET_BOUNDED : 0) |
        (aliases_matter(&analysis->loop, isfinite(critical.gain) ? critical.gain : gain)
             ? ONSET_ALIASED
             : 0);
    return ok;
}

static bool onset_solve(const Point *point, ContinuationState *continuation, const Context *context,
                        ModelOutput *output, Error *error)
{
    (void)continuation;
    Analysis analysis;
    const bool ok = analysis_start(&analysis, point, context, error) &&
                    report(&analysis, (size_t)point->settings.record.harmonics, output);
    analysis_free(&analysis);
    return ok;
}

static Cost onset_cost(const Point *point)
{
    const Settings *settings = &point->settings;
    const double jobs =
        point->job_table ? (double)settings->fleet.jobs : 600 * (settings->scatter.detune > 0);
    const double periods = settings->throttle.delay / settings->fleet.period;
    const double states = law_of(settings)->needs_cap ? 6 + periods : 1;
    const double jitter = settings->fleet.jitter > 0 ? 8 : 1;
    return (Cost){states * ((7e-4 + 1.5e-4 * jobs) * jitter + 2e-5 * periods), 130 * jobs + 1e5};
}

const Model onset_model = {
    .name = "onset",
    .revision = 1,
    .variables = variables,
    .variable_count = VARIABLES,
    .cautions = cautions,
    .why_inapplicable = onset_why_inapplicable,
    .cost = onset_cost,
    .solve = onset_solve,
};
