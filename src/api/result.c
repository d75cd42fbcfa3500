#include "api/handles.h"
#include "store/slice.h"

#include <stdlib.h>

capsync_result *capsync_result_open(const char *path)
{
    Error *error = begin_call();
    capsync_result *handle = calloc(1, sizeof *handle);
    if (handle ? require(path, "path", error) && (handle->result = result_open(path, error))
               : OUT_OF_MEMORY(error))
        return handle;
    free(handle);
    return NULL;
}

void capsync_result_free(capsync_result *result)
{
    if (!result)
        return;
    for (size_t i = 0; i < MAX_FIELDS; i++)
        free(result->fields[i]);
    for (size_t i = 0; i < MAX_DIMS; i++)
        free(result->dims[i]);
    result_close(result->result);
    solved_free_list(result->solved);
    study_free(result->study);
    free(result);
}

/* A name stands for a variable or for an axis. */
typedef struct {
    const Layout *layout;
    const Field *field;
    const Dim *dim;
    Hyperslab slab;
} Named;

static bool look_up(const capsync_result *result, const char *name, Named *named, Error *error)
{
    if (!require(result, "result", error) || !require(name, "name", error))
        return false;
    const Layout *layout = &result->result->layout;
    const size_t dim = layout_find_dim(layout, name);
    if (dim < layout->dim_count) {
        *named = (Named){layout, .dim = &layout->dims[dim],
                         .slab = {.rank = 1, .length = {layout->dims[dim].length}}};
        return true;
    }
    const Field *field = field_named(layout, name, error);
    if (field)
        *named = (Named){layout, field, .slab = hyperslab_of_field(layout, field)};
    return field != NULL;
}

static bool load(const Result *result, const Named *named, double *values, Error *error)
{
    if (named->field)
        return result_read(result, named->field, &named->slab, 0, hyperslab_size(&named->slab),
                           values, error);
    if (named->dim->metadata.type == CELL_TEXT)
        return REFUSE(error, "the axis %s holds words, not numbers", named->dim->metadata.name);
    for (size_t i = 0; i < named->dim->length; i++)
        values[i] = named->dim->value(named->dim, i);
    return true;
}

const double *capsync_result_values(capsync_result *result, const char *name, size_t *count)
{
    Error *error = begin_call();
    Named named;
    if (!look_up(result, name, &named, error))
        return NULL;
    double **values = named.field ? &result->fields[named.field - named.layout->fields]
                                  : &result->dims[named.dim - named.layout->dims];
    if (!*values) {
        *values = calloc(hyperslab_size(&named.slab), sizeof **values);
        if (!(*values ? load(result->result, &named, *values, error) : OUT_OF_MEMORY(error))) {
            free(*values);
            *values = NULL;
        }
    }
    if (count)
        *count = *values ? hyperslab_size(&named.slab) : 0;
    return *values;
}

int capsync_result_shape(const capsync_result *result, const char *name, size_t *shape, int room)
{
    Named named;
    if (!look_up(result, name, &named, begin_call()))
        return -1;
    for (int i = 0; shape && i < room && i < (int)named.slab.rank; i++)
        shape[i] = named.slab.length[i];
    return (int)named.slab.rank;
}

const char *capsync_result_unit(const capsync_result *result, const char *name)
{
    Named named;
    if (!look_up(result, name, &named, begin_call()))
        return NULL;
    return named.field ? named.field->metadata.unit : named.dim->metadata.unit;
}
