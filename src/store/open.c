/* Finds out what a result file holds. Nothing in it is trusted. */
#include "store/backing.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <math.h>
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

/* Ties a block's life to the result's. */
static void *own(Result *result, void *block)
{
    Backing *backing = result->backing;
    void **owned =
        block ? realloc(backing->owned, (backing->owned_count + 1) * sizeof *owned) : NULL;
    if (!owned) {
        free(block);
        return NULL;
    }
    backing->owned = owned;
    return owned[backing->owned_count++] = block;
}

static Metadata read_caption(hid_t dataset, const char *name)
{
    char *unit = h5_get_text(dataset, "units"), *long_name = h5_get_text(dataset, "long_name");
    const hid_t type = H5Dget_type(dataset);
    const H5T_class_t class = H5Tget_class(type);
    const Metadata metadata = metadata_of(name, unit ? unit : "1", long_name ? long_name : name,
                                          class == H5T_FLOAT     ? CELL_REAL
                                          : class == H5T_INTEGER ? CELL_INTEGER
                                                                 : CELL_TEXT);
    h5_close(type);
    free(unit);
    free(long_name);
    return metadata;
}

/* The rank, or -1 if it is unusable. */
static int read_shape(hid_t dataset, hsize_t *shape)
{
    const hid_t space = H5Dget_space(dataset);
    const int rank = H5Sget_simple_extent_ndims(space);
    const bool ok =
        rank >= 0 && rank <= MAX_RANK && H5Sget_simple_extent_dims(space, shape, NULL) == rank;
    h5_close(space);
    return ok ? rank : -1;
}

static double own_index(const Dim *dim, size_t index)
{
    (void)dim;
    return (double)index;
}

/* Coordinates are read when first asked for, so that resuming never loads a long axis. */
typedef struct {
    Result *result;
    double *values;
} Coordinates;

static double stored_value(const Dim *dim, size_t index)
{
    Coordinates *coordinates = (Coordinates *)dim->source;
    if (!coordinates->values) {
        double *values = own(coordinates->result, calloc(dim->length, sizeof *values));
        if (!values || H5LTread_dataset_double(coordinates->result->backing->file,
                                               dim->metadata.name, values) < 0)
            return NAN;
        coordinates->values = values;
    }
    return coordinates->values[index];
}

static bool read_labels(Result *result, hid_t scale, Dim *dim)
{
    char **labels = own(result, calloc(dim->length + 1, sizeof *labels));
    const hid_t type = h5_text_type(H5T_VARIABLE);
    bool ok = labels && H5Dread(scale, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, labels) >= 0;
    h5_close(type);
    for (size_t i = 0; ok && i < dim->length; i++) {
        char *stored = labels[i];
        ok = (labels[i] = own(result, strdup(stored ? stored : ""))) != NULL;
        H5free_memory(stored);
    }
    dim->labels = (const char *const *)labels;
    dim->value = own_index;
    return ok;
}

static bool add_dim(Result *result, hid_t scale, const char *name)
{
    Layout *layout = &result->layout;
    hsize_t shape[MAX_RANK];
    if (layout->dim_count == MAX_DIMS || read_shape(scale, shape) != 1)
        return false;
    Dim *dim = &layout->dims[layout->dim_count++];
    *dim = (Dim){read_caption(scale, name), shape[0], .value = stored_value};
    if (dim->metadata.type == CELL_TEXT)
        return read_labels(result, scale, dim);
    Coordinates *coordinates = own(result, calloc(1, sizeof *coordinates));
    if (coordinates)
        coordinates->result = result;
    dim->source = coordinates;
    return coordinates != NULL;
}

typedef struct {
    Result *result;
    size_t dim;
} ScaleSearch;

static herr_t note_scale(hid_t dataset, unsigned place, hid_t scale, void *context)
{
    (void)dataset, (void)place;
    ScaleSearch *search = context;
    char path[NAME_SIZE + 1] = "";
    if (H5Iget_name(scale, path, sizeof path) < 2)
        return -1;
    search->dim = layout_find_dim(&search->result->layout, path + 1);
    if (search->dim < search->result->layout.dim_count)
        return 1;
    return add_dim(search->result, scale, path + 1) ? 1 : -1;
}

static const char *const *read_cautions(Result *result, hid_t dataset)
{
    char *text = own(result, h5_get_text(dataset, "flag_descriptions"));
    const char **lines = text ? own(result, calloc(32, sizeof *lines)) : NULL;
    for (size_t i = 0; lines && i < 31; i++)
        lines[i] = strsep(&text, "\n");
    return lines;
}

