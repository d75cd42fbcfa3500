#include "dde/dde.h"

#include "base/units.h"
#include "dde/carry.h"
#include "dde/plan.h"
#include "dde/variables.h"
#include "fleet/phase.h"

#include <stdlib.h>

#define MAX_BINS 1e11
#define MAX_SEGMENT 1e8

static bool dde_check(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    if (!point->roster && isinf(settings->fleet.cutoff))
        return REFUSE(error, "the dde model needs a fleet.cutoff, or some rates could be negative");
    if (isfinite(settings->kick.at) && settings->kick.at > settings->run.duration)
        return REFUSE(error, "kick.at (%s) is after the end of the run (%s)",
                      label_value(settings->kick.at, "s").text,
                      label_value(settings->run.duration, "s").text);
    if (power_bins(settings) < 1 || power_bins(settings) > MAX_BINS)
        return REFUSE(error, "run.duration must be from 1 to %g times record.power_interval",
                      MAX_BINS);
    if (segment_size(settings) < 4 || segment_size(settings) > MAX_SEGMENT)
        return REFUSE(error, "record.segment must be from 4 to %g times record.power_interval",
                      MAX_SEGMENT);
    return check_sampling(settings, error) && plan_check(point, error);
}

static Cost dde_cost(const Point *point)
{
    const Settings *settings = &point->settings;
    const double jobs = (double)settings->fleet.jobs;
    const double samples = time_axis.length(settings) -
                           (settings->record.series ? 0 : first_measured_sample(settings));
    const double a_sample = 100e-9 + jobs * (2e-9 + 0.15e-9 * (double)settings->record.harmonics);
    const Cost stepping = plan_for(point).cost;
    return (Cost){
        stepping.seconds + samples * a_sample + 40e-9 * jobs + 15e-9 * power_bins(settings) + 30e-6,
        stepping.bytes +
            (settings->scatter.detune > 0 || isfinite(settings->scatter.timetable) ? 56 : 24) *
                jobs +
            64 * segment_size(settings),
    };
}

static bool start_meter(Simulation *sim, double steady_load)
{
    const Settings *settings = sim->settings;
    const double interval = settings->record.power_interval;
    const double first_bin = ceil(settings->run.transient / interval * (1 - 1e-12));
    const double measured_bins = power_bins(settings) - first_bin;
    const double measured = settings->run.duration - settings->run.transient;
    sim->meter = (Meter){
        .transient = settings->run.transient,
        .duration = settings->run.duration,
        .reference = steady_load,
        /* Rounding must not lift a load that equals the cap over it. */
        .cap = (settings->throttle.cap - sim->fleet.base_power) / sim->fleet.swing + 1e-12,
        .sliver = 1e-13 * measured,
        .interval = interval,
        .bins = (size_t)power_bins(settings),
        .first_measured_bin = (size_t)first_bin,
        .load_series = sim->output->values[DDE_POWER_SERIES],
        .slowdown_series = sim->output->values[DDE_THROTTLE_SERIES],
    };
    if (measured_bins < 4 || measured < 1.999 * sim->fleet.mean_period)
        return true;
    sim->meter.welch = welch_new((size_t)segment_size(settings), (size_t)measured_bins, interval);
    return sim->meter.welch != NULL;
}

static bool start(Simulation *sim, const Point *point, Carry *carry, const Context *context,
                  Error *error)
{
    const Settings *settings = sim->settings;
    if (!fleet_build(&sim->fleet, settings, point->roster, error))
        return false;
    const Throttle throttle = throttle_for(&settings->throttle, &sim->fleet);
    const OperatingPoint steady = operating_point(&throttle, &sim->fleet);
    const Plan plan = plan_for(point);
    sim->problem = (Problem){
        .fleet = &sim->fleet,
        .throttle = throttle,
        .delay = settings->throttle.delay,
        .duration = settings->run.duration,
        .sensor = &settings->sensor,
        .step = plan.step,
        .past = &sim->state.past,
        .meter = &sim->meter,
        .context = context,
    };
    if (start_meter(sim, steady.load) && inherit_state(sim, point->roster, steady, carry) &&
        (!carry || (sim->legacy.phases = malloc(sim->fleet.count * sizeof(double)))))
        sim->stepper = plan.method->create(&sim->problem);
    sim->kick_pending = isfinite(settings->kick.at);
    sim->survey = (Survey){sim->stepper, &sim->problem, 1 - steady.slowdown};
    return sim->stepper || OUT_OF_MEMORY(error);
}

