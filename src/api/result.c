#include "api/result.h"

#include "api/call.h"
#include "report/cautions.h"
#include "report/contents_json.h"
#include "scenario/write.h"
#include "store/field_stats.h"
#include "store/slice.h"

capsync_result *capsync_result_open(const char *path)
{
    Error *error = begin_call();
    if (!require(path, "path", error))
        return NULL;
    Result *result = result_open(path, error);
    if (!result)
        return NULL;
    capsync_result *handle = calloc(1, sizeof *handle);
    if (!handle) {
        result_close(result);
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    handle->result = result;
    return handle;
}

bool result_in_memory(capsync_result *handle, Error *error)
{
    handle->result = result_of_records(&handle->study->layout, handle->solved->record);
    return handle->result || OUT_OF_MEMORY(error);
}

void capsync_result_free(capsync_result *result)
{
    if (!result)
        return;
    for (size_t i = 0; i < COUNT_OF(result->values); i++)
        free(result->values[i]);
    result_close(result->result);
    free(result->solved);
    study_free(result->study);
    free(result);
}

/* A variable, or the coordinates of an axis. */
typedef struct {
    const Field *field; /* one of these two is NULL */
    const Dim *dim;
    Hyperslab slab;
    size_t place; /* in the handle's `values` */
} NamedArray;

static bool look_up(const capsync_result *result, const char *name, NamedArray *array, Error *error)
{
    if (!require(result, "result", error) || !require(name, "name", error))
        return false;
    const Layout *layout = &result->result->layout;
    const size_t dim = layout_find_dim(layout, name);
    if (dim < layout->dim_count) {
        const Hyperslab slab = {.rank = 1, .length = {layout->dims[dim].length}};
        *array = (NamedArray){.dim = &layout->dims[dim], .slab = slab, .place = dim};
        return true;
    }
    const Field *field = field_named(layout, name, error);
    if (!field)
        return false;
    *array = (NamedArray){.field = field,
                          .slab = hyperslab_of_field(layout, field),
                          .place = MAX_DIMS + (size_t)(field - layout->fields)};
    return true;
}

static bool load(const Result *result, const NamedArray *array, double **values, Error *error)
{
    const size_t count = hyperslab_size(&array->slab);
    *values = calloc(count, sizeof **values);
    if (!*values)
        return OUT_OF_MEMORY(error);
    if (array->field)
        return result_read(result, array->field, &array->slab, 0, count, *values, error);
    if (array->dim->metadata.type == CELL_TEXT)
        return REFUSE(error, "the axis %s holds words, not numbers", array->dim->metadata.name);
    for (size_t i = 0; i < count; i++)
        (*values)[i] = array->dim->value(array->dim, i);
    return true;
}

const double *capsync_result_values(capsync_result *result, const char *name, size_t *count)
{
    Error *error = begin_call();
    NamedArray array;
    if (!look_up(result, name, &array, error))
        return NULL;
    double **values = &result->values[array.place];
    if (!*values && !load(result->result, &array, values, error)) {
        free(*values);
        *values = NULL;
    }
    if (count)
        *count = *values ? hyperslab_size(&array.slab) : 0;
    return *values;
}

int capsync_result_shape(const capsync_result *result, const char *name, size_t *shape, int room)
{
    NamedArray array;
    if (!look_up(result, name, &array, begin_call()))
        return -1;
    for (int i = 0; shape && i < room && i < (int)array.slab.rank; i++)
        shape[i] = array.slab.length[i];
    return (int)array.slab.rank;
}

const char *capsync_result_unit(const capsync_result *result, const char *name)
{
    NamedArray array;
    if (!look_up(result, name, &array, begin_call()))
        return NULL;
    return array.field ? array.field->metadata.unit : array.dim->metadata.unit;
}

static bool list_warnings(const capsync_result *handle, Warnings *warnings, Error *error)
{
    const Result *result = handle->result;
    for (size_t i = 0; handle->study && i < handle->study->warnings.count; i++)
        warnings_add(warnings, "%s", handle->study->warnings.lines[i]);
    FieldStats status;
    if (!gather_stats(result, result->layout.fields, &(Selection){0}, &status, error))
        return false;
    const size_t points = status.counts[0], done = status.with_bit[0];
    if (done < points)
        warnings_add(warnings, "%zu of %zu points are pending or failed, and hold NaN",
                     points - done, points);
    return list_cautions(result, &(Selection){0}, NULL, warnings, error);
}

/* A result in memory has no text of its scenario, as most callers never ask for it. */
static bool write_contents(FILE *stream, const capsync_result *handle, Error *error)
{
    const Study *study = handle->solved ? handle->study : NULL;
    char *scenario = study ? scenario_to_yaml(study->scenario, study->in_use)
                           : strdup(handle->result->provenance.scenario);
    if (!scenario)
        return OUT_OF_MEMORY(error);
    Warnings warnings = {0};
    const bool ok = list_warnings(handle, &warnings, error) &&
                    write_contents_json(stream, handle->result, scenario, &warnings, error);
    warnings_free(&warnings);
    free(scenario);
    return ok;
}

capsync_status capsync_result_contents(const capsync_result *result, char **json)
{
    Error *error = begin_call();
    JsonOutput output;
    const bool ok = json_output_open(&output, json, error) && require(result, "result", error) &&
                    write_contents(output.stream, result, error);
    return json_output_close(&output, ok, error);
}
