/* The Ott-Antonsen reduction of the averaged model, for Lorentzian rates. oa_states.h has its
   equation. */
#include "control/sensor.h"
#include "model/axes.h"
#include "theory/applicability.h"
#include "theory/gate.h"
#include "theory/oa_states.h"

/* Identical jobs are the limit of a narrow Lorentzian. */
#define LEAST_SPREAD 1e-13

enum { GAIN_CRITICAL, GAIN_FOLD, R, FREQUENCY, VARIABLES };

static const Variable variables[VARIABLES] = {
    [GAIN_CRITICAL] =
        {"oa_gain_critical", "1", "critical gain", {&harmonic_axis}, .headline = true},
    [GAIN_FOLD] = {"oa_gain_fold", "1", "least gain with a locked state", .headline = true},
    [R] = {"oa_r", "1", "order parameter", .headline = true},
    [FREQUENCY] = {"oa_frequency", "Hz", "frequency of the locked state"},
};

enum {
    UNLOCKED = 1 << 1,
    UNSTEADY = 1 << 2,
    UNCUT = 1 << 3,
    NEVER_CRITICAL = 1 << 4,
    IDENTICAL = 1 << 5,
    STRONG = 1 << 6,
    WIDE = 1 << 7,
    HIGHER_HARMONIC = 1 << 8,
    CLIPPED = 1 << 9,
};

static const char *const cautions[] = {
    "does not apply: it is for plain Lorentzian fleets under the linear law; see the onset model",
    "not locked: averaging finds no stable locked state at this gain, so there is no frequency",
    "unsteady: the gain is above onset, yet no steady locked state is stable",
    "cutoff ignored: the theory is for uncut rates; a cutoff raises a simulated r a little",
    "never critical: some harmonic is absent from the gate, or does not attract at this delay",
    "identical jobs: with no spread, any gain locks a harmonic that attracts",
    "strong gain: above 0.5 averaging can miss a lock, or find a false one; use the dde model",
    WIDE_CAUTION,
    "higher harmonic: one is above its critical gain, and the locked state leaves it out",
    "clipped: the locked swing would pass throttle.max_slowdown, which this leaves out",
    NULL,
};

static const char *oa_why_inapplicable(const Point *point)
{
    const Settings *settings = &point->settings;
    const char *reason = why_no_theory(point, COVERED_BY_AVERAGED);
    if (reason)
        return reason;
    if (point->job_table ||
        (settings->fleet.distribution != RATES_LORENTZIAN && settings->fleet.spread > 0))
        return "it needs fleet.distribution lorentzian; for any other fleet, use the onset model";
    if (settings->fleet.jitter > 0)
        return "the reduction does not hold with jitter; use the onset model";
    if (settings->scatter.detune > 0 || isfinite(settings->scatter.timetable))
        return "scattered jobs are no longer Lorentzian; for detuning, use the onset model";
    if (!sensor_is_bare(&settings->sensor))
        return "it needs the bare delay, with no sensor keys; use the onset model";
    if (!(law_of(settings)->covered_by & COVERED_BY_OA) || settings->throttle.power_exponent != 0)
        return "it needs the linear law and a throttle.power_exponent of 0; use the onset model";
    if (settings->averaged.closure == CLOSURE_TWISTED)
        return "the twisted closure has no such reduction; use the averaged or the onset model";
    return NULL;
}

/* The linear law's operating point is full speed. The point's waveform has been checked. */
static Gates gates_of(const Settings *settings)
{
    Stage stages[MAX_LIST];
    Waveform waveform = two_level_waveform;
    waveform.duty = settings->fleet.duty;
    if (keys_give_stages(settings)) {
        waveform.stages = stages;
        waveform_from_lists(&waveform, &settings->waveform, "", &TWO_LEVEL_CLOCKS, &(Error){0});
    }
    Gates gates;
    gates_at(&gates, &waveform, waveform.duty, &(SteadyState){0});
    return gates;
}

static double complex strength_of(const Settings *settings, size_t harmonic)
{
    const Gates gates = gates_of(settings);
    return gate_strength(&gates, harmonic);
}

/* Harmonic m sets in as the fundamental of a fleet m times as fast would. */
static LorentzianFleet fleet_of(const Settings *settings, size_t harmonic)
{
    const double rate = TWO_PI * (double)harmonic / settings->fleet.period;
    return (LorentzianFleet){.rate = rate,
                             .width = greater(settings->fleet.spread, LEAST_SPREAD) * rate,
                             .delay = settings->throttle.delay,
                             .lead = carg(strength_of(settings, harmonic))};
}

/* kappa for a gain of 1 */
static double unit_coupling(const Settings *settings, size_t harmonic)
{
    return 2 * cabs(strength_of(settings, harmonic)) * fleet_of(settings, harmonic).rate;
}

