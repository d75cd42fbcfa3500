#include "study/provenance.h"

#include "scenario/read.h"
#include "scenario/write.h"
#include "study/defaults.h"
#include "study/models.h"

static bool restore(Scenario *scenario, const Result *result, const char *path, Error *error)
{
    if (result->provenance.is_analysis)
        return REFUSE(error,
                      "'%s' holds an analysis of logs, and no scenario; to simulate those jobs, "
                      "use analyze --write-fleet",
                      path);
    if (!scenario_read_text(scenario, result->provenance.scenario, path, NULL, error))
        return false;
    for (const Key *key = keys; key < keys + key_count; key++) {
        Entry *entry = &scenario->entries[key_index(key)];
        if (entry->path && !(entry->contents = result_input(result, key_flat_name(key).text)))
            return REFUSE(error, "'%s' is damaged: its copy of %s is missing", path, key->name);
    }
    for (size_t i = 0; i < scenario->axis_count; i++)
        scenario->axes[i].from_file = false;
    loosen_defaults(scenario);
    return true;
}

/* With no result, the file is YAML. */
static Scenario *read_scenario(const Result *result, const char *path, Error *error)
{
    Scenario *scenario = scenario_new();
    if (!scenario || !(scenario->source = strdup(path)))
        (void)OUT_OF_MEMORY(error);
    else if (result ? restore(scenario, result, path, error)
                    : scenario_read_file(scenario, path, error))
        return scenario;
    scenario_free(scenario);
    return NULL;
}

Scenario *scenario_of_result(const Result *result, const char *path, Error *error)
{
    return read_scenario(result, path, error);
}

Scenario *scenario_load(const char *path, Error *error)
{
    if (!result_has_signature(path))
        return read_scenario(NULL, path, error);
    Result *result = result_open(path, error);
    Scenario *scenario = result ? read_scenario(result, path, error) : NULL;
    result_close(result);
    return scenario;
}

static int revision_of(const Study *study, size_t model)
{
    return study->origin ? result_revision(study->origin, models[model]->name)
                         : models[model]->revision;
}

void study_stand_for(Study *study, const Result *result)
{
    const bool is_current = check_same_revisions(study, result, &(Error){0});
    study->origin = result;
    if (is_current)
        return;
    Layout *layout = &study->layout;
    const size_t count = layout->field_count;
    layout->field_count = layout->record_length = 0;
    for (size_t i = 0; i < count; i++) {
        Field field = layout->fields[i];
        const size_t found = layout_find_field(&result->layout, field.metadata.name);
        if (found == result->layout.field_count)
            continue;
        field.metadata = result->layout.fields[found].metadata;
        field.cautions = result->layout.fields[found].cautions;
        layout_add_field(layout, field);
    }
}

bool provenance_of(Provenance *provenance, const Study *study, Error *error)
{
    *provenance = (Provenance){.version = study->origin ? study->origin->version : NULL};
    provenance->scenario = study->origin ? strdup(study->origin->provenance.scenario)
                                         : scenario_to_yaml(study->scenario, study->in_use);
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (solves(&study->fixed, model)) {
            const size_t i = provenance->model_count++;
            snprintf(provenance->models[i].name, NAME_SIZE, "%s", models[model]->name);
            provenance->models[i].revision = revision_of(study, model);
        }
    for (const Key *key = keys; key < keys + key_count; key++)
        if (study->scenario->entries[key_index(key)].contents) {
            const size_t i = provenance->input_count++;
            snprintf(provenance->inputs[i].name, NAME_SIZE, "%.60s", key_flat_name(key).text);
            provenance->inputs[i].text = study->scenario->entries[key_index(key)].contents;
        }
    return provenance->scenario || OUT_OF_MEMORY(error);
}

bool is_older(const Study *study, const Result *result)
{
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (result_revision(result, models[model]->name) > revision_of(study, model))
            return false;
    return true;
}

bool check_same_revisions(const Study *study, const Result *result, Error *error)
{
    for (size_t model = 0; model < MODEL_COUNT; model++) {
        const int theirs = result_revision(result, models[model]->name);
        if (solves(&study->fixed, model) && theirs == 0)
            return REFUSE(error, "it has no results of the %s model", models[model]->name);
        const int ours = revision_of(study, model);
        if (solves(&study->fixed, model) && theirs != ours)
            return REFUSE(error,
                          "it is %s, from revision %d of the %s model where this is revision %d",
                          theirs < ours ? "older" : "newer", theirs, models[model]->name, ours);
    }
    return true;
}

bool check_same_study(const Study *study, const Result *result, const char *path, Error *error)
{
    Scenario *theirs = scenario_of_result(result, path, error);
    if (!theirs)
        return false;
    const char *key = scenario_differing_key(study->scenario, study->in_use, theirs, false);
    const bool same_axes = scenario_same_axes(study->scenario, theirs);
    scenario_free(theirs);
    if (!same_axes)
        return REFUSE(error, "'%s' holds another scenario: its sweep differs", path);
    if (key)
        return REFUSE(error, "'%s' holds another scenario: its %s differs", path, key);
    return true;
}
