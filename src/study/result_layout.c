#include "study/result_layout.h"

#include "study/models.h"
#include "study/points.h"

static double swept_value(const Dim *dim, size_t index)
{
    return axis_value(dim->source, index).number;
}

static Dim swept_dim(const SweepAxis *axis)
{
    const Key *key = axis->key;
    CellType type = key->type == KEY_INTEGER ? CELL_INTEGER : CELL_REAL;
    if (key->type == KEY_CHOICE)
        type = CELL_TEXT;
    const char *unit = unit_symbol(key->units.dimension, axis->scale);
    return (Dim){
        .metadata = metadata_of(key_flat_name(key).text, unit, key->name, type),
        .length = axis->count,
        .value = swept_value,
        .source = axis,
        .labels = key->choices,
    };
}

static double own_value(const Dim *dim, size_t index)
{
    return ((const Axis *)dim->source)->value(dim->context, index);
}

/* The axis's greatest length as one swept key goes through its values. */
static bool longest_along(const Study *study, const SweepAxis *swept, const Axis *axis,
                          double *length, Error *error)
{
    const size_t stride = study_stride(study, swept);
    for (size_t i = 0; i < swept->count; i += swept->list ? 1 : max_size(swept->count - 1, 1)) {
        Point point;
        if (!study_point(study, i * stride, &point, error))
            return false;
        *length = greater(*length, axis->length(&point.settings));
    }
    return true;
}

static double listed_value(const Dim *dim, size_t index)
{
    return axis_values_at(((const Axis *)dim->source)->listing(dim->context), index);
}

static Dim listed_dim(const Axis *axis, const Point *point)
{
    const AxisValues listing = axis->listing(point);
    return (Dim){
        .metadata = metadata_of(axis->name, axis->unit, axis->long_name,
                                listing.labels ? CELL_TEXT : CELL_REAL),
        .length = listing.count,
        .value = listed_value,
        .source = axis,
        .context = point,
        .labels = listing.labels,
    };
}

static bool add_own_dim(Study *study, const Axis *axis, const Variable *variable, Error *error)
{
    if (axis->listing) {
        study->layout.dims[study->layout.dim_count++] = listed_dim(axis, &study->first);
        return true;
    }
    double length = axis->length(&study->first.settings);
    for (const char *const *name = axis->set_by; *name; name++) {
        const SweepAxis *swept = scenario_axis(study->scenario, key_find(*name, error));
        if (swept && !axis->padded)
            return REFUSE(error, "%s cannot be swept: it sets the %s axis of %s", *name, axis->name,
                          variable->name);
        if (swept && !longest_along(study, swept, axis, &length, error))
            return false;
    }
    study->layout.dims[study->layout.dim_count++] = (Dim){
        .metadata = metadata_of(axis->name, axis->unit, axis->long_name,
                                axis->whole_numbers ? CELL_INTEGER : CELL_REAL),
        .length = (size_t)length,
        .value = own_value,
        .source = axis,
        .context = &study->first.settings,
    };
    return true;
}

static bool add_variable(Study *study, const Variable *variable, Error *error)
{
    Layout *layout = &study->layout;
    Field field = {.metadata =
                       metadata_of(variable->name, variable->unit, variable->long_name, CELL_REAL),
                   .headline = variable->headline};
    for (; field.own_rank < MAX_OWN_AXES && variable->axes[field.own_rank]; field.own_rank++) {
        const Axis *axis = variable->axes[field.own_rank];
        const size_t dim = field.own_dims[field.own_rank] = layout_find_dim(layout, axis->name);
        if (dim == layout->dim_count && !add_own_dim(study, axis, variable, error))
            return false;
    }
    layout_add_field(layout, field);
    return true;
}

_Static_assert(MAX_MODEL_VARIABLES <= 64, "a variable needs a bit");

static uint64_t wanted_at(const Model *model, const Point *point)
{
    uint64_t wanted = 0;
    for (size_t i = 0; i < model->variable_count; i++)
        if (!model->variables[i].wanted || model->variables[i].wanted(&point->settings))
            wanted |= UINT64_C(1) << i;
    return wanted;
}

/* A bit for each variable. A swept key may be none at some points, so this looks at both ends of
   the sweep, and at each row of a table. A faulty row is reported when the points are validated. */
static uint64_t wanted_variables(const Study *study, const Model *model, const Point *last)
{
    uint64_t wanted = wanted_at(model, &study->first) | wanted_at(model, last);
    const SweepAxis *rows = scenario_axis(study->scenario, KEY(row));
    for (size_t i = 0; rows && i < rows->count; i++) {
        Point point;
        if (study_point(study, i * study_stride(study, rows), &point, &(Error){0}))
            wanted |= wanted_at(model, &point);
    }
    return wanted;
}

static bool add_model(Study *study, size_t index, const Point *last, Error *error)
{
    const Model *model = models[index];
    char name[NAME_SIZE], long_name[NAME_SIZE];
    snprintf(name, sizeof name, "%s_status", model->name);
    snprintf(long_name, sizeof long_name, "cautions of the %s model", model->name);
    study->status_field[index] = study->layout.field_count;
    layout_add_field(&study->layout,
                     (Field){.metadata = metadata_of(name, "1", long_name, CELL_INTEGER),
                             .cautions = model->cautions});
    const uint64_t wanted = wanted_variables(study, model, last);
    for (size_t i = 0; i < model->variable_count; i++) {
        if (!(wanted >> i & 1))
            continue;
        study->field_of[index][i] = study->layout.field_count;
        if (!add_variable(study, &model->variables[i], error))
            return false;
    }
    return true;
}

/* A variable cannot hold words, so a choice is stored as its place in the key's list. */
static void add_column(Layout *layout, const SweepAxis *column)
{
    const Key *key = column->key;
    Phrase about = phrase_format("%s", key->name);
    for (int i = 0; key->choices && key->choices[i]; i++)
        phrase_append(&about, phrase_format("%d %s", i, key->choices[i]).text);
    const Phrase name = phrase_format("row_%s", key_flat_name(key).text);
    const char *unit = unit_symbol(key->units.dimension, column->scale);
    layout_add_field(layout,
                     (Field){.metadata = metadata_of(name.text, unit, about.text, CELL_REAL)});
}

bool lay_out_result(Study *study, Error *error)
{
    Layout *layout = &study->layout;
    for (size_t i = 0; i < study->scenario->axis_count; i++)
        if (!study->scenario->axes[i].is_column)
            layout->dims[layout->dim_count++] = swept_dim(&study->scenario->axes[i]);
    layout->row_rank = layout->dim_count;
    layout_add_field(layout, (Field){.metadata = metadata_of("status", "1", "state of the point",
                                                             CELL_INTEGER)});
    study->first_column_field = layout->field_count;
    for (size_t i = 1; i < scenario_table_axes(study->scenario); i++)
        add_column(layout, &study->scenario->axes[i]);
    Point last;
    if (!check_point(study, study->points - 1, &last, error))
        return false;
    if (!isnan(study->first.gain_in_critical)) {
        study->gain_field = layout->field_count;
        layout_add_field(layout,
                         (Field){.metadata = metadata_of("throttle_gain_resolved", "1",
                                                         "gain, resolved from Kc", CELL_REAL),
                                 .headline = true});
    }
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (solves(&study->fixed, model) && !add_model(study, model, &last, error))
            return false;
    return true;
}
