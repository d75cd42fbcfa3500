#include "report/slice_json.h"

#include "report/json.h"

typedef struct {
    const Layout *layout;
    const Slice *slice;
} SliceInLayout;

static void write_coordinates(FILE *stream, const void *source)
{
    const Dim *dim = source;
    fputc('[', stream);
    for (size_t i = 0; i < dim->length; i++) {
        fputs(i ? ", " : "", stream);
        json_write_number(stream, dim->value(dim, i));
    }
    fputc(']', stream);
}

/* One bracket for each axis that begins, or ends, at value number `place`. */
static void write_brackets(FILE *stream, const SliceInLayout *source, size_t place, char bracket)
{
    for (size_t i = source->slice->rank; i-- > 0;) {
        const size_t length = source->layout->dims[source->slice->dims[i]].length;
        if (place % length != 0)
            return;
        fputc(bracket, stream);
        place /= length;
    }
}

static void write_values(FILE *stream, const void *source)
{
    const Slice *slice = ((const SliceInLayout *)source)->slice;
    for (size_t i = 0; i < slice->count; i++) {
        fputs(i ? ", " : "", stream);
        write_brackets(stream, source, i, '[');
        json_write_number(stream, slice->values[i]);
        write_brackets(stream, source, i + 1, ']');
    }
}

static Json add_entry(Json parent, const Metadata *metadata)
{
    const Json entry = json_add_object(parent, metadata->name);
    json_add_text(entry, "units", metadata->unit);
    json_add_text(entry, "long_name", metadata->long_name);
    return entry;
}

static void add_labels(Json entry, const Dim *dim)
{
    const Json labels = json_add_array(entry, "values");
    for (size_t i = 0; i < dim->length; i++)
        json_add_text(labels, NULL, dim_label(dim, i));
}

static void add_axis(Json axes, const Dim *dim)
{
    const Json entry = add_entry(axes, &dim->metadata);
    if (dim->metadata.type == CELL_TEXT)
        add_labels(entry, dim);
    else
        json_add_streamed(entry, "values", write_coordinates, dim);
}

static void add_axis_names(Json entry, const Layout *layout, const size_t *dims, size_t rank)
{
    const Json names = json_add_array(entry, "axes");
    for (size_t i = 0; i < rank; i++)
        json_add_text(names, NULL, layout->dims[dims[i]].metadata.name);
}

bool write_slices_json(FILE *stream, const Layout *layout, const Slice *slices, size_t count,
                       Error *error)
{
    assert(count <= MAX_FIELDS);
    const Json root = json_begin(stream);
    const Json axes = json_add_object(root, "axes");
    const SliceAxes used = slice_axes(layout, slices, count);
    for (size_t i = 0; i < used.rank; i++)
        add_axis(axes, &layout->dims[used.dims[i]]);

    const Json variables = json_add_object(root, "variables");
    SliceInLayout sources[MAX_FIELDS];
    for (size_t i = 0; i < count; i++) {
        const Json entry = add_entry(variables, &slices[i].field->metadata);
        add_axis_names(entry, layout, slices[i].dims, slices[i].rank);
        sources[i] = (SliceInLayout){layout, &slices[i]};
        json_add_streamed(entry, "values", write_values, &sources[i]);
    }
    return json_finish(root, error);
}

static Json add_typed_entry(Json parent, const Metadata *metadata)
{
    static const char *const types[] = {
        [CELL_REAL] = "real", [CELL_INTEGER] = "integer", [CELL_TEXT] = "text"};
    const Json entry = add_entry(parent, metadata);
    json_add_text(entry, "type", types[metadata->type]);
    return entry;
}

static void add_variable(Json variables, const Layout *layout, const Field *field)
{
    const Json entry = add_typed_entry(variables, &field->metadata);
    size_t dims[MAX_RANK];
    add_axis_names(entry, layout, dims, field_dims(layout, field, dims));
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
            add_labels(entry, dim);
    }
    const Json variables = json_add_object(root, "variables");
    for (size_t i = 0; i < layout->field_count; i++)
        add_variable(variables, layout, &layout->fields[i]);
    json_add_warnings(root, warnings);
    return json_finish(root, error);
}
