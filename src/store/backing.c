#include "store/backing.h"

#include "base/array.h"
#include "text/encoding.h"

#include <hdf5_hl.h>
#include <math.h>

/* Has the memory freed on closing. NULL if there is none, or none to note it in. */
static void *own(Backing *backing, void *memory)
{
    if (!memory || !array_reserve(&backing->owned, &backing->owned_capacity,
                                  backing->owned_count + 1, sizeof memory)) {
        free(memory);
        return NULL;
    }
    backing->owned[backing->owned_count++] = memory;
    return memory;
}

static Metadata read_metadata(hid_t dataset, const char *name)
{
    char *unit = h5_get_text(dataset, "units"), *long_name = h5_get_text(dataset, "long_name");
    Metadata metadata =
        metadata_of(name, unit ? unit : "1", long_name ? long_name : name, CELL_TEXT);
    const hid_t type = H5Dget_type(dataset);
    if (H5Tget_class(type) == H5T_FLOAT)
        metadata.type = CELL_REAL;
    else if (H5Tget_class(type) == H5T_INTEGER)
        metadata.type = CELL_INTEGER;
    h5_close(type);
    free(unit);
    free(long_name);
    return metadata;
}

/* Returns the rank, which is negative on failure. */
static int read_shape(hid_t dataset, hsize_t shape[H5S_MAX_RANK])
{
    const hid_t space = H5Dget_space(dataset);
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    h5_close(space);
    return rank;
}

static double label_index(const Dim *dim, size_t index)
{
    (void)dim;
    return (double)index;
}

static bool read_coordinates(hid_t file, const Dim *dim, CoordinateChunk *chunk)
{
    const hsize_t first = chunk->first, count = min_size(COORDINATE_CHUNK, dim->length - first);
    const hid_t dataset = H5Dopen2(file, dim->metadata.name, H5P_DEFAULT);
    const hid_t space = H5Dget_space(dataset), memory = H5Screate_simple(1, &count, NULL);
    const bool ok =
        H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, NULL, &count, NULL) >= 0 &&
        H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, chunk->values) >= 0;
    h5_close(memory);
    h5_close(space);
    h5_close(dataset);
    chunk->count = ok ? count : 0;
    return ok;
}

static double stored_coordinate(const Dim *dim, size_t index)
{
    Backing *backing = (Backing *)dim->context;
    CoordinateChunk **chunk = (CoordinateChunk **)dim->source;
    if (!*chunk && !(*chunk = own(backing, calloc(1, sizeof **chunk))))
        return NAN;
    if (index - (*chunk)->first >= (*chunk)->count) {
        (*chunk)->first = index - index % COORDINATE_CHUNK;
        if (!read_coordinates(backing->file, dim, *chunk))
            return NAN;
    }
    return (*chunk)->values[index - (*chunk)->first];
}

static bool read_labels(Backing *backing, hid_t scale, Dim *dim)
{
    char **labels = own(backing, calloc(dim->length + 1, sizeof *labels));
    const hid_t type = h5_text_type(H5T_VARIABLE);
    bool ok = labels && H5Dread(scale, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, labels) >= 0;
    h5_close(type);
    for (size_t i = 0; ok && i < dim->length; i++) {
        char *stored = labels[i];
        labels[i] = own(backing, strdup(stored ? stored : ""));
        ok = labels[i] != NULL;
        H5free_memory(stored);
    }
    dim->labels = (const char *const *)labels;
    dim->value = label_index;
    return ok;
}

typedef struct {
    Backing *backing;
    Layout *layout;
    size_t dim; /* the answer */
} DimLookup;

/* For H5DSiterate_scales: finds a dimension scale in the layout, or adds it. 1 means success. */
static herr_t find_or_add_dim(hid_t dataset, unsigned axis, hid_t scale, void *context)
{
    (void)dataset, (void)axis;
    DimLookup *lookup = context;
    Layout *layout = lookup->layout;
    char path[NAME_SIZE + 1] = "";
    if (H5Iget_name(scale, path, sizeof path) < 2)
        return -1;
    lookup->dim = layout_find_dim(layout, path + 1);
    if (lookup->dim < layout->dim_count)
        return 1;

    hsize_t shape[H5S_MAX_RANK];
    if (layout->dim_count == MAX_DIMS || read_shape(scale, shape) != 1)
        return -1;
    Dim *dim = &layout->dims[layout->dim_count++];
    *dim = (Dim){.metadata = read_metadata(scale, path + 1),
                 .length = shape[0],
                 .value = stored_coordinate,
                 .source = &lookup->backing->coordinates[lookup->dim],
                 .context = lookup->backing};
    if (dim->metadata.type == CELL_TEXT && !read_labels(lookup->backing, scale, dim))
        return -1;
    return 1;
}

