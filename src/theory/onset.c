#include "theory/onset.h"

#include "base/roots.h"
#include "fleet/baseline.h"
#include "fleet/build.h"
#include "model/axes.h"
#include "theory/applicability.h"
#include "theory/growth.h"
#include "theory/margins.h"

enum { GAIN_CRITICAL, FREQUENCY, GAIN_MARGIN, DELAY_MARGIN, GROWTH_RATE, VARIABLES };

static const Variable variables[VARIABLES] = {
    [GAIN_CRITICAL] = {"onset_gain_critical", "1", "critical gain", .headline = true},
    [FREQUENCY] = {"onset_frequency", "Hz", "frequency that grows first", .headline = true},
    [GAIN_MARGIN] = {"onset_gain_margin", "1", "critical over present gain", .headline = true},
    [DELAY_MARGIN] = {"onset_delay_margin", "s", "added delay that makes it unstable",
                      .headline = true},
    [GROWTH_RATE] = {"onset_growth_rate",
                     "1/s",
                     "growth rate",
                     {&harmonic_axis},
                     .own_cautions = ONSET_BOUNDED},
};

static const char *const cautions[] = {
    ("does not apply: a timetable, domains, the dimmer, gap filling and background.file need dde, "
     "as do pauses, starts, stops and storage that the throttle senses"),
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
    Quadrature quadrature;
    Loop loop;
    double order_floor;
    Error *error;
    bool failed;
    Margins latest; /* of the last state tried */
} Onset;

static const char *onset_why_inapplicable(const Point *point)
{
    const char *reason = why_no_theory(point, COVERED_BY_ONSET);
    if (!reason && isfinite(point->settings.scatter.timetable))
        return TIMETABLE_REASON;
    return reason;
}

static bool onset_init(Onset *onset, const Point *point, const Context *context, Error *error)
{
    *onset = (Onset){.context = context, .error = error};
    if (!fleet_build_continuum(&onset->fleet, &point->settings, point->job_table, error))
        return false;
    onset->order_floor = point->job_table ? fleet_order_floor(&onset->fleet)
                                          : 1 / sqrt((double)point->settings.fleet.jobs);
    onset->system = throttled_fleet(&onset->fleet, &point->settings);
    onset->quadrature = quadrature_for(&onset->fleet, &point->settings.fleet);
    if (!onset->quadrature.items ||
        !loop_init(&onset->loop, &onset->quadrature, point->settings.throttle.delay,
                   &point->settings.sensor))
        return OUT_OF_MEMORY(error);
    onset->loop.integral_rate = onset->system.throttle.integral_rate;
    return true;
}

static void onset_free(Onset *onset)
{
    loop_free(&onset->loop);
    free(onset->quadrature.items);
    fleet_free(&onset->fleet);
}

static bool margins_at(Onset *onset, SteadyState steady, double max_gain, double gain)
{
    loop_linearise(&onset->loop, steady);
    if (!onset->failed)
        onset->failed = !find_margins(&onset->loop, max_gain, gain, onset->context, &onset->latest,
                                      onset->error);
    return !onset->failed;
}

/* A cap holds the slowdown h with the gain h / (load - cap). This is positive where that is more
   than the critical gain of the state. */
static double instability(double slowdown, void *context)
{
    Onset *onset = context;
    const SteadyState steady = steady_state(&onset->system, slowdown);
    const double over_cap = steady.load - onset->system.throttle.setpoint;
    if (slowdown == 0)
        return -over_cap;
    if (!margins_at(onset, steady, over_cap > 0 ? 1.5 * slowdown / over_cap : INFINITY, 0))
        return NAN;
    return slowdown / onset->latest.gain - over_cap;
}

/* Under a cap the operating point moves with the gain, so follow it to the first unstable state. */
static bool critical_under_cap(Onset *onset, Margins *critical)
{
    /* Slowing stretches the period, which turns the delay's phase. */
    const double stride =
        lesser(0.05, 0.04 * onset->fleet.mean_period / loop_group_delay(&onset->loop));
    double stable = 0, tried = 0, excess = -1;
    while (excess < 0 && tried < onset->system.throttle.max_slowdown) {
        stable = tried;
        tried = lesser(tried + greater(stride, 1e-3), onset->system.throttle.max_slowdown);
        excess = instability(tried, onset);
    }
    if (excess >= 0) {
        const double slowdown = solve_root_roughly(instability, onset, stable, tried, 1e-5);
        const double over_cap =
            steady_state(&onset->system, slowdown).load - onset->system.throttle.setpoint;
        /* Just past the root, in case the critical gain jumps there. */
        if (!onset->failed && instability(slowdown + 2e-5 * (tried - stable), onset) >= 0 &&
            !isnan(onset->latest.frequency) && over_cap > 0)
            *critical =
                (Margins){.gain = slowdown / over_cap, .frequency = onset->latest.frequency};
    }
    return !onset->failed;
}

