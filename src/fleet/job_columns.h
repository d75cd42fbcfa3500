/* Finds a fleet file's header among its title rows, and with it the delimiter and the units. */
#pragma once

#include "fleet/job_table.h"
#include "scenario/keys.h"
#include "text/delimited.h"

/* The fields of a row: one for each JobColumn, then these. */
enum { FIELD_COUNT = JOB_COLUMNS, FIELD_NAME, FIELDS };

typedef struct {
    size_t width;        /* cells in the header */
    size_t cell[FIELDS]; /* where each field is, or NO_COLUMN */
    Unit unit[FIELDS];
} Header;

extern const char *const field_names[];

/* The key whose units and range a numeric field shares. */
const Key *field_key(size_t field);

/* Whether a cell is the heading of that field. */
bool is_heading(const char *cell, size_t field);

/* Leaves `rows` at the header. */
bool header_find(Header *header, Rows *rows, const char *text, const char *name, Warnings *warnings,
                 Error *error);
