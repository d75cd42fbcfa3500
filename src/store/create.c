#include "store/create.h"

#include "store/h5.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>

static hid_t create_dataset(hid_t file, const Metadata *metadata, hid_t type, size_t rank,
                            const hsize_t *shape)
{
    const hid_t space = rank ? H5Screate_simple((int)rank, shape, NULL) : H5Screate(H5S_SCALAR);
    const hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY);
    H5Pset_obj_track_times(properties, false);
    if (metadata->type != CELL_TEXT)
        H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER);
    const hid_t dataset =
        H5Dcreate2(file, metadata->name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
    h5_close(properties);
    h5_close(space);
    if (h5_put_text(dataset, "units", metadata->unit) &&
        h5_put_text(dataset, "long_name", metadata->long_name))
        return dataset;
    h5_close(dataset);
    return H5I_INVALID_HID;
}

/* The cells are made in the dataset's own type: converting costs HDF5 a megabyte of buffer. */
static bool write_coordinates(hid_t dataset, const Dim *dim, hid_t type)
{
    enum { CHUNK = 4096 };
    const hid_t space = H5Dget_space(dataset);
    bool ok = true;
    for (hsize_t first = 0; ok && first < dim->length; first += CHUNK) {
        const hsize_t count = min_size(CHUNK, dim->length - first);
        union {
            double reals[CHUNK];
            int64_t integers[CHUNK];
            const char *labels[CHUNK];
        } cells;
        for (size_t i = 0; i < count; i++) {
            if (dim->metadata.type == CELL_TEXT)
                cells.labels[i] = dim_label(dim, first + i);
            else if (dim->metadata.type == CELL_INTEGER)
                cells.integers[i] = (int64_t)dim->value(dim, first + i);
            else
                cells.reals[i] = dim->value(dim, first + i);
        }
        const hid_t memory = H5Screate_simple(1, &count, NULL);
        ok = H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, NULL, &count, NULL) >= 0 &&
             H5Dwrite(dataset, type, memory, space, H5P_DEFAULT, &cells) >= 0;
        h5_close(memory);
    }
    h5_close(space);
    return ok;
}

static bool create_scale(hid_t file, const Dim *dim, hid_t *scale)
{
    const hid_t text_type = h5_text_type(H5T_VARIABLE);
    const hid_t types[] = {[CELL_REAL] = H5T_NATIVE_DOUBLE,
                           [CELL_INTEGER] = H5T_NATIVE_INT64,
                           [CELL_TEXT] = text_type};
    const hsize_t length = dim->length;
    *scale = create_dataset(file, &dim->metadata, types[dim->metadata.type], 1, &length);
    const bool ok = *scale >= 0 && write_coordinates(*scale, dim, types[dim->metadata.type]) &&
                    H5DSset_scale(*scale, dim->metadata.name) >= 0;
    h5_close(text_type);
    return ok;
}

/* The CF conventions' flag attributes, and the full sentences, one a line. */
static bool describe_cautions(hid_t dataset, const char *const *cautions)
{
    int masks[MAX_FLAG_BITS];
    char words[1024] = "", sentences[4096] = "";
    size_t count = 0;
    for (; cautions[count]; count++) {
        masks[count] = 1 << count;
        const size_t start = strlen(words), used = strlen(sentences);
        snprintf(words + start, sizeof words - start, "%s%.*s", count ? " " : "",
                 (int)strcspn(cautions[count], ":"), cautions[count]);
        for (char *at = words + start + 1; *at; at++)
            *at = (char)(*at == ' ' ? '_' : *at);
        snprintf(sentences + used, sizeof sentences - used, "%s%s", count ? "\n" : "",
                 cautions[count]);
    }
    return h5_put_integers(dataset, "flag_masks", masks, count) &&
           h5_put_text(dataset, "flag_meanings", words) &&
           h5_put_text(dataset, "flag_descriptions", sentences);
}

static bool describe_status(hid_t dataset)
{
    const int values[] = {STATUS_PENDING, STATUS_DONE, STATUS_FAILED};
    return h5_put_integers(dataset, "flag_values", values, COUNT_OF(values)) &&
           h5_put_text(dataset, "flag_meanings", "pending done failed");
}

