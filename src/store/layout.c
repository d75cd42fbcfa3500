#include "store/layout.h"

#include <stdio.h>
#include <string.h>

Metadata metadata_of(const char *name, const char *unit, const char *long_name, CellType type)
{
    Metadata metadata = {.type = type};
    snprintf(metadata.name, sizeof metadata.name, "%s", name);
    snprintf(metadata.unit, sizeof metadata.unit, "%s", unit);
    snprintf(metadata.long_name, sizeof metadata.long_name, "%s", long_name);
    return metadata;
}

void layout_add_field(Layout *layout, Field field)
{
    field.offset = layout->record_length;
    field.count = 1;
    for (size_t i = 0; i < field.own_rank; i++)
        field.count *= layout->dims[field.own_dims[i]].length;
    layout->record_length += field.count;
    layout->fields[layout->field_count++] = field;
}

void blank_record(const Layout *layout, double *record, int status)
{
    for (size_t i = 0; i < layout->record_length; i++)
        record[i] = NAN;
    for (size_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].metadata.type == CELL_INTEGER)
            record[layout->fields[i].offset] = 0;
    record[0] = status;
}

size_t layout_find_dim(const Layout *layout, const char *name)
{
    size_t i = 0;
    while (i < layout->dim_count && strcmp(layout->dims[i].metadata.name, name) != 0)
        i++;
    return i;
}

size_t layout_find_field(const Layout *layout, const char *name)
{
    size_t i = 0;
    while (i < layout->field_count && strcmp(layout->fields[i].metadata.name, name) != 0)
        i++;
    return i;
}

size_t layout_rows(const Layout *layout)
{
    size_t rows = 1;
    for (size_t i = 0; i < layout->row_rank; i++)
        rows *= layout->dims[i].length;
    return rows;
}

size_t field_dims(const Layout *layout, const Field *field, size_t *dims)
{
    for (size_t i = 0; i < layout->row_rank; i++)
        dims[i] = i;
    memcpy(dims + layout->row_rank, field->own_dims, field->own_rank * sizeof *dims);
    return layout->row_rank + field->own_rank;
}

size_t field_cell_bytes(const Field *field)
{
    return field->metadata.type == CELL_INTEGER ? sizeof(int32_t) : sizeof(double);
}

double layout_bytes(const Layout *layout)
{
    const double metadata = 1000 * (double)(layout->dim_count + layout->field_count) + 8000;
    double bytes = metadata;
    for (size_t i = 0; i < layout->dim_count; i++)
        bytes += 8 * (double)layout->dims[i].length;
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        bytes += (double)layout_rows(layout) * (double)(field->count * field_cell_bytes(field));
    return bytes;
}
