#include "assess/trial.h"

#include "base/array.h"
#include "scenario/read.h"

#include <math.h>
#include <stdarg.h>

void changes_add(Changes *changes, const char *key, const char *format, ...)
{
    if (!array_reserve(&changes->items, &changes->room, changes->count + 1, sizeof(Change))) {
        changes->out_of_memory = true;
        return;
    }
    Change *change = &changes->items[changes->count++];
    snprintf(change->key, sizeof change->key, "%s", key);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(change->value, sizeof change->value, format, arguments);
    va_end(arguments);
}

void changes_free(Changes *changes)
{
    free(changes->items);
    *changes = (Changes){0};
}

Scenario *scenario_changed(const Scenario *scenario, const Changes *changes, Error *error)
{
    Scenario *copy = changes->out_of_memory ? NULL : scenario_copy(scenario);
    bool ok = copy || OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < changes->count; i++)
        ok = scenario_set(copy, changes->items[i].key, changes->items[i].value, error);
    if (ok)
        return copy;
    scenario_free(copy);
    return NULL;
}

bool trial_run(Trial *trial, const Scenario *scenario, const Changes *changes, int threads,
               Error *error)
{
    Scenario *changed = scenario_changed(scenario, changes, error);
    *trial = (Trial){changed ? study_open(changed, error) : NULL};
    if (!trial->study || !study_validate(trial->study, true, error))
        return false;
    trial->record = malloc(trial->study->layout.record_length * sizeof(double));
    return trial->record
               ? study_solve(trial->study, 0, NULL, &(Context){threads}, trial->record, error)
               : OUT_OF_MEMORY(error);
}

void trial_free(Trial *trial)
{
    study_free(trial->study);
    free(trial->record);
    *trial = (Trial){0};
}

const double *trial_values(const Trial *trial, const char *name)
{
    const Layout *layout = &trial->study->layout;
    const size_t field = layout_find_field(layout, name);
    return field < layout->field_count ? trial->record + layout->fields[field].offset : NULL;
}

double trial_value(const Trial *trial, const char *name)
{
    const double *values = trial_values(trial, name);
    return values ? *values : NAN;
}
