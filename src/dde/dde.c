#include "dde/dde.h"

#include "dde/carry.h"
#include "dde/check.h"
#include "dde/plan.h"
#include "dde/variables.h"
#include "fleet/phase.h"
#include "fleet/smoother.h"

#include <stdlib.h>

/* Of the fleet's columns, and the phases. */
static double bytes_a_job(const Point *point)
{
    const Settings *settings = &point->settings;
    const bool pads = settings->scatter.detune > 0 || isfinite(settings->scatter.timetable);
    const double listed = 32 + 32 * pads + 24 * smoother_is_on(&settings->smoother);
    return point->site->count > 1 || settings->file_columns & HAS_PRIORITY ? 2 * listed + 48
                                                                           : listed;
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
        stepping.seconds + samples * a_sample + 40e-9 * jobs +
            (15e-9 + 5e-9 * jobs * settings->record.job_power) * power_bins(settings) + 30e-6,
        stepping.bytes + bytes_a_job(point) * jobs + 64 * segment_size(settings),
    };
}

/* Has the meters keep what is recorded. */
static bool equip_meters(Simulation *sim)
{
    const Settings *settings = sim->settings;
    double **values = sim->output->values;
    Meter *meter = &sim->taps.whole->meter;
    for (size_t i = 0; values[DDE_DOMAIN_POWER_SERIES] && i < sim->tree.controller_count; i++)
        sim->taps.items[i].meter.load_series = values[DDE_DOMAIN_POWER_SERIES] + i * meter->bins;
    meter->load_series = values[DDE_POWER_SERIES];
    meter->slowdown_series = values[DDE_THROTTLE_SERIES];
    if ((values[DDE_SWING] || values[DDE_RAMP]) &&
        !(meter->watch = limit_tracker_new(&settings->limits, meter->interval)))
        return false;
    const double measured_bins = (double)meter->bins - (double)meter->first_measured_bin;
    if (measured_bins < 4 ||
        meter->duration - meter->transient < 1.999 * sim->tree.fleet.mean_period)
        return true;
    meter->welch =
        welch_new((size_t)segment_size(settings), (size_t)measured_bins, meter->interval);
    return meter->welch != NULL;
}

static bool equip_survey(Simulation *sim)
{
    double *domain_r = sim->output->values[DDE_DOMAIN_R];
    const size_t count = sim->tree.controller_count * (size_t)sim->settings->record.harmonics;
    for (size_t i = 0; domain_r && i < count; i++)
        domain_r[i] = 0;
    return survey_start(&sim->survey, sim->stepper, &sim->problem, domain_r ? count : 0);
}

static bool start(Simulation *sim, const Point *point, Carry *carry, const Context *context,
                  Error *error)
{
    const Settings *settings = sim->settings;
    if (!control_tree_build(&sim->tree, point, error))
        return false;
    const Plan plan = plan_for(point);
    sim->problem = (Problem){
        .point = point,
        .tree = &sim->tree,
        .taps = &sim->taps,
        .duration = settings->run.duration,
        .step = plan.step,
        .context = context,
    };
    if (taps_start(&sim->taps, &sim->tree, settings) && equip_meters(sim) &&
        inherit_state(sim, carry))
        sim->stepper = plan.method->create(&sim->problem);
    sim->kick_pending = isfinite(settings->kick.at);
    return (sim->stepper && equip_survey(sim)) || OUT_OF_MEMORY(error);
}

static bool kick(Simulation *sim, Error *error)
{
    sim->kick_pending = false;
    if (!sim->stepper->method->advance(sim->stepper, sim->settings->kick.at, error))
        return false;
    double *phases = kicked_phases(&sim->tree.fleet, sim->settings->kick.fraction);
    const bool ok = phases && sim->stepper->method->kick(sim->stepper, phases);
    free(phases);
    return ok || OUT_OF_MEMORY(error);
}

static bool step_to(Simulation *sim, double until, Error *error)
{
    if (sim->kick_pending && sim->settings->kick.at <= until && !kick(sim, error))
        return false;
    return context_proceed(sim->problem.context, until / sim->problem.duration, error) &&
           sim->stepper->method->advance(sim->stepper, until, error);
}

/* Stops on the way for each row of the jobs' own power. */
static bool advance(Simulation *sim, double until, Error *error)
{
    double *rows = sim->output->values[DDE_JOB_POWER];
    const Meter *meter = &sim->taps.whole->meter;
    for (; rows && sim->job_power_rows < meter->bins; sim->job_power_rows++) {
        const double time = ((double)sim->job_power_rows + 0.5) * meter->interval;
        if (time > until)
            break;
        if (!step_to(sim, time, error))
            return false;
        survey_power(&sim->survey, rows + sim->job_power_rows *
                                              (sim->output->lengths[DDE_JOB_POWER] / meter->bins));
    }
    return step_to(sim, until, error);
}

/* Takes the order parameters now: for the statistics if `measured`, and for `row` if not NULL. */
static void take_sample(Simulation *sim, bool measured, double *row)
{
    const size_t harmonics = (size_t)sim->settings->record.harmonics;
    double unrecorded[MAX_HARMONICS], *r = row ? row : unrecorded, twisted = 0;
    survey_order(&sim->survey, harmonics, r, measured ? &twisted : NULL,
                 measured ? sim->output->values[DDE_DOMAIN_R] : NULL);
    if (!measured)
        return;
    for (size_t m = 0; m < harmonics; m++)
        running_stats_add(&sim->tracks[m], r[m]);
    running_stats_add(&sim->twisted, twisted);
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
    sim->headway =
        headway_since(survey_headway(&sim->survey, sim->output->values[DDE_PHASE]), &before);
    if (sim->final_phases)
        survey_headway(&sim->survey, sim->final_phases);
    sim->stepper->method->finish(sim->stepper);
    return true;
}

static bool dde_solve(const Point *point, Carry *carry, const Context *context, ModelOutput *output,
                      Error *error)
{
    Simulation sim = {.settings = &point->settings, .output = output};
    const bool ok = start(&sim, point, carry, context, error) && integrate(&sim, error) &&
                    ((report_simulation(&sim) && (!carry || bequeath_state(&sim, carry))) ||
                     OUT_OF_MEMORY(error));
    if (sim.stepper)
        sim.stepper->method->destroy(sim.stepper);
    survey_free(&sim.survey);
    free(sim.phases);
    free(sim.final_phases);
    taps_free(&sim.taps);
    control_tree_free(&sim.tree);
    return ok;
}

const Model dde_model = {
    .name = "dde",
    .revision = 1,
    .variables = dde_variables,
    .variable_count = DDE_VARIABLES,
    .cautions = dde_cautions,
    .check = dde_check,
    .warn = dde_warn,
    .cost = dde_cost,
    .solve = dde_solve,
};