/* The first field, `status`, has the axes of the rows and no others. */
static bool add_field(Result *result, hid_t dataset, const char *name)
{
    Layout *layout = &result->layout;
    hsize_t shape[MAX_RANK];
    const int rank = read_shape(dataset, shape);
    if (layout->field_count == 0 && rank >= 0)
        layout->row_rank = (size_t)rank;
    Field field = {.metadata = read_caption(dataset, name),
                   .own_rank = (size_t)rank - layout->row_rank};
    if (rank < 0 || field.own_rank > COUNT_OF(field.own_dims) || field.metadata.type == CELL_TEXT ||
        layout->field_count == MAX_FIELDS)
        return false;

    for (unsigned i = 0; i < (unsigned)rank; i++) {
        ScaleSearch search = {result, 0};
        if (H5DSiterate_scales(dataset, i, NULL, note_scale, &search) != 1 ||
            layout->dims[search.dim].length != shape[i] ||
            (i < layout->row_rank ? search.dim != i : shape[i] == 0))
            return false;
        if (i >= layout->row_rank)
            field.own_dims[i - layout->row_rank] = search.dim;
    }
    field.cautions = read_cautions(result, dataset);
    result->backing->fields[layout->field_count] = dataset;
    layout_add_field(layout, field);
    return true;
}

/* Whatever is not a variable of the rows, such as a user's own addition, is passed over. */
static bool try_field(Result *result, const char *name)
{
    const hid_t dataset = H5Dopen2(result->backing->file, name, H5P_DEFAULT);
    if (dataset >= 0 && H5DSis_scale(dataset) == 0 && add_field(result, dataset, name))
        return true;
    h5_close(dataset);
    return false;
}

static bool read_layout(Result *result)
{
    const hid_t file = result->backing->file;
    H5G_info_t root;
    if (!try_field(result, "status") || H5Gget_info(file, &root) < 0)
        return false;
    for (hsize_t i = 0; i < root.nlinks; i++) {
        char name[NAME_SIZE];
        /* Tools that copy a file may drop the order of creation. */
        if (H5Lget_name_by_idx(file, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, name, sizeof name,
                               H5P_DEFAULT) < 0 &&
            H5Lget_name_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, i, name, sizeof name,
                               H5P_DEFAULT) < 0)
            return false;
        if (strcmp(name, "status") != 0)
            try_field(result, name);
    }
    return true;
}

static bool read_root(Result *result, const char *path, Error *error)
{
    const hid_t file = result->backing->file;
    const char *version = own(result, h5_get_text(file, "capsync_version"));
    int format, index = 0, count = 0;
    if (!version || !h5_get_integer(file, "format_version", &format))
        return REFUSE(error, "'%s' is an HDF5 file, but not a capsync result", path);
    if (format > FORMAT_VERSION)
        return REFUSE(error,
                      "'%s' has format version %d, from capsync %.20s, which is newer than this "
                      "capsync reads (%d); upgrade",
                      path, format, version, FORMAT_VERSION);
    snprintf(result->version, sizeof result->version, "%s", version);
    h5_get_integer(file, "shard_index", &index);
    h5_get_integer(file, "shard_count", &count);
    result->provenance.shard_index = (size_t)index;
    result->provenance.shard_count = (size_t)count;
    const char *kind = own(result, h5_get_text(file, "kind"));
    result->provenance.is_analysis = kind && strcmp(kind, "analysis") == 0;
    result->provenance.scenario = own(result, h5_get_text(file, "scenario"));
    return (result->provenance.scenario && index >= 0 && index < (count ? count : 1) &&
            read_layout(result)) ||
           REFUSE(error, "'%s' is a damaged capsync result", path);
}

static bool open_file(Result *result, const char *path, Error *error)
{
    if (access(path, R_OK) != 0)
        return REFUSE(error, "cannot read '%s': %s", path, strerror(errno));
    if (!result_has_signature(path))
        return REFUSE(error, "'%s' is not a capsync result: it is not an HDF5 file", path);
    const hid_t properties = h5_file_access();
    result->backing->file = H5Fopen(path, H5F_ACC_RDONLY, properties);
    h5_close(properties);
    if (result->backing->file < 0)
        return REFUSE(error, "'%s' is truncated or damaged: HDF5 cannot open it", path);
    result->backing->path = own(result, strdup(path));
    return result->backing->path ? read_root(result, path, error) : OUT_OF_MEMORY(error);
}

static Result *result_new(void)
{
    Result *result = calloc(1, sizeof *result);
    Backing *backing = calloc(1, sizeof *backing);
    if (!result || !backing) {
        free(result);
        free(backing);
        return NULL;
    }
    backing->file = H5I_INVALID_HID;
    result->backing = backing;
    return result;
}

Result *result_open(const char *path, Error *error)
{
    Result *result = result_new();
    if (result ? open_file(result, path, error) : OUT_OF_MEMORY(error))
        return result;
    result_close(result);
    return NULL;
}

Result *result_of_record(const Layout *layout, const double *record)
{
    Result *result = result_new();
    if (result) {
        result->layout = *layout;
        result->backing->record = record;
    }
    return result;
}

void result_close(Result *result)
{
    if (!result)
        return;
    Backing *backing = result->backing;
    for (size_t i = 0; !backing->record && i < result->layout.field_count; i++)
        h5_close(backing->fields[i]);
    h5_close(backing->file);
    for (size_t i = 0; i < backing->owned_count; i++)
        free(backing->owned[i]);
    free(backing->owned);
    free(backing);
    free(result);
}