static bool kick(Simulation *sim, Error *error)
{
    sim->kick_pending = false;
    if (!sim->stepper->method->advance(sim->stepper, sim->settings->kick.at, error))
        return false;
    double *phases = kicked_phases(&sim->fleet, sim->settings->kick.fraction);
    const bool ok = phases && sim->stepper->method->kick(sim->stepper, phases);
    free(phases);
    return ok || OUT_OF_MEMORY(error);
}

static bool advance(Simulation *sim, double until, Error *error)
{
    if (sim->kick_pending && sim->settings->kick.at <= until && !kick(sim, error))
        return false;
    return context_proceed(sim->problem.context, until / sim->problem.duration, error) &&
           sim->stepper->method->advance(sim->stepper, until, error);
}

/* Takes the order parameters now: for the statistics if `measured`, and for `row` if not NULL. */
static void take_sample(Simulation *sim, bool measured, double *row)
{
    const size_t harmonics = (size_t)sim->settings->record.harmonics;
    double unrecorded[MAX_HARMONICS], *r = row ? row : unrecorded, twisted = 0;
    survey_order(&sim->survey, harmonics, r, measured ? &twisted : NULL);
    if (!measured)
        return;
    for (size_t m = 0; m < harmonics; m++)
        track_add(&sim->tracks[m], r[m]);
    track_add(&sim->twisted, twisted);
}

static bool take_samples(Simulation *sim, size_t first, size_t end, bool measured, Error *error)
{
    double *series = sim->output->values[DDE_R_SERIES];
    for (size_t i = first; i < end && (measured || series); i++) {
        const double time = time_axis.value(sim->settings, i);
        if (!advance(sim, measured ? greater(time, sim->settings->run.transient) : time, error))
            return false;
        take_sample(sim, measured,
                    series ? series + i * (size_t)sim->settings->record.harmonics : NULL);
    }
    return true;
}

static bool integrate(Simulation *sim, Error *error)
{
    const RunSettings *run = &sim->settings->run;
    const size_t samples = (size_t)time_axis.length(sim->settings);
    const size_t first = min_size((size_t)first_measured_sample(sim->settings), samples);
    for (size_t m = 0; m < MAX_HARMONICS; m++)
        sim->tracks[m].expected = samples - first;

    if (!take_samples(sim, 0, first, false, error) || !advance(sim, run->transient, error))
        return false;
    const Headway before = survey_headway(&sim->survey, sim->output->values[DDE_JOB_RATE]);
    if (!take_samples(sim, first, samples, true, error) || !advance(sim, run->duration, error))
        return false;
    if (first == samples) /* the interval is longer than the measured time */
        take_sample(sim, true, NULL);
    const Headway after = survey_headway(&sim->survey, sim->output->values[DDE_PHASE]);
    sim->headway = (Headway){after.cycles - before.cycles, after.seconds - before.seconds};
    if (sim->legacy.phases)
        survey_headway(&sim->survey, sim->legacy.phases);
    sim->stepper->method->finish(sim->stepper);
    return true;
}

static bool dde_solve(const Point *point, Carry *carry, const Context *context, Output *output,
                      Error *error)
{
    Simulation sim = {.settings = &point->settings, .output = output};
    bool ok = start(&sim, point, carry, context, error) && integrate(&sim, error);
    if (ok)
        report_simulation(&sim);
    ok = ok && (!carry || bequeath_state(&sim, carry) || OUT_OF_MEMORY(error));
    if (sim.stepper)
        sim.stepper->method->destroy(sim.stepper);
    welch_free(sim.meter.welch);
    state_free(&sim.state);
    state_free(&sim.legacy);
    fleet_free(&sim.fleet);
    return ok;
}

const Model dde_model = {
    .name = "dde",
    .revision = 1,
    .variables = dde_variables,
    .variable_count = DDE_VARIABLES,
    .cautions = dde_cautions,
    .check = dde_check,
    .cost = dde_cost,
    .solve = dde_solve,
};
