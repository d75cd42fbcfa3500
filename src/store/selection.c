#include "store/selection.h"

#include "text/units.h"
#include "text/words.h"

#include <ctype.h>

/* Loose enough for the six digits that `show` prints. */
#define COORDINATE_TOLERANCE 1e-5

void selection_free(Selection *selection)
{
    for (size_t i = 0; i < MAX_DIMS; i++) {
        free(selection->subsets[i].indices);
        free(selection->subsets[i].places);
    }
}

bool find_axis(const Layout *layout, const char *axis, size_t *dim, Error *error)
{
    char name[NAME_SIZE] = "";
    for (size_t i = 0; axis[i] && i + 1 < sizeof name; i++)
        name[i] = (char)(axis[i] == '.' ? '_' : tolower((unsigned char)axis[i]));
    *dim = layout_find_dim(layout, name);
    if (*dim < layout->dim_count)
        return true;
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

static bool parse_coordinate(const Dim *dim, const char *value, double *number, Error *error)
{
    Unit bare = SI_UNIT;
    const UnitSet units = unit_set_of(dim->metadata.unit, &bare.scale);
    Quantity wanted = {INFINITY, bare.scale};
    if (strcasecmp(value, "none") != 0 &&
        !quantity_parse_in(value, '.', bare, units, &wanted, error))
        return WITHIN(error, "its unit is %s", dim->metadata.unit);
    *number = wanted.number;
    return true;
}

static double tolerance_at(const Dim *dim, double value)
{
    if (dim->metadata.type != CELL_REAL || isinf(value))
        return 0;
    return COORDINATE_TOLERANCE * fabs(value);
}

static bool find_coordinate(const Dim *dim, const char *value, size_t *index, Error *error)
{
    if (dim->metadata.type == CELL_TEXT)
        return find_label(dim, value, index, error);
    double wanted;
    if (!parse_coordinate(dim, value, &wanted, error))
        return false;
    *index = 0;
    for (size_t i = 1; i < dim->length; i++)
        if (dim->value(dim, i) == wanted ||
            fabs(dim->value(dim, i) - wanted) < fabs(dim->value(dim, *index) - wanted))
            *index = i;
    const double nearest = dim->value(dim, *index);
    if (nearest == wanted || fabs(nearest - wanted) <= tolerance_at(dim, nearest))
        return true;
    return REFUSE(error, "there is no point at %.40s; the nearest is %s", value,
                  number_rounded(nearest, 10).text);
}

/* Each of these two cuts up `text`, and sets `marks` to 1 at the coordinates that it names. */
static bool mark_list(const Dim *dim, char *text, size_t *marks, Error *error)
{
    for (const char *value; (value = strsep(&text, ","));) {
        size_t index;
        if (!find_coordinate(dim, value + strspn(value, " "), &index, error))
            return false;
        marks[index] = 1;
    }
    return true;
}

static bool mark_range(const Dim *dim, char *text, size_t *marks, Error *error)
{
    const char *from = strsep(&text, ":");
    double ends[] = {-INFINITY, INFINITY};
    if (strchr(text, ':'))
        return REFUSE(error, "a range here is FROM:TO, with no count");
    if ((*from && !parse_coordinate(dim, from, &ends[0], error)) ||
        (*text && !parse_coordinate(dim, text, &ends[1], error)))
        return false;
    for (size_t i = 0; i < dim->length; i++) {
        const double value = dim->value(dim, i), tolerance = tolerance_at(dim, value);
        marks[i] = value + tolerance >= lesser(ends[0], ends[1]) &&
                   value - tolerance <= greater(ends[0], ends[1]);
    }
    return true;
}

static bool is_range(const Dim *dim, const char *values)
{
    return dim->metadata.type != CELL_TEXT && strchr(values, ':');
}

static bool find_subset(const Dim *dim, const char *values, Subset *subset, Error *error)
{
    char *text = strdup(values);
    subset->indices = calloc(dim->length, sizeof(size_t));
    subset->places = calloc(dim->length, sizeof(size_t));
    bool ok = (text && subset->indices && subset->places) || OUT_OF_MEMORY(error);
    if (ok)
        ok = (is_range(dim, values) ? mark_range : mark_list)(dim, text, subset->places, error);
    free(text);
    if (!ok)
        return false;
    for (size_t i = 0; i < dim->length; i++) {
        if (subset->places[i])
            subset->indices[subset->count] = i;
        subset->places[i] = subset->places[i] ? subset->count++ : NOT_KEPT;
    }
    if (subset->count > 0)
        return true;
    return REFUSE(error, "there is no point in %.40s; the axis runs from %s to %s", values,
                  number_rounded(dim->value(dim, 0), 10).text,
                  number_rounded(dim->value(dim, dim->length - 1), 10).text);
}

/* A name, such as a device's, may itself hold a comma. */
static bool names_several(const Dim *dim, const char *values)
{
    size_t index;
    if (dim->metadata.type == CELL_TEXT && find_label(dim, values, &index, &(Error){0}))
        return false;
    return is_range(dim, values) || strchr(values, ',');
}

bool selection_pick(Selection *selection, const Layout *layout, const char *axis,
                    const char *values, Error *error)
{
    size_t place;
    if (!find_axis(layout, axis, &place, error))
        return false;
    const Dim *dim = &layout->dims[place];
    const bool several = names_several(dim, values);
    if (selection->action[place] == PICK || selection->subsets[place].indices ||
        (selection->action[place] == AVERAGE && !several))
        return REFUSE(error, "%s is selected twice", dim->metadata.name);
    if (several)
        return find_subset(dim, values, &selection->subsets[place], error) ||
               WITHIN(error, "%s", dim->metadata.name);
    selection->action[place] = PICK;
    return find_coordinate(dim, values, &selection->index[place], error) ||
           WITHIN(error, "%s", dim->metadata.name);
}

bool selection_average(Selection *selection, const Layout *layout, const char *axis, Error *error)
{
    size_t place;
    if (!find_axis(layout, axis, &place, error))
        return false;
    if (selection->action[place] != KEEP)
        return REFUSE(error, "%s is selected twice", layout->dims[place].metadata.name);
    selection->action[place] = AVERAGE;
    return true;
}

static double kept_value(const Dim *dim, size_t index)
{
    const Dim *whole = dim->source;
    return whole->value(whole, ((const Subset *)dim->context)->indices[index]);
}

void selection_layout(const Selection *selection, const Layout *layout, Layout *narrowed)
{
    *narrowed = *layout;
    for (size_t i = 0; i < layout->dim_count; i++)
        if (selection->subsets[i].indices) {
            Dim *dim = &narrowed->dims[i];
            dim->length = selection->subsets[i].count;
            dim->value = kept_value;
            dim->source = &layout->dims[i];
            dim->context = &selection->subsets[i];
        }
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

size_t selection_place(const Selection *selection, const size_t *dims, const Hyperslab *slab,
                       size_t index)
{
    size_t place = 0, stride = 1;
    for (size_t i = slab->rank; i-- > 0; index /= slab->length[i]) {
        const Subset *subset = &selection->subsets[dims[i]];
        const size_t along = index % slab->length[i];
        const size_t kept = subset->indices ? subset->places[along] : along;
        if (kept == NOT_KEPT)
            return NOT_KEPT;
        if (selection->action[dims[i]] != AVERAGE) {
            place += stride * kept;
            stride *= subset->indices ? subset->count : slab->length[i];
        }
    }
    return place;
}
