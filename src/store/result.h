/* Reads results: from a file, even one that is being written, or from records in memory. */
#pragma once

#include "base/error.h"
#include "store/layout.h"

typedef struct {
    Layout layout;
    Provenance provenance;
    char version[NAME_SIZE]; /* of the capsync that made it */
    struct Backing *backing;
} Result;

/* Whether the file starts like an HDF5 file. */
bool result_has_signature(const char *path);

Result *result_open(const char *path, Error *error);

/* Takes a record for each row, one after another. They and the layout's axes must outlive it. */
Result *result_of_records(const Layout *layout, const double *records);

void result_close(Result *result);

/* The text of a stored input file, for the caller to free; NULL if there is none. */
char *result_input(const Result *result, const char *name);

/* The revision of a model that made the file, or 0. */
int result_revision(const Result *result, const char *model);

/* A block of a field's values: where it starts and how long it is along each of the field's
   axes. */
typedef struct {
    size_t rank;
    size_t start[MAX_RANK], length[MAX_RANK];
} Hyperslab;

Hyperslab hyperslab_of_field(const Layout *layout, const Field *field);
size_t hyperslab_size(const Hyperslab *slab);

/* Reads `count` values from number `first` on, counting through the box with its last axis
   fastest. A result in memory can only be read through its whole box. */
bool result_read(const Result *result, const Field *field, const Hyperslab *slab, size_t first,
                 size_t count, double *values, Error *error);

/* Reads a field's values for some rows. */
bool result_read_rows(const Result *result, const Field *field, size_t first, size_t count,
                      double *values, Error *error);

/* The byte at which a field's values begin, if they lie in one piece, in this machine's types. */
bool result_locate(const Result *result, const Field *field, int64_t *offset);
