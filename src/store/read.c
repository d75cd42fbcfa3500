/* Reads the values of an open result. */
#include "store/backing.h"

#include <stdlib.h>
#include <string.h>

static hid_t dataset_of(const Result *result, const Field *field)
{
    return result->backing->fields[field - result->layout.fields];
}

char *result_input(const Result *result, const char *name)
{
    const hid_t dataset = H5Dopen2(result->backing->file, name, H5P_DEFAULT);
    const hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    const bool is_text = H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0 &&
                         H5Sget_simple_extent_npoints(space) == 1;
    char *text = is_text ? calloc(H5Tget_size(type) + 1, 1) : NULL;
    if (text && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text) < 0) {
        free(text);
        text = NULL;
    }
    h5_close(space);
    h5_close(type);
    h5_close(dataset);
    return text;
}

int result_revision(const Result *result, const char *model)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s_revision", model);
    int revision;
    return h5_get_integer(result->backing->file, name, &revision) ? revision : 0;
}

Hyperslab hyperslab_of_field(const Layout *layout, const Field *field)
{
    size_t dims[MAX_RANK];
    Hyperslab slab = {.rank = field_dims(layout, field, dims)};
    for (size_t i = 0; i < slab.rank; i++)
        slab.length[i] = layout->dims[dims[i]].length;
    return slab;
}

size_t hyperslab_size(const Hyperslab *slab)
{
    size_t size = 1;
    for (size_t i = 0; i < slab->rank; i++)
        size *= slab->length[i];
    return size;
}

/* Finds the largest rectangle that starts at value `first` of the box and holds consecutive values,
   at most `most` of them. Returns how many it holds. */
static size_t leading_slab(const Hyperslab *slab, size_t first, size_t most, hsize_t *start,
                           hsize_t *length)
{
    size_t size = 1;
    bool may_grow = true;
    for (size_t i = slab->rank; i-- > 0; first /= slab->length[i]) {
        const size_t index = first % slab->length[i];
        start[i] = slab->start[i] + index;
        length[i] = may_grow ? min_size(slab->length[i] - index, most / size) : 1;
        may_grow = may_grow && length[i] == slab->length[i];
        size *= length[i];
    }
    return size;
}

bool result_read(const Result *result, const Field *field, const Hyperslab *slab, size_t first,
                 size_t count, double *values, Error *error)
{
    if (result->backing->record) {
        memcpy(values, result->backing->record + field->offset + first, count * sizeof *values);
        return true;
    }
    const hid_t dataset = dataset_of(result, field), space = H5Dget_space(dataset);
    bool ok = true;
    for (size_t done = 0; ok && done < count;) {
        hsize_t start[MAX_RANK], length[MAX_RANK];
        const size_t size = leading_slab(slab, first + done, count - done, start, length);
        const hid_t memory = H5Screate_simple((int)slab->rank, length, NULL);
        ok = (slab->rank == 0 ||
              H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, length, NULL) >= 0) &&
             H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values + done) >= 0;
        h5_close(memory);
        done += size;
    }
    h5_close(space);
    return ok || REFUSE(error, "'%s' is damaged: cannot read %s", result->backing->path,
                        field->metadata.name);
}

bool result_read_rows(const Result *result, const Field *field, size_t first, size_t count,
                      double *values, Error *error)
{
    const Hyperslab slab = hyperslab_of_field(&result->layout, field);
    return result_read(result, field, &slab, first * field->count, count * field->count, values,
                       error);
}

bool result_locate(const Result *result, const Field *field, int64_t *offset)
{
    const hid_t dataset = dataset_of(result, field), type = H5Dget_type(dataset);
    const bool is_native =
        H5Tequal(type,
                 field->metadata.type == CELL_INTEGER ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE) > 0;
    h5_close(type);
    const haddr_t address = H5Dget_offset(dataset);
    *offset = (int64_t)address;
    return is_native && address != HADDR_UNDEF;
}
