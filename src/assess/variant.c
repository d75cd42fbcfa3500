#include "assess/variant.h"

#include "assess/coherence.h"
#include "assess/parallel.h"
#include "base/array.h"
#include "base/machine.h"
#include "scenario/read.h"
#include "study/models.h"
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
    Change *change = changes->items;
    while (change < changes->items + changes->count && strcmp(change->key, key) != 0)
        change++;
    changes->count += change == changes->items + changes->count;
    snprintf(change->key, sizeof change->key, "%s", key);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(change->value, sizeof change->value, format, arguments);
    va_end(arguments);
}

void changes_append(Changes *changes, const Changes *more)
{
    changes->out_of_memory |= more->out_of_memory;
    for (size_t i = 0; i < more->count; i++)
        changes_add(changes, more->items[i].key, "%s", more->items[i].value);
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

/* A large fleet needs few samples of each job, because its groups are large too. */
static size_t samples_a_job(size_t jobs)
{
    enum { FEWEST = 64, IN_ALL = 1 << 17 };
    return min_size(max_size(IN_ALL / jobs / ORDER_LANES * ORDER_LANES, FEWEST), MAX_JOB_SAMPLES);
}

bool variant_solve(Variant *variant, const Scenario *scenario, const Changes *changes, Error *error)
{
    *variant = (Variant){.study = study_open(scenario_changed(scenario, changes, error), error)};
    if (!variant->study)
        return false;
    const Settings *settings = &variant->study->first.settings;
    const size_t jobs = solves(settings, MODEL_DDE) ? (size_t)settings->fleet.jobs : 0;
    const size_t samples = jobs > 0 ? samples_a_job(jobs) : 0;
    const double for_samples = 2 * sizeof(float) * (double)jobs * (double)samples;
    if (!study_validate(variant->study, greater(machine_memory() - for_samples, 0), error))
        return false;
    variant->record = malloc(variant->study->layout.record_length * sizeof(double));
    if (!variant->record || (jobs > 0 && !job_samples_init(&variant->jobs, jobs, samples)))
        return OUT_OF_MEMORY(error);
    Context context = assess_context();
    context.job_samples = &variant->jobs;
    return study_solve(variant->study, 0, NULL, &context, variant->record, error);
}

void variant_free(Variant *variant)
{
    study_free(variant->study);
    free(variant->record);
    job_samples_free(&variant->jobs);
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
