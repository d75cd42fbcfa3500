#include "report/contents_json.h"

Json json_add_described(Json parent, const Metadata *metadata)
{
    const Json entry = json_add_object(parent, metadata->name);
    json_add_text(entry, "units", metadata->unit);
    json_add_text(entry, "long_name", metadata->long_name);
    return entry;
}

void json_add_labels(Json entry, const Dim *dim)
{
    const Json labels = json_add_array(entry, "values");
    for (size_t i = 0; i < dim->length; i++)
        json_add_text(labels, NULL, dim_label(dim, i));
}

void json_add_axis_names(Json entry, const Layout *layout, const size_t *dims, size_t rank)
{
    const Json names = json_add_array(entry, "axes");
    for (size_t i = 0; i < rank; i++)
        json_add_text(names, NULL, layout->dims[dims[i]].metadata.name);
}

static Json add_typed_entry(Json parent, const Metadata *metadata)
{
    static const char *const types[] = {
        [CELL_REAL] = "real", [CELL_INTEGER] = "integer", [CELL_TEXT] = "text"};
    const Json entry = json_add_described(parent, metadata);
    json_add_text(entry, "type", types[metadata->type]);
    return entry;
}

static void add_variable(Json variables, const Layout *layout, const Field *field)
{
    const Json entry = add_typed_entry(variables, &field->metadata);
    size_t dims[MAX_RANK];
    json_add_axis_names(entry, layout, dims, field_dims(layout, field, dims));
    if (!field->cautions || !field->cautions[0])
        return;
    const Json bits = json_add_array(entry, "bits");
    for (const char *const *caution = field->cautions; *caution; caution++)
        json_add_text(bits, NULL, *caution);
}

bool write_contents_json(FILE *stream, const Result *result, const char *scenario,
                         const Warnings *warnings, Error *error)
{
    const Layout *layout = &result->layout;
    const Json root = json_begin(stream);
    json_add_text(root, "capsync_version", result->version);
    json_add_text(root, "scenario", scenario);
    const Json axes = json_add_object(root, "axes");
    for (const Dim *dim = layout->dims; dim < layout->dims + layout->dim_count; dim++) {
        const Json entry = add_typed_entry(axes, &dim->metadata);
        if (dim->metadata.type == CELL_TEXT)
            json_add_labels(entry, dim);
    }
    const Json variables = json_add_object(root, "variables");
    for (size_t i = 0; i < layout->field_count; i++)
        add_variable(variables, layout, &layout->fields[i]);
    json_add_warnings(root, warnings);
    return json_finish(root, error);
}
