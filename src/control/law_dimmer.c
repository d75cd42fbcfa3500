/* The dimmer law, after Meta's Dimmer (Ardestani et al., arXiv:2605.24461).

   It slows the lowest priority that can still slow, and speeds up the highest that is slowed. So
   its command is one number n, the notches that it has turned down through each priority in turn:

       at a poll,  n rises by 1 if y > trigger * cap, and falls by 1 if y < release * cap
       h = step * (n - the notches of all lower priorities),    kept within 0 and max_slowdown

   During an outage it does not poll, and h is dimmer.fallback. */
#include "control/law.h"
#include "text/units.h"

enum { TRIGGER_LOAD, RELEASE_LOAD, STEP, NOTCHES_A_PRIORITY, OUTAGE_FROM, OUTAGE_UNTIL, FALLBACK };

/* A poll at the very start of an outage is lost, whatever the rounding. This is in steps. */
#define POLL_ROUNDING 1e-9

static bool dimmer_check(const Settings *settings, Error *error)
{
    const DimmerSettings *dimmer = &settings->dimmer;
    if (settings->sensor.poll == 0)
        return REFUSE(error, "the dimmer acts at each poll, so sensor.poll must be above 0");
    if (dimmer->release > dimmer->trigger)
        return REFUSE(error, "dimmer.release (%g) must not be above dimmer.trigger (%g)",
                      dimmer->release, dimmer->trigger);
    if (isfinite(dimmer->outage_at) && dimmer->outage_at >= settings->run.duration)
        return REFUSE(error, "dimmer.outage_at (%s) is after the end of the run (%s)",
                      format_value(dimmer->outage_at, "s").text,
                      format_value(settings->run.duration, "s").text);
    return true;
}

static void dimmer_warn(const Settings *settings, Warnings *warnings)
{
    if (settings->dimmer.outage_at < settings->run.transient)
        warnings_add(warnings,
                     "dimmer.outage_at (%s) is within run.transient (%s), which is not measured",
                     format_value(settings->dimmer.outage_at, "s").text,
                     format_value(settings->run.transient, "s").text);
}

static void dimmer_init(Throttle *throttle, const Settings *settings, const Plant *plant)
{
    const DimmerSettings *dimmer = &settings->dimmer;
    const double cap = settings->throttle.cap;
    double *own = throttle->parameters;
    own[TRIGGER_LOAD] = (dimmer->trigger * cap - plant->base_power) / plant->swing;
    own[RELEASE_LOAD] = (dimmer->release * cap - plant->base_power) / plant->swing;
    own[STEP] = dimmer->step;
    own[NOTCHES_A_PRIORITY] = ceil_tolerant(throttle->max_slowdown / dimmer->step);
    own[OUTAGE_FROM] = dimmer->outage_at;
    own[OUTAGE_UNTIL] = dimmer->outage_at + dimmer->outage_length;
    own[FALLBACK] = isinf(dimmer->fallback) ? plant->safe_slowdown : dimmer->fallback;
    throttle->max_command = own[NOTCHES_A_PRIORITY] * __builtin_popcountll(plant->priorities);
}

/* Bisects for the fewest notches that bring the load down to the trigger. */
static double dimmer_steady_command(const Throttle *throttle, ScalarFunction *load_at,
                                    void *context)
{
    double too_few = -1, enough = throttle->max_command;
    while (enough - too_few > 1) {
        const double notches = too_few < 0 ? 0 : floor((too_few + enough) / 2);
        if (load_at(notches, context) > throttle->parameters[TRIGGER_LOAD])
            too_few = notches;
        else
            enough = notches;
    }
    return enough;
}

static void dimmer_step(const Throttle *throttle, LawState *state, Steps steps, Readings readings,
                        double *commands)
{
    const double *own = throttle->parameters;
    for (size_t i = 0; i < steps.count; i++) {
        const double before = state->command, when = readings.before_poll[i];
        const double time = ((double)(steps.first + i) + when + POLL_ROUNDING) * steps.length;
        const bool is_lost = time >= own[OUTAGE_FROM] && time < own[OUTAGE_UNTIL];
        if (when < 1 && !is_lost && time < steps.run_end) {
            const double load = readings.polled[i];
            const int change = (load > own[TRIGGER_LOAD]) - (load < own[RELEASE_LOAD]);
            state->command = clamp(before + change, 0, throttle->max_command);
        }
        commands[i] = before + (1 - when) * (state->command - before);
    }
}

static void dimmer_slowdowns(const Throttle *throttle, Steps steps, const double *commands,
                             unsigned priority, double *slowdowns)
{
    const double *own = throttle->parameters;
    const int lower = __builtin_popcountll(throttle->priorities & ((UINT64_C(1) << priority) - 1));
    for (size_t i = 0; i < steps.count; i++) {
        const double notches = commands[i] - lower * own[NOTCHES_A_PRIORITY];
        const double from = (double)(steps.first + i) * steps.length, until = from + steps.length;
        slowdowns[i] = clamp(notches * own[STEP], 0, throttle->max_slowdown);
        if (until > own[OUTAGE_FROM]) {
            const double lost = lesser(until, own[OUTAGE_UNTIL]) - greater(from, own[OUTAGE_FROM]);
            slowdowns[i] += greater(lost, 0) / (until - from) * (own[FALLBACK] - slowdowns[i]);
        }
    }
}

const Law dimmer_law = {
    .why_no_theory = "the dimmer moves in steps, which have no gain; use the dde model",
    .needs_cap = true,
    .default_window = 7,
    .default_poll = 3,
    .check = dimmer_check,
    .warn = dimmer_warn,
    .init = dimmer_init,
    .steady_command = dimmer_steady_command,
    .step = dimmer_step,
    .slowdowns = dimmer_slowdowns,
};
