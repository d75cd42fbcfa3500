#include "dde/dde.h"

#include "dde/plan.h"
#include "dde/survey.h"
#include "dde/variables.h"
#include "fleet/phase.h"
#include "signal/order.h"

#include <stdlib.h>

#define MAX_BINS 1e11
#define MAX_SEGMENT 1e8

typedef struct {
    const Settings *settings;
    Output *output;
    Fleet fleet;
    Meter meter;
    Problem problem;
    Stepper *stepper;
    Survey survey;
    Track tracks[MAX_HARMONICS], twisted;
    Headway headway; /* over the measured time */
} Simulation;

static bool dde_check(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    if (!point->roster && isinf(settings->fleet.cutoff))
        return REFUSE(error, "the dde model needs a fleet.cutoff, or some rates could be negative");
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
        stepping.bytes + 24 * jobs + 64 * segment_size(settings),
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

static bool start(Simulation *sim, const Point *point, const Context *context, Error *error)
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
        .step = plan.step,
        .past_load = steady.load,
        .meter = &sim->meter,
        .context = context,
    };
    double *phases =
        starting_phases(&sim->fleet, &settings->start, point->roster, 1 - steady.slowdown);
    if (phases && start_meter(sim, steady.load))
        sim->stepper = plan.method->create(&sim->problem, phases);
    free(phases);
    sim->survey = (Survey){sim->stepper, &sim->problem, 1 - steady.slowdown};
    return sim->stepper || OUT_OF_MEMORY(error);
}

static bool advance(Simulation *sim, double until, Error *error)
{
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
    sim->stepper->method->finish(sim->stepper);
    return true;
}

static void report_order(const Simulation *sim)
{
    double **values = sim->output->values;
    const double order_floor = *values[DDE_R_FLOOR] = fleet_order_floor(&sim->fleet);
    *values[DDE_R_TWISTED] = sim->twisted.mean;
    for (int64_t m = 0; m < sim->settings->record.harmonics; m++) {
        values[DDE_R][m] = sim->tracks[m].mean;
        values[DDE_R_STD][m] = track_std(&sim->tracks[m]);
        values[DDE_R_DRIFT][m] = track_drift(&sim->tracks[m]);
        if (track_unsettled(&sim->tracks[m], order_floor))
            sim->output->cautions |= DDE_UNSETTLED;
    }
}

static void report_power(const Simulation *sim)
{
    double **values = sim->output->values;
    const Totals *totals = &sim->meter.totals;
    const double base = sim->fleet.base_power, swing = sim->fleet.swing;
    const double mean = totals->load / totals->time;
    const double std = sqrt(greater(totals->load_squared / totals->time - square(mean), 0));
    const double slowdown = totals->slowdown / totals->time;
    *values[DDE_POWER_MEAN] = base + swing * (sim->meter.reference + mean);
    *values[DDE_POWER_STD] = swing * std;
    *values[DDE_POWER_PEAK] = base + swing * totals->peak;
    *values[DDE_AMPLIFICATION] = std / fleet_independent_std(&sim->fleet);
    *values[DDE_THROUGHPUT] = sim->headway.seconds / totals->time;
    *values[DDE_THROTTLE_MEAN] = slowdown;
    if (values[DDE_TIME_OVER_CAP])
        *values[DDE_TIME_OVER_CAP] = totals->over_cap / totals->time;
    for (size_t i = 0; values[DDE_POWER_SERIES] && i < sim->meter.bins; i++)
        values[DDE_POWER_SERIES][i] = base + swing * values[DDE_POWER_SERIES][i];

    if (slowdown != 0 && fabs(slowdown) > 0.99 * sim->problem.throttle.most)
        sim->output->cautions |= DDE_SATURATED;
    if (sim->settings->throttle.law == LAW_CAP && slowdown == 0 && totals->over_cap == 0)
        sim->output->cautions |= DDE_NEVER_THROTTLED;
}

static void report_spectrum(const Simulation *sim)
{
    double **values = sim->output->values;
    Welch *welch = sim->meter.welch;
    if (!welch) {
        sim->output->cautions |= DDE_TOO_SHORT;
        return;
    }
    const double *density = welch_finish(welch);
    for (size_t k = 0; values[DDE_PSD] && k < welch_bins((size_t)segment_size(sim->settings)); k++)
        values[DDE_PSD][k] = square(sim->fleet.swing) * density[k];

    const double rate = sim->headway.cycles / sim->meter.totals.time;
    for (int64_t m = 1; m <= sim->settings->record.harmonics; m++) {
        const double line = (double)m * rate;
        if (line >= 0.5 / sim->meter.interval)
            sim->output->cautions |= DDE_LINES_UNRESOLVED;
        else
            values[DDE_LINE_AMPLITUDE][m - 1] =
                sim->fleet.swing *
                sqrt(2 * welch_band_variance(welch, line - rate / 2, line + rate / 2));
    }
}

static void report_jobs(const Simulation *sim, const Roster *roster)
{
    double *phase = sim->output->values[DDE_PHASE], *rate = sim->output->values[DDE_JOB_RATE];
    for (size_t i = 0; phase && i < sim->fleet.count; i++) {
        rate[i] = (phase[i] - rate[i]) / sim->meter.totals.time;
        if (sim->settings->start.phases == START_FILE)
            phase[i] += floor(roster->columns[COLUMN_PHASE][i]);
    }
}

static bool dde_solve(const Point *point, const Context *context, Output *output, Error *error)
{
    Simulation sim = {.settings = &point->settings, .output = output};
    const bool ok = start(&sim, point, context, error) && integrate(&sim, error);
    if (ok) {
        report_order(&sim);
        report_power(&sim);
        report_spectrum(&sim);
        report_jobs(&sim, point->roster);
    }
    if (sim.stepper)
        sim.stepper->method->destroy(sim.stepper);
    welch_free(sim.meter.welch);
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
