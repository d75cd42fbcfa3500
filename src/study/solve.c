#include "study/solve.h"

#include "dde/kernel/coverage.h"
#include "dde/kernel/kernel_run.h"
#include "study/models.h"
#include "study/points.h"

static bool solve_model(const Study *study, size_t model, const Point *point,
                        ContinuationState *state, const Context *context, double *record,
                        Error *error)
{
    const Field *fields = study->layout.fields;
    ModelOutput output = {.cautions = 0};
    for (size_t i = 0; i < models[model]->variable_count; i++)
        if (study->field_of[model][i]) {
            output.values[i] = record + fields[study->field_of[model][i]].offset;
            output.lengths[i] = fields[study->field_of[model][i]].count;
        }
    if (why_inapplicable(model, point))
        output.cautions = 1;
    else if (!models[model]->solve(point, state, context, &output, error))
        return WITHIN(error, "%s", models[model]->name);
    record[fields[study->status_field[model]].offset] = output.cautions;
    return true;
}

static void store_columns(const Study *study, size_t index, double *record)
{
    size_t indices[MAX_SWEEP_AXES];
    study_indices(study, index, indices);
    const Field *field = &study->layout.fields[study->first_column_field];
    for (size_t i = 1; i < scenario_table_axes(study->scenario); i++, field++)
        record[field->offset] = axis_value(&study->scenario->axes[i], indices[i]).number;
}

bool study_solve(const Study *study, size_t index, ContinuationState *states,
                 const Context *context, double *record, Error *error)
{
    blank_record(&study->layout, record, STATUS_DONE);
    store_columns(study, index, record);
    Point point;
    if (context->kernel_run)
        point = context->kernel_run->point;
    else if (!study_point(study, index, &point, error) || !resolve_gain(&point, context, error))
        return error_at_point(study, index, error);
    if (study->gain_field)
        record[study->layout.fields[study->gain_field].offset] = point.settings.throttle.gain;
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (solves(&point.settings, model) &&
            !solve_model(study, model, &point, states ? &states[model] : NULL, context, record,
                         error))
            return error_at_point(study, index, error);
    return true;
}

bool study_kernel_covers(const Point *point, Phrase *why)
{
    if (applies(point, MODEL_DDE))
        return kernel_covers(point, why);
    *why = (Phrase){"the kernel covers only the dde model"};
    return false;
}

KernelRun *study_kernel_run(const Study *study, size_t index, const ContinuationState *state,
                            const Context *context, Phrase *why)
{
    Point point;
    Error error;
    *why = (Phrase){"the point cannot be set up"};
    if (!study_point(study, index, &point, &error))
        return NULL;
    /* The gain decides the method, and so whether the kernel covers the point. */
    if (!resolve_gain(&point, context, &error) || !study_kernel_covers(&point, why))
        return NULL;
    KernelRun *run = kernel_run_new(&point, state ? state->before : NULL,
                                    state ? state->longest_memory : -1, &error);
    if (!run)
        *why = phrase_format("%s", error.message);
    return run;
}
