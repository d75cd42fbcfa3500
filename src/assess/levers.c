#include "assess/levers.h"

#include "scenario/value.h"

#include <math.h>
#include <string.h>

/* The published bound on what gap filling costs. */
#define USUAL_OVERHEAD "3%"

typedef struct {
    double factor, periods; /* to multiply by, and then to add */
} Shift;

static Label shifted(const Study *study, const Key *key, Quantity value, Shift shift)
{
    const double period = value.scale == SCALE_PERIOD ? 1 : study->first.settings.fleet.period;
    const double number =
        lesser(value.number * shift.factor + shift.periods * period, key->range.high);
    Label label = number_rounded(greater(number, key->range.low), 3);
    if (key->measure.dimension == WATTS && value.scale == SCALE_SI)
        label = label_value(number, "W");
    else if (key->measure.dimension != UNITLESS)
        strncat(label.text, unit_symbol(key->measure.dimension, value.scale), 4);
    char *space = strchr(label.text, ' ');
    if (space)
        memmove(space, space + 1, strlen(space));
    return label;
}

/* A key that every domain sets for itself is in use only by the letter. */
static bool is_inherited(const Scenario *scenario, const Key *key)
{
    for (size_t i = 0; i < scenario->domain_count; i++)
        if (!scenario_states(scenario, domain_key_for(scenario->domains[i], key)))
            return true;
    return scenario->domain_count == 0;
}

static void shift_everywhere(Changes *changes, const Study *study, const Key *base, Shift shift)
{
    const Scenario *scenario = study->scenario;
    for (size_t i = 0; i < scenario_key_count(scenario); i++) {
        const Key *key = scenario_key(scenario, i);
        if (key != base && key->base != base)
            continue;
        const Entry *entry = scenario_entry(scenario, key);
        if (!entry->in_use || isinf(entry->value.number) ||
            (key == base && !is_inherited(scenario, key)) ||
            (entry->value.number == 0 && shift.periods == 0))
            continue;
        Phrase items = {""};
        for (size_t k = 0; key->type == KEY_LIST && k < (size_t)entry->value.number; k++)
            phrase_append(&items, shifted(study, key, entry->items[k], shift).text);
        changes_add(changes, key->name, key->type == KEY_LIST ? "[%s]" : "%s",
                    key->type == KEY_LIST ? items.text
                                          : shifted(study, key, entry->value, shift).text);
    }
}

void scale_delay(Changes *changes, const Study *study, double amount)
{
    shift_everywhere(changes, study, KEY(throttle.delay), (Shift){amount, 0});
}

void scale_loop(Changes *changes, const Study *study, double amount)
{
    shift_everywhere(changes, study, KEY(sensor.lags), (Shift){amount, 0});
    shift_everywhere(changes, study, KEY(sensor.window), (Shift){amount, 0});
    shift_everywhere(changes, study, KEY(sensor.poll), (Shift){amount, 0});
    if (changes->count > 0)
        scale_delay(changes, study, amount);
}

void add_delay(Changes *changes, const Study *study, double amount)
{
    shift_everywhere(changes, study, KEY(throttle.delay), (Shift){1, amount});
}

void scale_gain(Changes *changes, const Study *study, double amount)
{
    shift_everywhere(changes, study, KEY(throttle.gain), (Shift){amount, 0});
    shift_everywhere(changes, study, KEY(throttle.band), (Shift){1 / amount, 0});
    shift_everywhere(changes, study, KEY(dimmer.step), (Shift){amount, 0});
}

void scale_cap(Changes *changes, const Study *study, double amount)
{
    shift_everywhere(changes, study, KEY(throttle.cap), (Shift){amount, 0});
}

void set_detuning(Changes *changes, const Study *study, double amount)
{
    const ScatterSettings *scatter = &study->first.settings.scatter;
    if (amount <= scatter->detune)
        return;
    if (isfinite(scatter->timetable))
        changes_add(changes, "scatter.timetable", "none");
    changes_add(changes, "scatter.detune", "%s", number_rounded(amount, 3).text);
}

void set_timetable(Changes *changes, const Study *study, double amount)
{
    if (study->first.settings.scatter.detune > 0)
        changes_add(changes, "scatter.detune", "0");
    changes_add(changes, "scatter.timetable", "%s", number_rounded(amount, 3).text);
}

void set_floor(Changes *changes, const Study *study, double amount)
{
    const SmootherSettings *smoother = &study->first.settings.smoother;
    if (amount <= smoother->floor)
        return;
    changes_add(changes, "smoother.floor", "%s", number_rounded(amount, 3).text);
    if (!scenario_states(study->scenario, KEY(smoother.overhead)))
        changes_add(changes, "smoother.overhead", "%s", USUAL_OVERHEAD);
}
