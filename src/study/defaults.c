#include "study/defaults.h"

#include "control/throttle.h"

typedef struct {
    const Key *key;
    double value;
} Default;

enum { DEPENDENT_DEFAULTS = 7 };

/* A bit for the law that the user gave a key, or for each that it is swept over. */
static unsigned chosen_laws(const Scenario *scenario, const Key *key)
{
    const SweepAxis *axis = scenario_axis(scenario, key);
    const Entry *entry = scenario_entry(scenario, key);
    if (!axis)
        return entry->given ? 1U << (unsigned)entry->value.number : 0;
    unsigned chosen = 0;
    for (size_t i = 0; i < axis->count; i++)
        chosen |= 1U << (unsigned)axis_value(axis, i).number;
    return chosen;
}

/* The sensor that those laws come with. It is the same at every point, so the slowest is taken. */
static SensorSettings default_sensor(const Scenario *scenario, const Key *law_key)
{
    const unsigned chosen = chosen_laws(scenario, law_key);
    SensorSettings sensor = {.window = 0, .poll = 0};
    for (size_t law = 0; law < LAW_COUNT; law++)
        if (chosen & 1U << law) {
            sensor.window = greater(sensor.window, throttle_laws[law]->default_window);
            sensor.poll = greater(sensor.poll, throttle_laws[law]->default_poll);
        }
    return sensor;
}

static void list_defaults(const Scenario *scenario, bool file_has_phases, Default *list)
{
    const SensorSettings sensor = default_sensor(scenario, KEY(throttle.law));
    const Default defaults[DEPENDENT_DEFAULTS] = {
        {KEY(throttle.law), scenario_has_cap(scenario) ? LAW_CAP : LAW_LINEAR},
        {KEY(sensor.window), sensor.window},
        {KEY(sensor.poll), sensor.poll},
        {KEY(limits.window), scenario_has(scenario, KEY(limits.swing)) ? 5 : INFINITY},
        {KEY(limits.ramp_time), scenario_has(scenario, KEY(limits.ramp)) ? 1 : INFINITY},
        {KEY(start.phases), file_has_phases ? START_FILE : START_RANDOM},
        {KEY(record.series), scenario->axis_count == 0},
    };
    memcpy(list, defaults, sizeof defaults);
}

/* A domain with a law of its own gets that law's sensor. */
static void set_default_sensor(Scenario *scenario, const DomainRow *row)
{
    const SensorSettings sensor = default_sensor(scenario, domain_key_for(row, KEY(throttle.law)));
    const Default defaults[] = {{KEY(sensor.window), sensor.window},
                                {KEY(sensor.poll), sensor.poll}};
    for (const Default *each = defaults; each < defaults + COUNT_OF(defaults); each++) {
        const Key *own = domain_key_for(row, each->key);
        if (each->value > 0 && !scenario_states(scenario, each->key) &&
            !scenario_states(scenario, own))
            *scenario_entry(scenario, own) = (Entry){.value.number = each->value, .given = true};
    }
}

/* Whether a key is stated outside the domains, or else in each that it matters to. */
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

static bool check_laws_need_no_cap(const Scenario *scenario, Error *error)
{
    for (size_t i = 0; i < scenario_key_count(scenario); i++) {
        const Key *key = scenario_key(scenario, i);
        const unsigned chosen =
            key->offset == offsetof(Settings, throttle.law) ? chosen_laws(scenario, key) : 0;
        for (size_t law = 0; law < LAW_COUNT; law++)
            if (chosen & 1U << law && throttle_laws[law]->needs_cap)
                return REFUSE(error, "%s is %s, so set a throttle.cap", key->name,
                              key->choices[law]);
    }
    return true;
}

static bool check_cap(const Study *study, Error *error)
{
    if (!scenario_has_cap(study->scenario))
        return check_laws_need_no_cap(study->scenario, error);
    const bool has_delay = is_stated(study, KEY(throttle.delay), false);
    const bool has_exponent = is_stated(study, KEY(throttle.power_exponent), true);
    if (has_delay && has_exponent)
        return true;
    return REFUSE(error,
                  "with a throttle.cap, state %s%s%s too: the defaults describe the paper's "
                  "model, and would mislead about a real cap",
                  has_delay ? "" : "throttle.delay", has_delay || has_exponent ? "" : " and ",
                  has_exponent
                      ? ""
                      : "throttle.power_exponent (0 if throttling does not lower the power drawn)");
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
        set_default_sensor(scenario, scenario->domains[i]);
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
    const Key *const fitted[] = {KEY(record.power_interval), KEY(record.segment)};
    for (size_t i = 0; i < COUNT_OF(fitted); i++) {
        Quantity usual;
        Entry *entry = scenario_entry(scenario, fitted[i]);
        if (quantity_parse(fitted[i]->default_text, fitted[i]->units, &usual, &(Error){0}))
            entry->given &= !quantity_equal(entry->value, usual);
    }
}