static const char *const *read_cautions(Backing *backing, hid_t dataset)
{
    char *text = own(backing, h5_get_text(dataset, "flag_descriptions"));
    if (!text)
        return NULL;
    const char **lines = own(backing, calloc(MAX_FLAG_BITS + 1, sizeof *lines));
    for (size_t i = 0; lines && i < MAX_FLAG_BITS; i++)
        lines[i] = strsep(&text, "\n");
    return lines;
}

/* The first field, `status`, has the axes of the rows and no others. */
static bool add_field(Backing *backing, Layout *layout, hid_t dataset, const char *name)
{
    hsize_t shape[H5S_MAX_RANK];
    const int rank = read_shape(dataset, shape);
    if (rank < 0 || rank > MAX_RANK || layout->field_count == MAX_FIELDS)
        return false;
    if (layout->field_count == 0)
        layout->row_rank = (size_t)rank;
    Field field = {.metadata = read_metadata(dataset, name),
                   .own_rank = (size_t)rank - layout->row_rank};
    if (field.own_rank > COUNT_OF(field.own_dims) || field.metadata.type == CELL_TEXT)
        return false;

    DimLookup lookup = {.backing = backing, .layout = layout};
    for (unsigned i = 0; i < (unsigned)rank; i++) {
        if (H5DSiterate_scales(dataset, i, NULL, find_or_add_dim, &lookup) != 1 ||
            layout->dims[lookup.dim].length != shape[i] ||
            (i < layout->row_rank ? lookup.dim != i : shape[i] == 0))
            return false;
        if (i >= layout->row_rank)
            field.own_dims[i - layout->row_rank] = lookup.dim;
    }
    field.cautions = read_cautions(backing, dataset);
    backing->datasets[backing->dataset_count++] = dataset;
    layout_add_field(layout, field);
    return true;
}

/* Whatever is not a variable of the rows, such as a user's own addition, is passed over. */
static void try_field(Backing *backing, Layout *layout, const char *name)
{
    const hid_t dataset = H5Dopen2(backing->file, name, H5P_DEFAULT);
    if (dataset < 0 || H5DSis_scale(dataset) != 0 || !add_field(backing, layout, dataset, name))
        h5_close(dataset);
}

static bool read_layout(Backing *backing, Layout *layout)
{
    const hid_t file = backing->file;
    H5G_info_t root;
    try_field(backing, layout, "status");
    if (layout->field_count == 0 || H5Gget_info(file, &root) < 0)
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
            try_field(backing, layout, name);
    }
    return true;
}

static bool read_provenance(Backing *backing, Provenance *provenance)
{
    int index = 0, count = 0;
    h5_get_integer(backing->file, "shard_index", &index);
    h5_get_integer(backing->file, "shard_count", &count);
    provenance->shard_index = (size_t)index;
    provenance->shard_count = (size_t)count;
    const char *kind = own(backing, h5_get_text(backing->file, "kind"));
    provenance->is_analysis = kind && strcmp(kind, "analysis") == 0;
    /* Release 1.0.0 stored a file's name as it was, even if that was not UTF-8. */
    const char *stored = own(backing, h5_get_text(backing->file, "scenario"));
    provenance->scenario = stored ? own(backing, escape_stray_bytes(stored)) : NULL;
    return provenance->scenario && index >= 0 && index < (count ? count : 1);
}

bool backing_open(Backing *backing, const char *path, Layout *layout, Provenance *provenance,
                  Error *error)
{
    const hid_t access = h5_file_access();
    /* HDF5 shares a file that this process has open with the same driver, as xarray may have. That
       fails if the locks differ, and can give cached values. With nothing to log, this driver is
       the usual one under another name. */
    H5Pset_fapl_log(access, NULL, 0, 0);
    backing->file = H5Fopen(path, H5F_ACC_RDONLY, access);
    h5_close(access);
    if (backing->file < 0)
        return REFUSE(error, "'%s' is truncated or damaged: HDF5 cannot open it", path);
    backing->path = own(backing, strdup(path));
    if (!backing->path)
        return OUT_OF_MEMORY(error);

    int format;
    backing->version = own(backing, h5_get_text(backing->file, "capsync_version"));
    if (!backing->version || !h5_get_integer(backing->file, "format_version", &format))
        return REFUSE(error, "'%s' is an HDF5 file, but not a capsync result", path);
    if (format > FORMAT_VERSION)
        return REFUSE(error,
                      "'%s' has format version %d, from capsync %.20s, which is newer than this "
                      "capsync reads (%d); upgrade",
                      path, format, backing->version, FORMAT_VERSION);
    if (!read_provenance(backing, provenance) || !read_layout(backing, layout))
        return REFUSE(error, "'%s' is a damaged capsync result", path);
    return true;
}

void backing_close(Backing *backing)
{
    for (size_t i = 0; i < backing->dataset_count; i++)
        h5_close(backing->datasets[i]);
    h5_close(backing->file);
    for (size_t i = 0; i < backing->owned_count; i++)
        free(backing->owned[i]);
    free(backing->owned);
}
