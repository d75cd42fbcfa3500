#include "store/writer.h"

#include "store/create.h"
#include "store/h5.h"
#include "store/result.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16, LONGEST_GAP_BYTES = 1 << 12, FLUSH_BYTES = 1 << 25 };

static bool write_at(const Writer *writer, const void *bytes, size_t size, int64_t offset)
{
    while (size > 0) {
        const ssize_t written = pwrite(writer->descriptor, bytes, size, offset);
        if (written < 0 && errno != EINTR)
            return false;
        if (written < 0)
            continue;
        bytes = (const char *)bytes + written;
        size -= (size_t)written;
        offset += written;
    }
    return true;
}

bool writer_reopen(Writer *writer, const OutputFile *output, const Layout *layout, Error *error)
{
    *writer = (Writer){.layout = layout, .output = output, .descriptor = -1, .published = true};
    const char *path = output->path.text;
    Result *result = result_open(path, error);
    if (!result)
        return false;
    const Layout *ours = writer->layout, *theirs = &result->layout;
    bool ok = layout_rows(ours) == layout_rows(theirs);
    for (size_t i = 0; ok && i < ours->field_count; i++) {
        const Field *field = &ours->fields[i];
        const size_t found = layout_find_field(theirs, field->metadata.name);
        ok = found < theirs->field_count && theirs->fields[found].count == field->count &&
             theirs->fields[found].metadata.type == field->metadata.type &&
             result_locate(result, &theirs->fields[found], &writer->offsets[i]);
    }
    result_close(result);
    if (!ok)
        return REFUSE(error,
                      "'%s' is no longer laid out as capsync writes it; run into a new file, with "
                      "--reuse to keep its points",
                      path);
    writer->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return writer->descriptor >= 0 || output_failed(writer->output, FAULT_INPUT, error);
}

/* Writing every byte now also claims the disk space, so a run cannot find the disk full later. */
static bool blank_field(const Writer *writer, size_t index, CancelCallback cancel, Error *error)
{
    const Field *field = &writer->layout->fields[index];
    const size_t size = layout_rows(writer->layout) * field->count * field_cell_bytes(field);
    double blanks[CHUNK_BYTES / sizeof(double)];
    for (size_t i = 0; i < min_size(COUNT_OF(blanks), size / sizeof(double) + 1); i++)
        blanks[i] = field->metadata.type == CELL_INTEGER ? 0 : NAN;
    for (size_t done = 0; done < size; done += CHUNK_BYTES) {
        if (!write_at(writer, blanks, min_size(CHUNK_BYTES, size - done),
                      writer->offsets[index] + (int64_t)done))
            return output_failed(writer->output, FAULT_INPUT, error);
        if (done == 0 || done % FLUSH_BYTES != 0)
            continue;
        /* Flushing as we go leaves no long wait that a signal could not cut short. */
        if (fdatasync(writer->descriptor) != 0)
            return output_failed(writer->output, FAULT_INPUT, error);
        if (is_cancelled(cancel)) {
            error_set(error, FAULT_STOPPED, "stopped while making '%s'", writer->output->path.text);
            return false;
        }
    }
    return true;
}

bool writer_create(Writer *writer, const OutputFile *output, const Layout *layout,
                   const Provenance *provenance, CancelCallback cancel, Error *error)
{
    *writer = (Writer){.layout = layout, .output = output, .descriptor = -1};
    if (!output_check_room(output, layout_bytes(layout), error))
        return false;
    if (!create_skeleton(output->draft.text, layout, provenance, writer->offsets) ||
        (writer->descriptor = open(output->draft.text, O_RDWR | O_CLOEXEC)) < 0)
        return output_failed(writer->output, FAULT_INPUT, error);
    for (size_t i = 0; i < layout->field_count; i++)
        if (!blank_field(writer, i, cancel, error))
            return false;
    return true;
}

/* Where the rows that go into one write with the first end. Shards interleave, and nobody can see a
   draft, so a write to one may also span short gaps. */
static size_t end_of_write(const Writer *writer, const Row *rows, size_t count, size_t size)
{
    const size_t longest_gap = writer->published ? 0 : LONGEST_GAP_BYTES / size;
    size_t end = 1;
    while (end < count && rows[end].row - rows[end - 1].row <= longest_gap + 1 &&
           (rows[end].row - rows[0].row + 1) * size <= CHUNK_BYTES)
        end++;
    return end;
}

/* Gathers one field's values from nearby rows, so that tiny points cost few system calls. */
static bool write_gathered(const Writer *writer, const Field *field, const Row *rows, size_t count,
                           int64_t offset)
{
    const size_t size = field->count * field_cell_bytes(field);
    const size_t span = (rows[count - 1].row - rows[0].row + 1) * size;
    char gathered[CHUNK_BYTES];
    if (span > count * size && pread(writer->descriptor, gathered, span, offset) != (ssize_t)span)
        return false;
    const bool is_integer = field->metadata.type == CELL_INTEGER; /* and so a scalar */
    for (const Row *row = rows; row < rows + count; row++) {
        const double *values = row->record + field->offset;
        const int32_t whole = is_integer ? (int32_t)*values : 0;
        memcpy(gathered + (row->row - rows->row) * size, is_integer ? (const void *)&whole : values,
               size);
    }
    return write_at(writer, gathered, span, offset);
}

static bool write_field(const Writer *writer, size_t index, const Row *rows, size_t count)
{
    const Field *field = &writer->layout->fields[index];
    const size_t size = field->count * field_cell_bytes(field);
    for (size_t taken; size > 0 && count > 0; rows += taken, count -= taken) {
        const int64_t offset = writer->offsets[index] + (int64_t)(rows->row * size);
        taken = end_of_write(writer, rows, count, size);
        const bool ok = size > CHUNK_BYTES
                            ? write_at(writer, rows->record + field->offset, size, offset)
                            : write_gathered(writer, field, rows, taken, offset);
        if (!ok)
            return false;
    }
    return true;
}

static int compare_rows(const void *a, const void *b)
{
    const size_t x = ((const Row *)a)->row, y = ((const Row *)b)->row;
    return (x > y) - (x < y);
}

/* A status must never reach the disk before its values. Nobody can see a draft, so that is flushed
   only once. */
static bool write_rows(Writer *writer, const Row *rows, size_t count)
{
    for (size_t i = 1; i < writer->layout->field_count; i++)
        if (!write_field(writer, i, rows, count))
            return false;
    if (writer->published && fdatasync(writer->descriptor) != 0)
        return false;
    if (!write_field(writer, 0, rows, count))
        return false;
    if (writer->published)
        return fdatasync(writer->descriptor) == 0;
    if (writer->held)
        return true;
    writer->published = output_publish(writer->output, writer->descriptor);
    return writer->published;
}

bool writer_commit(Writer *writer, Row *rows, size_t count, Error *error)
{
    qsort(rows, count, sizeof *rows, compare_rows);
    return write_rows(writer, rows, count) || output_failed(writer->output, FAULT_RUNTIME, error);
}

bool writer_close(Writer *writer, bool ok, Error *error)
{
    if (writer->output && writer->descriptor >= 0 && close(writer->descriptor) != 0 && ok)
        return output_failed(writer->output, FAULT_RUNTIME, error);
    return ok;
}

void store_skip_exit_cleanup(void)
{
    H5dont_atexit();
}
