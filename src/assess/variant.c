#include "assess/variant.h"

#include "base/array.h"
#include "base/machine.h"
#include "scenario/read.h"
#include "study/open.h"
#include "study/solve.h"
#include "study/validate.h"

#include <stdarg.h>

void changes_add(Changes *changes, const char *key, const char *format, ...)
{
    if (!array_reserve(&changes->items, &changes->capacity, changes->count + 1, sizeof(Change))) {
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
    if (!copy) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    for (size_t i = 0; i < changes->count; i++)
        if (!scenario_set(copy, changes->items[i].key, changes->items[i].value, error)) {
            scenario_free(copy);
            return NULL;
        }
    return copy;
}

bool variant_solve(Variant *variant, const Scenario *scenario, const Changes *changes, int threads,
                   Error *error)
{
    Scenario *changed = scenario_changed(scenario, changes, error);
    *variant = (Variant){.study = study_open(changed, error)};
    if (!variant->study || !study_validate(variant->study, machine_memory(), error))
        return false;
    variant->record = malloc(variant->study->layout.record_length * sizeof(double));
    if (!variant->record)
        return OUT_OF_MEMORY(error);
    return study_solve(variant->study, 0, NULL, &(Context){.threads = threads}, variant->record,
                       error);
}

void variant_free(Variant *variant)
{
    study_free(variant->study);
    free(variant->record);
    *variant = (Variant){0};
}

const double *variant_values(const Variant *variant, const char *name)
{
    const Layout *layout = &variant->study->layout;
    const size_t field = layout_find_field(layout, name);
    return field < layout->field_count ? variant->record + layout->fields[field].offset : NULL;
}

double variant_value(const Variant *variant, const char *name)
{
    const double *values = variant_values(variant, name);
    return values ? *values : NAN;
}
