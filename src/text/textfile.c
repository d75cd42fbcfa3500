#include "text/textfile.h"

#include "text/units.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    char *data; /* with room for a terminator */
    size_t length;
} Bytes;

static bool read_all(FILE *file, size_t limit, Bytes *bytes, Error *error)
{
    struct stat facts;
    const bool sized = fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode);
    size_t room = sized ? (size_t)facts.st_size + 1 : 4096;
    while (room <= limit + 1 && bytes->length <= limit) {
        char *data = realloc(bytes->data, room + 1);
        if (!data)
            return OUT_OF_MEMORY(error);
        bytes->data = data;
        bytes->length += fread(data + bytes->length, 1, room - bytes->length, file);
        if (ferror(file))
            return REFUSE(error, "cannot read it: %s", strerror(errno));
        if (feof(file))
            return true;
        room = min_size(2 * room, limit + 1);
    }
    return REFUSE(error, "the file is over the limit of %s", format_bytes((double)limit).text);
}

static bool convert(Bytes *bytes, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t unread = bytes->length, room = 3 * bytes->length;
    char *converted = malloc(room + 1), *from = bytes->data, *to = converted;
    const bool ok = converted && iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
    iconv_close(converter);
    free(ok ? bytes->data : converted);
    if (ok)
        *bytes = (Bytes){converted, (size_t)(to - converted)};
    return ok;
}

static bool is_ascii(const Bytes *bytes)
{
    unsigned char seen = 0;
    for (size_t i = 0; i < bytes->length; i++)
        seen |= (unsigned char)bytes->data[i];
    return seen < 0x80;
}

static bool starts_with(const Bytes *bytes, const char *mark)
{
    return bytes->length >= strlen(mark) && memcmp(bytes->data, mark, strlen(mark)) == 0;
}

static bool decode(Bytes *bytes)
{
    if (starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff"))
        return convert(bytes, "UTF-16");
    if (bytes->length >= 2 && (bytes->data[0] == '\0') != (bytes->data[1] == '\0'))
        return convert(bytes, bytes->data[0] ? "UTF-16LE" : "UTF-16BE");
    return is_ascii(bytes) || convert(bytes, "UTF-8") || convert(bytes, "WINDOWS-1252");
}

static void unify_line_ends(char *text)
{
    char *to = strchr(text, '\r');
    if (!to)
        return;
    for (const char *from = to; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n' && !(from[1] == '\r' && from[2] == '\n'))
            *to++ = '\n';
    }
    *to = '\0';
}

static void mend_crashes(Bytes *bytes)
{
    enum { TEXT_AT_LEAST = 32 };
    char *end = bytes->data + bytes->length, *at = memchr(bytes->data, 0, bytes->length);
    if (at && at - bytes->data < TEXT_AT_LEAST)
        return;
    for (; at; at = memchr(at, 0, (size_t)(end - at))) {
        const char *first = at;
        for (; at < end && !*at; at++)
            *at = at == first && at[-1] != '\n' ? '?' : '\n';
    }
}

static bool to_plain_text(Bytes *bytes, bool is_log, Error *error)
{
    if (starts_with(bytes, "\x1f\x8b") || starts_with(bytes, "\x28\xb5\x2f\xfd"))
        return REFUSE(error, "this is compressed; unpack it first");
    if (starts_with(bytes, "PK\x03\x04"))
        return REFUSE(error, "this is a spreadsheet or an archive; save it as plain text (CSV)");
    if (!decode(bytes))
        return REFUSE(error, "this is not text in UTF-8, UTF-16 or Windows-1252");

    if (is_log)
        mend_crashes(bytes);
    /* A killed writer leaves zeros at the end, and DOS its end-of-file mark. */
    while (bytes->length > 0 && strchr("\x1a", bytes->data[bytes->length - 1]))
        bytes->length--;
    bytes->data[bytes->length] = '\0';
    if (strlen(bytes->data) != bytes->length)
        return REFUSE(error, "this is a binary file, not text");
    if (starts_with(bytes, "\xef\xbb\xbf"))
        memmove(bytes->data, bytes->data + 3, bytes->length - 2);
    unify_line_ends(bytes->data);
    return true;
}

static char *read_text(const char *path, size_t limit, bool is_log, Error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_set(error, FAULT_INPUT, "cannot read '%s': %s", path, strerror(errno));
        return NULL;
    }
    Bytes bytes = {0};
    const bool ok = read_all(file, limit, &bytes, error) && to_plain_text(&bytes, is_log, error);
    fclose(file);
    if (ok)
        return bytes.data;
    free(bytes.data);
    error_prefix(error, "%s", path);
    return NULL;
}

char *textfile_read(const char *path, size_t limit, Error *error)
{
    return read_text(path, limit, false, error);
}

char *textfile_read_log(const char *path, size_t limit, Error *error)
{
    return read_text(path, limit, true, error);
}