static double complex frustration(const Settings *settings, size_t harmonic)
{
    return unit_phasor((double)harmonic * settings->throttle.delay / settings->fleet.period -
                       fleet_of(settings, harmonic).lead / TWO_PI);
}

static bool keeps_delay(const Settings *settings)
{
    return settings->averaged.closure == CLOSURE_DELAYED && settings->throttle.delay > 0;
}

static double gain_for(const Settings *settings, size_t harmonic, double coupling)
{
    const double gain = coupling / unit_coupling(settings, harmonic);
    return settings->fleet.spread == 0 && gain < 1e-5 ? 0 : gain;
}

static double critical_gain(const Settings *settings, size_t harmonic)
{
    const LorentzianFleet fleet = fleet_of(settings, harmonic);
    if (keeps_delay(settings))
        return gain_for(settings, harmonic, coupling_at_onset(fleet));
    const double attraction = -cimag(frustration(settings, harmonic));
    return attraction > 0 ? gain_for(settings, harmonic, 2 * fleet.width / attraction) : INFINITY;
}

static RotatingState rotating_state(const Settings *settings, double critical)
{
    const LorentzianFleet fleet = fleet_of(settings, 1);
    const double gain = settings->throttle.gain, coupling = gain * unit_coupling(settings, 1);
    if (keeps_delay(settings))
        return strongest_stable_state(fleet, coupling);
    if (gain <= critical)
        return (RotatingState){.r = 0, .frequency = NAN};
    const double r = sqrt(1 - critical / gain);
    const double shift = coupling / 2 * (1 + square(r)) * creal(frustration(settings, 1));
    return (RotatingState){.r = r, .frequency = fleet.rate - shift};
}

/* Where the reduction, or the averaging beneath it, does not hold. */
static unsigned validity_cautions(const Settings *settings, const double *critical, double r)
{
    const double gain = settings->throttle.gain;
    unsigned bits = gain > WEAK_GAIN ? STRONG : 0;
    if (atan(settings->fleet.spread / WIDE_DETUNING) > WIDE_SHARE * PI / 2)
        bits |= WIDE;
    for (size_t m = 2; m <= (size_t)settings->record.harmonics; m++)
        if (gain > critical[m - 1])
            bits |= HIGHER_HARMONIC;
    /* Jobs in step take the load this far from its mean. */
    const Gates gates = gates_of(settings);
    const double mean = gate_mean(&gates, gates.sent);
    double swing = 0;
    for (size_t k = 0; k < gates.bounds.count; k++)
        swing = greater(swing, r * fabs(gates.sent[k] - mean));
    return gain * swing > settings->throttle.max_slowdown ? bits | CLIPPED : bits;
}

static bool oa_solve(const Point *point, ContinuationState *continuation, const Context *context,
                     ModelOutput *output, Error *error)
{
    (void)continuation;
    const Settings *settings = &point->settings;
    double *critical = output->values[GAIN_CRITICAL];
    for (size_t m = 1; m <= (size_t)settings->record.harmonics; m++) {
        critical[m - 1] = critical_gain(settings, m);
        output->cautions |= isinf(critical[m - 1]) ? NEVER_CRITICAL : 0;
    }
    *output->values[GAIN_FOLD] =
        keeps_delay(settings) ? gain_for(settings, 1, coupling_at_fold(fleet_of(settings, 1)))
                              : critical[0];
    const RotatingState state = rotating_state(settings, critical[0]);
    *output->values[R] = state.r;
    *output->values[FREQUENCY] = state.frequency / TWO_PI;

    output->cautions |= validity_cautions(settings, critical, state.r);
    if (state.r == 0)
        output->cautions |= UNLOCKED | (settings->throttle.gain > critical[0] ? UNSTEADY : 0);
    if (settings->fleet.spread == 0)
        output->cautions |= IDENTICAL;
    else if (isfinite(settings->fleet.cutoff))
        output->cautions |= UNCUT;
    return context_proceed(context, 1, error);
}

static bool oa_check(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    const double turns =
        settings->throttle.gain * unit_coupling(settings, 1) * settings->throttle.delay;
    if (!keeps_delay(settings) || turns < 1000)
        return true;
    return REFUSE(error, "throttle.gain times throttle.delay is too large for the oa model: there "
                         "would be over 300 locked states to test");
}

static Cost oa_cost(const Point *point)
{
    return (Cost){.seconds = keeps_delay(&point->settings) ? 1.2e-4 : 2e-6};
}

const Model oa_model = {
    .name = "oa",
    .revision = 2,
    .variables = variables,
    .variable_count = VARIABLES,
    .cautions = cautions,
    .why_inapplicable = oa_why_inapplicable,
    .check = oa_check,
    .cost = oa_cost,
    .solve = oa_solve,
};
