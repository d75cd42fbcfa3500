/* The axes and variables of a result, and what its root attributes say. */
#pragma once

#include "base/common.h"

enum {
    FORMAT_VERSION = 1,
    MAX_DIMS = 40,
    MAX_RANK = 20,
    MAX_FIELDS = 160,
    MAX_REVISIONS = 16,
    MAX_INPUTS = 4,
    MAX_FLAG_BITS = 31, /* a flag's mask is stored as an int */
    NAME_SIZE = 64,
};

enum { STATUS_PENDING, STATUS_DONE, STATUS_FAILED };

typedef enum { CELL_REAL, CELL_INTEGER, CELL_TEXT } CellType;

typedef struct {
    char name[NAME_SIZE], unit[24], long_name[120];
    CellType type;
} Metadata;

Metadata metadata_of(const char *name, const char *unit, const char *long_name, CellType type);

/* An axis. Its coordinates are computed on demand, as they can outnumber the jobs. */
typedef struct Dim {
    Metadata metadata;
    size_t length;
    double (*value)(const struct Dim *, size_t index);
    const void *source, *context; /* for `value` */
    const char *const *labels;    /* for CELL_TEXT, indexed by the value */
} Dim;

static inline const char *dim_label(const Dim *dim, size_t index)
{
    return dim->labels[(size_t)dim->value(dim, index)];
}

/* A variable. Its axes are the layout's first `row_rank`, then its own. */
typedef struct {
    Metadata metadata;
    size_t own_rank, own_dims[2];
    size_t offset, count;        /* where a point's values lie in its record */
    const char *const *cautions; /* the meaning of each bit, up to a NULL; or NULL */
    bool headline;
} Field;

/* A row is one point, and its record holds that point's values of every field, as doubles. */
typedef struct {
    Dim dims[MAX_DIMS];
    Field fields[MAX_FIELDS]; /* the first is `status` */
    size_t dim_count, field_count;
    size_t row_rank;
    size_t record_length;
} Layout;

/* Appends a field once its caption and own axes are set, and places it in the record. */
void layout_add_field(Layout *layout, Field field);

/* Each finds by name, and returns the count if there is none. */
size_t layout_find_dim(const Layout *layout, const char *name);
size_t layout_find_field(const Layout *layout, const char *name);

size_t layout_rows(const Layout *layout);

/* Stores the indices of all of a field's axes, and returns how many. */
size_t field_dims(const Layout *layout, const Field *field, size_t *dims);

size_t field_cell_bytes(const Field *field);

/* Fills a record with NaN, and gives it that status. */
void blank_record(const Layout *layout, double *record, int status);

/* The size of the file, near enough. */
double layout_bytes(const Layout *layout);

/* What a result was made from. */
typedef struct {
    const char *scenario; /* YAML */
    const char *version;  /* to write in place of this capsync's; may be NULL */
    struct {
        char name[NAME_SIZE];
        int revision;
    } models[MAX_REVISIONS];
    struct {
        char name[NAME_SIZE];
        const char *text;
    } inputs[MAX_INPUTS];
    size_t model_count, input_count;
    size_t shard_index, shard_count; /* the count is 0 for a whole sweep */
    bool is_analysis;                /* of logs, and not the result of a scenario */
} Provenance;
