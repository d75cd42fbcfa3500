#include "store/result.h"

#include "store/backing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool result_has_signature(const char *path)
{
    char start[8] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    /* pread leaves a pipe untouched. */
    const bool read = pread(fileno(file), start, sizeof start, 0) == sizeof start;
    fclose(file);
    return read && memcmp(start, "\211HDF\r\n\032\n", sizeof start) == 0;
}

/* The backing follows the result, in the same allocation. */
static Result *result_new(void)
{
    Result *result = calloc(1, sizeof(Result) + sizeof(Backing));
    if (result) {
        result->backing = (Backing *)(result + 1);
        result->backing->file = H5I_INVALID_HID;
    }
    return result;
}

Result *result_open(const char *path, Error *error)
{
    Result *result = result_new();
    if (!result) {
        (void)OUT_OF_MEMORY(error);
    } else if (access(path, R_OK) != 0) {
        error_set(error, FAULT_INPUT, "cannot read '%s': %s", path, strerror(errno));
    } else if (!result_has_signature(path)) {
        error_set(error, FAULT_INPUT, "'%s' is not a capsync result: it is not an HDF5 file", path);
    } else if (backing_open(result->backing, path, &result->layout, &result->provenance, error)) {
        snprintf(result->version, sizeof result->version, "%s", result->backing->version);
        return result;
    }
    result_close(result);
    return NULL;
}

Result *result_of_records(const Layout *layout, const double *records)
{
    Result *result = result_new();
    if (result) {
        result->layout = *layout;
        result->backing->records = records;
        snprintf(result->version, sizeof result->version, "%s", CAPSYNC_VERSION);
    }
    return result;
}

void result_close(Result *result)
{
    if (result)
        backing_close(result->backing);
    free(result);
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

/* Finds the largest rectangle that starts at value `first` of the slab and holds consecutive
   values, at most `most` of them. Returns how many it holds. */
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
    if (result->backing->records) {
        for (size_t i = first; i < first + count; i++) {
            const size_t row = i / field->count;
            const double *record = result->backing->records + row * result->layout.record_length;
            values[i - first] = record[field->offset + i % field->count];
        }
        return true;
    }
    const hid_t dataset = result->backing->datasets[field - result->layout.fields];
    const hid_t space = H5Dget_space(dataset);
    bool ok = true;
    for (size_t done = 0; ok && done < count;) {
        hsize_t start[MAX_RANK], length[MAX_RANK];
        const size_t size = leading_slab(slab, first + done, count - done, start, length);
        const hid_t memory = H5Screate_simple((int)slab->rank, length, NULL);
        if ((slab->rank > 0 &&
             H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, length, NULL) < 0) ||
            H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values + done) < 0)
            ok = false;
        h5_close(memory);
        done += size;
    }
    h5_close(space);
    if (!ok)
        return REFUSE(error, "'%s' is damaged: cannot read %s", result->backing->path,
                      field->metadata.name);
    return true;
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
    const hid_t dataset = result->backing->datasets[field - result->layout.fields];
    const hid_t type = H5Dget_type(dataset);
    const bool is_native =
        H5Tequal(type,
                 field->metadata.type == CELL_INTEGER ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE) > 0;
    h5_close(type);
    const haddr_t address = H5Dget_offset(dataset);
    *offset = (int64_t)address;
    return is_native && address != HADDR_UNDEF;
}
