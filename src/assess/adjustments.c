#include "assess/adjustments.h"

/* The published bound on what gap filling costs. */
#define USUAL_OVERHEAD "3%"

typedef struct {
    double factor, periods; /* to multiply by, and then to add */
} Shift;

static ShortString shifted(const Study *study, const Key *key, Quantity value, Shift shift)
{
    const double period = value.scale == SCALE_PERIOD ? 1 : study->first.settings.fleet.period;
    const double number =
        lesser(value.number * shift.factor + shift.periods * period, key->range.high);
    ShortString label = number_rounded(greater(number, key->range.low), 3);
    if (key->units.dimension == WATTS && value.scale == SCALE_SI)
        label = format_value(number, "W");
    else if (key->units.dimension != UNITLESS)
        strncat(label.text, unit_symbol(key->units.dimension, value.scale), 4);
    char *space = strchr(label.text, ' ');
    if (space)
        memmove(space, space + 1, strlen(space));
    return label;
}

static void shift_everywhere(Changes *changes, const Study *study, const Key *base, Shift shift)
{
    const Scenario *scenario = study->scenario;
    for (size_t i = 0; i < scenario_key_count(scenario); i++) {
        const Key *key = scenario_key(scenario, i);
        if (key != base && key->base != base)
            continue;
        const Entry *entry = scenario_entry(scenario, key);
        if (!study->in_use[i] || isinf(entry->value.number) ||
            (entry->value.number == 0 && shift.periods == 0))
            continue;
        if (key->type != KEY_LIST) {
            changes_add(changes, key->name, "%s", shifted(study, key, entry->value, shift).text);
            continue;
        }
        Phrase items = {""};
        for (size_t k = 0; k < (size_t)entry->value.number; k++)
            phrase_append(&items, shifted(study, key, entry->items[k], shift).text);
        changes_add(changes, key->name, "[%s]", items.text);
    }
}

void scale_delay(Changes *changes, const Trial *now, double amount)
{
    shift_everywhere(changes, now->study, KEY(throttle.delay), (Shift){.factor = amount});
}

void scale_loop(Changes *changes, const Trial *now, double amount)
{
    shift_everywhere(changes, now->study, KEY(sensor.lags), (Shift){.factor = amount});
    shift_everywhere(changes, now->study, KEY(sensor.window), (Shift){.factor = amount});
    shift_everywhere(changes, now->study, KEY(sensor.poll), (Shift){.factor = amount});
    if (changes->count > 0)
        scale_delay(changes, now, amount);
}

void add_delay(Changes *changes, const Trial *now, double amount)
{
    shift_everywhere(changes, now->study, KEY(throttle.delay),
                     (Shift){.factor = 1, .periods = amount});
}

void scale_gain(Changes *changes, const Trial *now, double amount)
{
    shift_everywhere(changes, now->study, KEY(throttle.gain), (Shift){.factor = amount});
    shift_everywhere(changes, now->study, KEY(throttle.band), (Shift){.factor = 1 / amount});
    shift_everywhere(changes, now->study, KEY(dimmer.step), (Shift){.factor = amount});
}

/* Where no domain is at fault, all are. */
static bool is_at_fault(const Trial *now, const DomainRow *row)
{
    const Site *site = &now->study->site;
    for (size_t i = 0; i < site->count; i++)
        if (now->is_saturated[i] && site->domains[i].row == row)
            return true;
    return now->verdict != SATURATES;
}

void scale_cap(Changes *changes, const Trial *now, double amount)
{
    const Scenario *scenario = now->study->scenario;
    if (scenario->domain_count == 0)
        shift_everywhere(changes, now->study, KEY(throttle.cap), (Shift){.factor = amount});
    for (size_t row = 0; row < scenario->domain_count; row++) {
        const Key *own = domain_key_for(scenario->domains[row], KEY(throttle.cap));
        const Quantity cap =
            scenario_entry(scenario, scenario_states(scenario, own) ? own : own->base)->value;
        if (isfinite(cap.number) && is_at_fault(now, scenario->domains[row]))
            changes_add(changes, own->name, "%s",
                        shifted(now->study, own, cap, (Shift){.factor = amount}).text);
    }
}

void set_detuning(Changes *changes, const Trial *now, double amount)
{
    const ScatterSettings *scatter = &trial_settings(now)->scatter;
    if (amount <= scatter->detune)
        return;
    if (isfinite(scatter->timetable))
        changes_add(changes, "scatter.timetable", "none");
    changes_add(changes, "scatter.detune", "%s", number_rounded(amount, 3).text);
}

void set_timetable(Changes *changes, const Trial *now, double amount)
{
    if (trial_settings(now)->scatter.detune > 0)
        changes_add(changes, "scatter.detune", "0");
    changes_add(changes, "scatter.timetable", "%s", number_rounded(amount, 3).text);
}

void set_floor(Changes *changes, const Trial *now, double amount)
{
    const SmootherSettings *smoother = &trial_settings(now)->smoother;
    if (amount <= smoother->floor)
        return;
    changes_add(changes, "smoother.floor", "%s", number_rounded(amount, 3).text);
    if (!scenario_states(now->study->scenario, KEY(smoother.overhead)))
        changes_add(changes, "smoother.overhead", "%s", USUAL_OVERHEAD);
}

Changes adjusted(Adjustment *adjustment, double amount, const Trial *now, const Scenario *scenario)
{
    Changes changes = {0};
    adjustment(&changes, now, amount);
    if (changes.count > 0 && adjustment != scale_gain &&
        ENTRY(scenario, throttle.gain)->value.scale == SCALE_CRITICAL)
        changes_add(&changes, "throttle.gain", "%s",
                    number_exact(trial_settings(now)->throttle.gain).text);
    return changes;
}