static bool find_critical(Onset *onset, Margins *critical)
{
    const Throttle *throttle = &onset->system.throttle;
    const SteadyState unthrottled = steady_state(&onset->system, 0);
    *critical = (Margins){.gain = INFINITY, .frequency = NAN, .extra_delay = INFINITY};
    if (throttle_is_idle(throttle, unthrottled) || throttle->max_slowdown == 0)
        return true;
    if (throttle->law->needs_cap && throttle->integral_rate == 0)
        return critical_under_cap(onset, critical);
    /* Under the other laws every gain above 0 has the same operating point. */
    ThrottledFleet acting = onset->system;
    acting.throttle.gain = 1;
    const SteadyState steady = throttle->law->needs_cap ? operating_point(&acting) : unthrottled;
    if (throttle_is_saturated(throttle, steady))
        return true;
    const bool ok = margins_at(onset, steady, INFINITY, 0);
    *critical = onset->latest;
    return ok;
}

bool onset_critical_point(const Point *point, const Context *context, CriticalPoint *critical,
                          Error *error)
{
    Onset onset;
    Margins margins = {.gain = NAN};
    const bool ok = onset_init(&onset, point, context, error) && find_critical(&onset, &margins);
    *critical = (CriticalPoint){.gain = margins.gain, .frequency = margins.frequency / TWO_PI};
    if (ok && point->settings.sensor.poll > 0)
        critical->is_aliased = isinf(margins.gain) || aliases_matter(&onset.loop, margins.gain);
    onset_free(&onset);
    return ok;
}

bool onset_critical_gain(const Point *point, const Context *context, double *gain, Error *error)
{
    if (onset_why_inapplicable(point))
        return REFUSE(error, "throttle.gain is in Kc, but %s", onset_why_inapplicable(point));
    CriticalPoint critical;
    const bool ok = onset_critical_point(point, context, &critical, error);
    *gain = critical.gain;
    return ok;
}

static unsigned cautions_for(const Onset *onset, SteadyState steady, Margins critical)
{
    return (onset->quadrature.growth_floor > 0 ? ONSET_FLOORED : 0) |
           (throttle_is_idle(&onset->system.throttle, steady) ? ONSET_IDLE : 0) |
           (throttle_is_saturated(&onset->system.throttle, steady) ? ONSET_SATURATED : 0) |
           (isinf(critical.gain) ? ONSET_NEVER_CRITICAL : 0) |
           (critical.frequency == 0 ? ONSET_RUNAWAY : 0) |
           (isinf(critical.frequency) ? ONSET_DIRECT : 0) |
           (onset->order_floor > 0.1001 ? ONSET_FEW_JOBS : 0);
}

static bool store_results(Onset *onset, size_t harmonics, ModelOutput *output)
{
    const Throttle *throttle = &onset->system.throttle;
    Margins critical;
    if (!find_critical(onset, &critical))
        return false;
    const SteadyState steady = operating_point(&onset->system);
    output->cautions = cautions_for(onset, steady, critical);
    const double gain = output->cautions & (ONSET_IDLE | ONSET_SATURATED) ? 0 : throttle->gain;
    /* Under a cap, a state beyond the first unstable one may be stable again. */
    const bool may_be_stable = gain < critical.gain || throttle->law->needs_cap;
    onset->latest.extra_delay = may_be_stable ? INFINITY : 0;
    if (gain > 0 && may_be_stable && !margins_at(onset, steady, 1.001 * gain, gain))
        return false;
    *output->values[GAIN_CRITICAL] = critical.gain;
    *output->values[FREQUENCY] = critical.frequency / TWO_PI;
    *output->values[GAIN_MARGIN] = critical.gain / throttle->gain;
    *output->values[DELAY_MARGIN] = onset->latest.extra_delay;

    bool bounded = false;
    loop_linearise(&onset->loop, steady);
    const bool ok = find_growth_rates(&onset->loop, gain, harmonics, onset->context,
                                      output->values[GROWTH_RATE], &bounded, onset->error);
    if (bounded)
        output->cautions |= ONSET_BOUNDED;
    if (aliases_matter(&onset->loop, isfinite(critical.gain) ? critical.gain : gain))
        output->cautions |= ONSET_ALIASED;
    return ok;
}

static bool onset_solve(const Point *point, ContinuationState *continuation, const Context *context,
                        ModelOutput *output, Error *error)
{
    (void)continuation;
    Onset onset;
    const bool ok = onset_init(&onset, point, context, error) &&
                    store_results(&onset, (size_t)point->settings.record.harmonics, output);
    onset_free(&onset);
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
    const double stages = point_mean_stages(point), staged = stages > 2 ? 4 * stages : 1;
    return (Cost){.seconds = states * ((5e-4 + 1.5e-4 * jobs) * jitter * staged + 2e-5 * periods),
                  .bytes = (130 + (double)sizeof(Gates) * (stages > 2)) * jobs + 1e5};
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
