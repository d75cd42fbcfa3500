#include "store/same_axes.h"

/* Another C library may round the coordinates of a logarithmic axis differently. */
static bool same_coordinate(const Dim *ours, const Dim *theirs, size_t index)
{
    if (ours->metadata.type == CELL_TEXT)
        return strcmp(dim_label(ours, index), dim_label(theirs, index)) == 0;
    const double a = ours->value(ours, index), b = theirs->value(theirs, index);
    return a == b || (isfinite(a) && fabs(a - b) <= ROUNDING_ERROR * fabs(a));
}

static bool same_dim(const Dim *ours, const Dim *theirs)
{
    if (strcmp(ours->metadata.name, theirs->metadata.name) != 0 || ours->length != theirs->length ||
        (ours->metadata.type == CELL_TEXT) != (theirs->metadata.type == CELL_TEXT))
        return false;
    for (size_t i = 0; i < ours->length; i++)
        if (!same_coordinate(ours, theirs, i))
            return false;
    return true;
}

/* The name of the first axis that differs, or NULL. */
static const char *differing_axis(const Layout *ours, const Layout *theirs)
{
    for (size_t i = 0; i < ours->row_rank; i++)
        if (i == theirs->row_rank || !same_dim(&ours->dims[i], &theirs->dims[i]))
            return ours->dims[i].metadata.name;
    if (theirs->row_rank > ours->row_rank)
        return theirs->dims[ours->row_rank].metadata.name;
    for (const Field *field = ours->fields; field < ours->fields + ours->field_count; field++) {
        const size_t found = layout_find_field(theirs, field->metadata.name);
        for (size_t i = 0; found < theirs->field_count && i < field->own_rank; i++) {
            const Field *other = &theirs->fields[found];
            const Dim *dim = &ours->dims[field->own_dims[i]];
            if (other->own_rank != field->own_rank ||
                !same_dim(dim, &theirs->dims[other->own_dims[i]]))
                return dim->metadata.name;
        }
    }
    return NULL;
}

bool check_same_axes(const Layout *layout, const Result *result, Error *error)
{
    const char *axis = differing_axis(layout, &result->layout);
    if (axis)
        return REFUSE(error,
                      "it has been sorted, cut or transposed: its axis %s is not as its scenario "
                      "gives it, so its points cannot be used",
                      axis);
    return true;
}
