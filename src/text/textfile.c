#include "text/textfile.h"

#include "text/units.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool read_all(FILE *file, size_t limit, Bytes *bytes, Error *error)
{
    struct stat status;
    const bool sized = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    size_t capacity = sized ? (size_t)status.st_size + 1 : 4096;
    while (capacity <= limit + 1 && bytes->length <= limit) {
        char *data = realloc(bytes->data, capacity + 1);
        if (!data)
            return OUT_OF_MEMORY(error);
        bytes->data = data;
        bytes->length += fread(data + bytes->length, 1, capacity - bytes->length, file);
        if (ferror(file))
            return REFUSE(error, "cannot read it: %s", strerror(errno));
        if (feof(file))
            return true;
        capacity = min_size(2 * capacity, limit + 1);
    }
    return REFUSE(error, "the file is over the limit of %s", format_bytes((double)limit).text);
}

char *textfile_read(const char *path, size_t limit, TextKind kind, Error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_set(error, FAULT_INPUT, "cannot read '%s': %s", path, strerror(errno));
        return NULL;
    }
    Bytes bytes = {0};
    const bool ok = read_all(file, limit, &bytes, error) && bytes_to_text(&bytes, kind, error);
    fclose(file);
    if (ok)
        return bytes.data;
    free(bytes.data);
    error_prefix(error, "%s", path);
    return NULL;
}
