#include "store/slice.h"

#include "text/units.h"
#include "text/words.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool find_unselected_dim(const Selection *selection, const Layout *layout, const char *axis,
                                size_t *dim, Error *error)
{
    char name[NAME_SIZE] = "";
    for (size_t i = 0; axis[i] && i + 1 < sizeof name; i++)
        name[i] = (char)(axis[i] == '.' ? '_' : tolower((unsigned char)axis[i]));
    *dim = layout_find_dim(layout, name);
    if (*dim < layout->dim_count && selection->action[*dim] == KEEP)
        return true;
    if (*dim < layout->dim_count)
        return REFUSE(error, "%s is selected twice", name);
    Phrase names = {""};
    for (size_t i = 0; i < layout->dim_count; i++)
        phrase_append(&names, layout->dims[i].metadata.name);
    return REFUSE(error, "there is no axis '%.60s'; the file has %s", axis,
                  layout->dim_count ? names.text : "none");
}

static bool find_label(const Dim *dim, const char *value, size_t *index, Error *error)
{
    Phrase labels = {""};
    for (*index = 0; *index < dim->length; ++*index) {
        if (strcasecmp(dim_label(dim, *index), value) == 0)
            return true;
        phrase_append(&labels, dim_label(dim, *index));
    }
    return REFUSE(error, "'%.40s' is not one of %s", value, labels.text);
}

static bool find_coordinate(const Dim *dim, const char *value, size_t *index, Error *error)
{
    if (dim->metadata.type == CELL_TEXT)
        return find_label(dim, value, index, error);
    Unit bare = SI_UNIT;
    const UnitSet units = unit_set_of(dim->metadata.unit, &bare.scale);
    Quantity wanted = {INFINITY, bare.scale};
    if (strcasecmp(value, "none") != 0 &&
        !quantity_parse_in(value, '.', bare, units, &wanted, error))
        return WITHIN(error, "its unit is %s", dim->metadata.unit);
    *index = 0;
    for (size_t i = 1; i < dim->length; i++)
        if (dim->value(dim, i) == wanted.number ||
            fabs(dim->value(dim, i) - wanted.number) <
                fabs(dim->value(dim, *index) - wanted.number))
            *index = i;
    /* Loose enough for the six digits that `show` prints. */
    const double nearest = dim->value(dim, *index);
    const double tolerance =
        dim->metadata.type == CELL_REAL && isfinite(nearest) ? 1e-5 * fabs(nearest) : 0;
    if (nearest == wanted.number || fabs(nearest - wanted.number) <= tolerance)
        return true;
    return REFUSE(error, "there is no point at %.40s; the nearest is %s", value,
                  number_rounded(nearest, 10).text);
}

bool selection_pick(Selection *selection, const Layout *layout, const char *axis, const char *value,
                    Error *error)
{
    size_t place;
    if (!find_unselected_dim(selection, layout, axis, &place, error))
        return false;
    selection->action[place] = PICK;
    if (!find_coordinate(&layout->dims[place], value, &selection->index[place], error))
        return WITHIN(error, "%s", layout->dims[place].metadata.name);
    return true;
}

bool selection_average(Selection *selection, const Layout *layout, const char *axis, Error *error)
{
    size_t place;
    if (!find_unselected_dim(selection, layout, axis, &place, error))
        return false;
    selection->action[place] = AVERAGE;
    return true;
}

Hyperslab selection_hyperslab(const Selection *selection, const Layout *layout, const Field *field)
{
    size_t dims[MAX_RANK];
    field_dims(layout, field, dims);
    Hyperslab slab = hyperslab_of_field(layout, field);
    for (size_t i = 0; i < slab.rank; i++)
        if (selection->action[dims[i]] == PICK) {
            slab.start[i] = selection->index[dims[i]];
            slab.length[i] = 1;
        }
    return slab;
}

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

/* Where value `index` of the slab goes once the averaged axes are gone. */
static size_t reduced_index(const Hyperslab *slab, const bool *averaged, size_t index)
{
    size_t reduced = 0, stride = 1;
    for (size_t i = slab->rank; i-- > 0; index /= slab->length[i])
        if (!averaged[i]) {
            reduced += stride * (index % slab->length[i]);
            stride *= slab->length[i];
        }
    return reduced;
}

static bool read_average(Slice *slice, const Result *result, const Hyperslab *slab,
                         const bool *averaged, Error *error)
{
    enum { CHUNK = 4096 };
    double *counts = calloc(slice->count, sizeof *counts), chunk[CHUNK];
    if (!counts)
        return OUT_OF_MEMORY(error);
    bool ok = true;
    for (size_t first = 0; ok && first < hyperslab_size(slab); first += CHUNK) {
        const size_t count = min_size(CHUNK, hyperslab_size(slab) - first);
        ok = result_read(result, slice->field, slab, first, count, chunk, error);
        for (size_t i = 0; ok && i < count; i++)
            if (!isnan(chunk[i])) {
                const size_t place = reduced_index(slab, averaged, first + i);
                slice->values[place] += chunk[i];
                counts[place]++;
            }
    }
    for (size_t i = 0; ok && i < slice->count; i++)
        slice->values[i] = counts[i] > 0 ? slice->values[i] / counts[i] : NAN;
    free(counts);
    return ok;
}

bool slice_read(Slice *slice, const Result *result, const Field *field, const Selection *selection,
                Error *error)
{
    size_t dims[MAX_RANK];
    bool averaged[MAX_RANK] = {false};
    const Hyperslab slab = selection_hyperslab(selection, &result->layout, field);
    *slice = (Slice){.field = field, .count = 1};
    const size_t rank = field_dims(&result->layout, field, dims);
    for (size_t i = 0; i < rank; i++) {
        averaged[i] = selection->action[dims[i]] == AVERAGE;
        if (selection->action[dims[i]] == KEEP) {
            slice->dims[slice->rank++] = dims[i];
            slice->count *= slab.length[i];
        }
    }
    if (field->metadata.type == CELL_INTEGER && slice->count < hyperslab_size(&slab))
        return REFUSE(error, "%s holds codes, which have no mean", field->metadata.name);
    slice->values = calloc(slice->count, sizeof *slice->values);
    if (!slice->values)
        return FAIL(error, "%s does not fit in memory; select less of it", field->metadata.name);
    if (slice->count < hyperslab_size(&slab))
        return read_average(slice, result, &slab, averaged, error);
    return result_read(result, field, &slab, 0, slice->count, slice->values, error);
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
