#include "report/slice_json.h"

#include "report/contents_json.h"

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

static void add_axis(Json axes, const Dim *dim)
{
    const Json entry = json_add_described(axes, &dim->metadata);
    if (dim->metadata.type == CELL_TEXT)
        json_add_labels(entry, dim);
    else
        json_add_streamed(entry, "values", write_coordinates, dim);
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
        const Json entry = json_add_described(variables, &slices[i].field->metadata);
        json_add_axis_names(entry, layout, slices[i].dims, slices[i].rank);
        sources[i] = (SliceInLayout){layout, &slices[i]};
        json_add_streamed(entry, "values", write_values, &sources[i]);
    }
    return json_finish(root, error);
}
