#include "store/slice.h"

#include "text/words.h"

const Field *field_named(const Layout *layout, const char *name, Error *error)
{
    const size_t found = layout_find_field(layout, name);
    if (found < layout->field_count)
        return &layout->fields[found];
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < layout->field_count; i++)
        suggestion_offer(&suggestion, layout->fields[i].metadata.name);
    for (size_t i = 0; !suggestion.best && i < layout->field_count; i++) {
        const char *after_model = strchr(layout->fields[i].metadata.name, '_');
        if (after_model && strcmp(after_model + 1, name) == 0)
            suggestion.best = layout->fields[i].metadata.name;
    }
    error_set(error, FAULT_INPUT, "there is no variable '%.60s'%s", name,
              suggestion_phrase(&suggestion, "'capsync show FILE' lists those recorded").text);
    return NULL;
}

/* Until the end, `values` holds the sum, and `errors` the sum of squared deviations. */
static void add_value(Slice *slice, size_t place, double *count, double value)
{
    if (*count > 0)
        slice->errors[place] +=
            square(value - slice->values[place] / *count) * *count / (*count + 1);
    slice->values[place] += value;
    ++*count;
}

static bool read_reduced(Slice *slice, const Result *result, const Selection *selection,
                         const Hyperslab *slab, Error *error)
{
    enum { CHUNK = 4096 };
    size_t dims[MAX_RANK];
    field_dims(&result->layout, slice->field, dims);
    double *counts = calloc(slice->count, sizeof *counts), chunk[CHUNK];
    slice->errors = calloc(slice->count, sizeof *slice->errors);
    bool ok = (counts && slice->errors) || OUT_OF_MEMORY(error);
    for (size_t first = 0; ok && first < hyperslab_size(slab); first += CHUNK) {
        const size_t count = min_size(CHUNK, hyperslab_size(slab) - first);
        ok = result_read(result, slice->field, slab, first, count, chunk, error);
        for (size_t i = 0; ok && i < count; i++) {
            const size_t place = selection_place(selection, dims, slab, first + i);
            if (place != NOT_KEPT && !isnan(chunk[i]))
                add_value(slice, place, &counts[place], chunk[i]);
        }
    }
    for (size_t i = 0; ok && i < slice->count; i++) {
        const double count = counts[i];
        slice->values[i] = count > 0 ? slice->values[i] / count : NAN;
        const bool has_error = count > 1 && isfinite(slice->values[i]);
        slice->errors[i] = has_error ? sqrt(slice->errors[i] / (count - 1) / count) : NAN;
    }
    free(counts);
    return ok;
}

bool slice_read(Slice *slice, const Result *result, const Field *field, const Selection *selection,
                Error *error)
{
    size_t dims[MAX_RANK];
    const Hyperslab slab = selection_hyperslab(selection, &result->layout, field);
    *slice = (Slice){.field = field, .count = 1};
    const size_t rank = field_dims(&result->layout, field, dims);
    for (size_t i = 0; i < rank; i++) {
        const Subset *subset = &selection->subsets[dims[i]];
        const size_t length = subset->indices ? subset->count : slab.length[i];
        if (selection->action[dims[i]] == AVERAGE) {
            slice->is_mean = true;
            if (field->metadata.type == CELL_INTEGER && length > 1)
                return REFUSE(error, "%s holds codes, which have no mean", field->metadata.name);
        } else if (selection->action[dims[i]] == KEEP) {
            slice->dims[slice->rank++] = dims[i];
            slice->count *= length;
        }
    }
    slice->values = calloc(slice->count, sizeof *slice->values);
    if (!slice->values)
        return FAIL(error, "%s does not fit in memory; select less of it", field->metadata.name);
    if (slice->is_mean || slice->count < hyperslab_size(&slab))
        return read_reduced(slice, result, selection, &slab, error);
    return result_read(result, field, &slab, 0, slice->count, slice->values, error);
}

void slice_free(Slice *slice)
{
    free(slice->values);
    free(slice->errors);
}

SliceAxes slice_axes(const Layout *layout, const Slice *slices, size_t count)
{
    bool used[MAX_DIMS] = {false};
    SliceAxes axes = {0};
    for (size_t rank = MAX_RANK; rank > 0; rank--)
        for (const Slice *slice = slices; slice < slices + count; slice++)
            for (size_t i = 0; slice->rank == rank && i < rank; i++)
                if (!used[slice->dims[i]] && slice->dims[i] < layout->dim_count) {
                    used[slice->dims[i]] = true;
                    axes.dims[axes.rank++] = slice->dims[i];
                }
    return axes;
}