static bool create_field(hid_t file, const Layout *layout, const Field *field, const hid_t *scales,
                         int64_t *offset)
{
    size_t dims[MAX_RANK];
    hsize_t shape[MAX_RANK];
    const size_t rank = field_dims(layout, field, dims);
    for (size_t i = 0; i < rank; i++)
        shape[i] = layout->dims[dims[i]].length;
    const hid_t type = field->metadata.type == CELL_INTEGER ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE;
    const hid_t dataset = create_dataset(file, &field->metadata, type, rank, shape);
    if (dataset < 0)
        return false;
    bool ok = true;
    if (field == layout->fields)
        ok = describe_status(dataset);
    else if (field->cautions && field->cautions[0])
        ok = describe_cautions(dataset, field->cautions);
    for (size_t i = 0; ok && i < rank; i++)
        ok = H5DSattach_scale(dataset, scales[dims[i]], (unsigned)i) >= 0;
    *offset = (int64_t)H5Dget_offset(dataset);
    return h5_close(dataset) && ok;
}

/* A string of fixed length is written straight from memory; HDF5 would copy any other twice. */
static bool create_input(hid_t file, const char *name, const char *text)
{
    const Metadata metadata = metadata_of(name, "1", "contents of the input file", CELL_TEXT);
    const hid_t type = h5_text_type(strlen(text) + 1);
    const hid_t dataset = create_dataset(file, &metadata, type, 0, NULL);
    const bool ok = H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text) >= 0;
    h5_close(type);
    return h5_close(dataset) && ok;
}

static bool write_provenance(hid_t file, const Provenance *provenance)
{
    const int version = FORMAT_VERSION;
    const int index = (int)provenance->shard_index, count = (int)provenance->shard_count;
    const char *kind = count ? "shard" : "sweep";
    if (!h5_put_integers(file, "format_version", &version, 0) ||
        !h5_put_text(file, "kind", provenance->is_analysis ? "analysis" : kind) ||
        !h5_put_text(file, "capsync_version",
                     provenance->version ? provenance->version : CAPSYNC_VERSION) ||
        !h5_put_text(file, "scenario", provenance->scenario))
        return false;
    if (count && (!h5_put_integers(file, "shard_index", &index, 0) ||
                  !h5_put_integers(file, "shard_count", &count, 0)))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < provenance->model_count; i++) {
        char name[NAME_SIZE + 16];
        snprintf(name, sizeof name, "%s_revision", provenance->models[i].name);
        ok = h5_put_integers(file, name, &provenance->models[i].revision, 0);
    }
    for (size_t i = 0; ok && i < provenance->input_count; i++)
        ok = create_input(file, provenance->inputs[i].name, provenance->inputs[i].text);
    return ok;
}

static hid_t create_file(const char *path)
{
    const hid_t access = h5_file_access(), creation = H5Pcreate(H5P_FILE_CREATE);
    /* The 1.8 format is compact and every reader knows it; later ones flag a file as open. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    H5Pset_sieve_buf_size(access, 0);
    H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_obj_track_times(creation, false);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    h5_close(creation);
    h5_close(access);
    return file;
}

bool create_skeleton(const char *path, const Layout *layout, const Provenance *provenance,
                     int64_t *offsets)
{
    const hid_t file = create_file(path);
    if (file < 0)
        return false;
    errno = 0;
    hid_t scales[MAX_DIMS];
    size_t made = 0;
    bool ok = true;
    for (; ok && made < layout->dim_count; made++)
        ok = create_scale(file, &layout->dims[made], &scales[made]);
    for (size_t i = 0; ok && i < layout->field_count; i++)
        ok = create_field(file, layout, &layout->fields[i], scales, &offsets[i]);
    if (ok)
        ok = write_provenance(file, provenance);
    for (size_t i = 0; i < made; i++)
        ok &= h5_close(scales[i]);
    return H5Fclose(file) >= 0 && ok;
}
