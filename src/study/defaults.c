#include "study/defaults.h"

#include <math.h>

#define DIMMER_WINDOW 7.0
#define DIMMER_POLL 3.0

typedef struct {
    const Key *key;
    double value;
} Default;

enum { DEPENDENT_DEFAULTS = 7 };

/* Whether the user's value for a choice, or any that it is swept over, is among these bits. */
static bool may_choose(const Scenario *scenario, const Key *key, unsigned choices)
{
    const SweepAxis *axis = scenario_axis(scenario, key);
    for (size_t i = 0; axis && i < axis->count; i++)
        if (choices & 1U << (unsigned)axis_value(axis, i).number)
            return true;
    const Entry *entry = scenario_entry(scenario, key);
    return !axis && entry->given && choices & 1U << (unsigned)entry->value.number;
}

static void list_defaults(const Scenario *scenario, bool file_has_phases, Default *list)
{
    const bool dims = may_choose(scenario, KEY(throttle.law), 1U << LAW_DIMMER);
    const Default defaults[DEPENDENT_DEFAULTS] = {
        {KEY(throttle.law), scenario_has_cap(scenario) ? LAW_CAP : LAW_LINEAR},
        {KEY(sensor.window), dims ? DIMMER_WINDOW : 0},
        {KEY(sensor.poll), dims ? DIMMER_POLL : 0},
        {KEY(limits.window), scenario_has(scenario, KEY(limits.swing)) ? 5 : INFINITY},
        {KEY(limits.ramp_time), scenario_has(scenario, KEY(limits.ramp)) ? 1 : INFINITY},
        {KEY(start.phases), file_has_phases ? START_FILE : START_RANDOM},
        {KEY(record.series), scenario->axis_count == 0},
    };
    for (size_t i = 0; i < DEPENDENT_DEFAULTS; i++)
        list[i] = defaults[i];
}

/* A domain that alone follows the dimmer law gets that law's sensor. */
static void equip_dimmer(Scenario *scenario, const DomainRow *row)
{
    const Default sensor[] = {{KEY(sensor.window), DIMMER_WINDOW}, {KEY(sensor.poll), DIMMER_POLL}};
    if (!may_choose(scenario, domain_key_for(row, KEY(throttle.law)), 1U << LAW_DIMMER))
        return;
    for (size_t i = 0; i < COUNT_OF(sensor); i++) {
        const Key *own = domain_key_for(row, sensor[i].key);
        if (!scenario_states(scenario, sensor[i].key) && !scenario_states(scenario, own))
            *scenario_entry(scenario, own) =
                (Entry){.value.number = sensor[i].value, .given = true};
    }
}

/* Outside the domains, or else in each that it matters to. */
static bool is_stated(const Study *study, const Key *key, bool in_leaves)
{
    const Scenario *scenario = study->scenario;
    bool in_each = study->site.count > 0;
    for (size_t i = 0; in_each && i < study->site.count; i++) {
        const DomainRow *row = study->site.domains[i].row;
        const bool matters =
            in_leaves ? site_is_leaf(&study->site, i)
                      : scenario_has(scenario, KEY(throttle.cap)) ||
                            scenario_has(scenario, domain_key_for(row, KEY(throttle.cap)));
        in_each = !matters || scenario_states(scenario, domain_key_for(row, key));
    }
    return in_each || scenario_states(scenario, key);
}

static bool check_cap(const Study *study, Error *error)
{
    const Scenario *scenario = study->scenario;
    for (size_t i = 0; !scenario_has_cap(scenario) && i < scenario_key_count(scenario); i++) {
        const Key *key = scenario_key(scenario, i);
        if (key->offset == offsetof(Settings, throttle.law) &&
            may_choose(scenario, key, ~(1U << LAW_LINEAR)))
            return REFUSE(error, "%s is %s, so set a throttle.cap", key->name,
                          may_choose(scenario, key, 1U << LAW_CAP) ? "cap" : "dimmer");
    }
    const bool has_delay = is_stated(study, KEY(throttle.delay), false);
    const bool has_exponent = is_stated(study, KEY(throttle.power_exponent), true);
    if (scenario_has_cap(scenario) && !(has_delay && has_exponent))
        return REFUSE(error,
                      "with a throttle.cap, state %s%s%s too: the defaults describe the paper's "
                      "model, and would mislead about a real cap",
                      has_delay ? "" : "throttle.delay", has_delay || has_exponent ? "" : " and ",
                      has_exponent ? ""
                                   : "throttle.power_exponent (0 if throttling does not lower "
                                     "the power drawn)");
    return true;
}

static bool check_leaf_keys(const Study *study, Error *error)
{
    const Key *of_jobs[] = {KEY(throttle.power_exponent), KEY(throttle.coverage)};
    for (size_t i = 0; i < study->site.count; i++)
        for (size_t k = 0; !site_is_leaf(&study->site, i) && k < COUNT_OF(of_jobs); k++) {
            const Key *own = domain_key_for(study->site.domains[i].row, of_jobs[k]);
            if (scenario_states(study->scenario, own))
                return REFUSE(error, "%s describes jobs, so set it in a leaf, or as %s", own->name,
                              of_jobs[k]->name);
        }
    return true;
}

bool settle_defaults(Study *study, Error *error)
{
    Scenario *scenario = study->scenario;
    Default defaults[DEPENDENT_DEFAULTS];
    list_defaults(scenario, study->job_table.columns[COLUMN_PHASE], defaults);
    for (size_t i = 0; i < DEPENDENT_DEFAULTS; i++) {
        Entry *entry = scenario_entry(scenario, defaults[i].key);
        if (!entry->given)
            entry->value = (Quantity){defaults[i].value, SCALE_SI};
    }
    for (size_t i = 0; i < scenario->domain_count; i++)
        equip_dimmer(scenario, scenario->domains[i]);
    return check_leaf_keys(study, error) && check_cap(study, error);
}

void loosen_defaults(Scenario *scenario)
{
    Default defaults[DEPENDENT_DEFAULTS];
    list_defaults(scenario, ENTRY(scenario, fleet.file)->path, defaults);
    for (size_t i = 0; i < DEPENDENT_DEFAULTS; i++) {
        Entry *entry = scenario_entry(scenario, defaults[i].key);
        entry->given &= !quantity_equal(entry->value, (Quantity){defaults[i].value, SCALE_SI});
    }
}
