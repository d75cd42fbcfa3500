#include "study/ignored.h"

#include "control/throttle.h"

static const char *why_unused(const Study *study, const Key *key)
{
    size_t controller = 0;
    while (key->domain && study->site.domains[controller].row->name != key->domain)
        controller++;
    const Settings settings = controller_settings(&study->first, controller);
    const char *reason = key_unused_reason(key, &settings);
    return reason ? reason : "every domain that it would apply to sets its own";
}

static void warn_of_key(Study *study, const Key *key)
{
    const Entry *entry = scenario_entry(study->scenario, key);
    const char *reason = NULL;
    if (!(key->models & study->fixed.models))
        reason = "none of the models reads it";
    else if (!study->in_use[scenario_key_index(study->scenario, key)])
        reason = why_unused(study, key);
    else if (entry->origin && scenario_sweep_overrides(study->scenario, key) &&
             scenario_axis(study->scenario, key)->from_file)
        reason = "it is swept";
    if (reason)
        warnings_add(&study->warnings, "%s%s%s is ignored: %s", entry->origin ? entry->origin : "",
                     entry->origin ? ": " : "", key->name, reason);
}

static void warn_of_columns(Study *study)
{
    const Entry *file = ENTRY(study->scenario, fleet.file);
    if (study->in_use[key_index(KEY(fleet.file))] && study->job_table.columns[COLUMN_DOMAIN] &&
        study->site.count == 0)
        warnings_add(&study->warnings, "%s: the column 'domain' is ignored: there are no domains",
                     file->path);
    if (study->in_use[key_index(KEY(fleet.file))] && study->job_table.priority_count > 1 &&
        !study->in_use[key_index(KEY(dimmer.step))])
        warnings_add(&study->warnings,
                     "%s: the column 'priority' slows no job: throttle.law is not dimmer",
                     file->path);
}

void warn_of_ignored_input(Study *study)
{
    const Scenario *scenario = study->scenario;
    for (size_t i = 0; i < scenario_key_count(scenario); i++) {
        const Key *key = scenario_key(scenario, i);
        if (!key->hidden && scenario_states(scenario, key))
            warn_of_key(study, key);
    }
    warn_of_columns(study);
    const Key *law = KEY(throttle.law);
    if (!law_of(&study->fixed)->needs_cap && scenario_has_cap(scenario) &&
        !scenario_axis(scenario, law))
        warnings_add(&study->warnings,
                     "throttle.law is %s, so throttle.cap is measured against but not enforced",
                     law->choices[study->fixed.throttle.law]);
}
