#include "text/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"

static bool convert(Bytes *bytes, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t unread = bytes->length, capacity = 3 * bytes->length;
    char *converted = malloc(capacity + 1), *from = bytes->data, *to = converted;
    const bool ok = converted && iconv(converter, &from, &unread, &to, &capacity) != (size_t)-1;
    iconv_close(converter);
    free(ok ? bytes->data : converted);
    if (ok)
        *bytes = (Bytes){.data = converted, .length = (size_t)(to - converted)};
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
    if (is_ascii(bytes) || convert(bytes, "UTF-8"))
        return true;
    return convert(bytes, "WINDOWS-1252");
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

/* Files that are joined end to end each bring their mark. */
static void drop_marks(char *text)
{
    char *to = strstr(text, UTF8_MARK);
    if (!to)
        return;
    for (const char *from = to; *from;) {
        if (*from == *UTF8_MARK && strncmp(from, UTF8_MARK, strlen(UTF8_MARK)) == 0)
            from += strlen(UTF8_MARK);
        else
            *to++ = *from++;
    }
    *to = '\0';
}

static void end_lines_at_zeros(Bytes *bytes)
{
    enum { MIN_TEXT = 32 }; /* a zero sooner than this shows a binary file */
    char *end = bytes->data + bytes->length, *at = memchr(bytes->data, 0, bytes->length);
    if (at && at - bytes->data < MIN_TEXT)
        return;
    for (; at; at = memchr(at, 0, (size_t)(end - at))) {
        const char *first = at;
        for (; at < end && !*at; at++)
            *at = at == first && at[-1] != '\n' ? '?' : '\n';
    }
}

bool bytes_to_text(Bytes *bytes, TextKind kind, Error *error)
{
    if (starts_with(bytes, "\x1f\x8b") || starts_with(bytes, "\x28\xb5\x2f\xfd"))
        return REFUSE(error, "this is compressed; unpack it first");
    if (starts_with(bytes, "PK\x03\x04"))
        return REFUSE(error, "this is a spreadsheet or an archive; save it as plain text (CSV)");
    if (starts_with(bytes, UTF8_MARK) && !convert(bytes, "UTF-8"))
        return REFUSE(error, "this is marked as UTF-8, but has bytes that are not; save it again "
                             "in one encoding");
    if (!starts_with(bytes, UTF8_MARK) && !decode(bytes))
        return REFUSE(error, "this is not text in UTF-8, UTF-16 or Windows-1252");

    if (kind == LOG_TEXT)
        end_lines_at_zeros(bytes);
    /* A killed writer leaves zeros at the end, and DOS its end-of-file mark. */
    while (bytes->length > 0 && strchr("\x1a", bytes->data[bytes->length - 1]))
        bytes->length--;
    bytes->data[bytes->length] = '\0';
    if (strlen(bytes->data) != bytes->length)
        return REFUSE(error, "this is a binary file, not text");
    drop_marks(bytes->data);
    unify_line_ends(bytes->data);
    return true;
}

void write_utf8(FILE *stream, const char *text)
{
    iconv_t checker = iconv_open("UTF-8", "UTF-8");
    if ((intptr_t)checker == -1) {
        fputs(text, stream);
        return;
    }
    char *from = (char *)text;
    for (size_t unread = strlen(text); unread > 0;) {
        char chunk[BUFSIZ], *to = chunk;
        size_t capacity = sizeof chunk;
        const size_t outcome = iconv(checker, &from, &unread, &to, &capacity);
        const bool is_stray = outcome == (size_t)-1 && errno != E2BIG;
        fprintf(stream, "%.*s%s", (int)(to - chunk), chunk, is_stray ? "\\ufffd" : "");
        from += is_stray;
        unread -= is_stray;
    }
    iconv_close(checker);
}

char *escape_stray_bytes(const char *text)
{
    char *escaped = NULL;
    size_t length;
    FILE *stream = open_memstream(&escaped, &length);
    if (!stream)
        return NULL;
    write_utf8(stream, text);
    if (fclose(stream) == 0)
        return escaped;
    free(escaped);
    return NULL;
}
