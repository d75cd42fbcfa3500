/* Solves one point with each of its models. */
#include "study/models.h"
#include "study/points.h"

#include <math.h>

void blank_record(const Layout *layout, double *record, int status)
{
    for (size_t i = 0; i < layout->record_length; i++)
        record[i] = NAN;
    for (size_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].metadata.type == CELL_INTEGER)
            record[layout->fields[i].offset] = 0;
    record[0] = status;
}

static bool solve_model(const Study *study, size_t model, const Point *point,
                        ContinuationState *carry, const Context *context, double *record,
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
    else if (!models[model]->solve(point, carry, context, &output, error))
        return WITHIN(error, "%s", models[model]->name);
    record[fields[study->status_field[model]].offset] = output.cautions;
    return true;
}

bool study_solve(const Study *study, size_t index, ContinuationState *carries,
                 const Context *context, double *record, Error *error)
{
    blank_record(&study->layout, record, STATUS_DONE);
    Point point;
    bool ok = study_point(study, index, &point, error) && resolve_gain(&point, context, error);
    if (ok && study->gain_field)
        record[study->layout.fields[study->gain_field].offset] = point.settings.throttle.gain;
    for (size_t model = 0; ok && model < MODEL_COUNT; model++)
        ok = !solves(&point.settings, model) ||
             solve_model(study, model, &point, carries ? &carries[model] : NULL, context, record,
                         error);
    if (ok)
        return true;
    blank_record(&study->layout, record, STATUS_FAILED);
    return study->scenario->axis_count > 0 &&
           WITHIN(error, "at %s", study_describe(study, index).text);
}
