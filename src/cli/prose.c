#include "cli/prose.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 80 };

void print_wrapped(int indent, const char *format, ...)
{
    char paragraph[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(paragraph, sizeof paragraph, format, arguments);
    va_end(arguments);
    const size_t width = (size_t)(LINE_WIDTH - indent);
    for (const char *text = paragraph; *text;) {
        size_t length = strlen(text);
        if (length > width) {
            const char *space = memrchr(text, ' ', width + 1);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        printf("%*s%.*s\n", indent, "", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

void print_shell_word(const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=.,/:%";
    if (*word && word[strspn(word, plain)] == '\0') {
        fputs(word, stdout);
        return;
    }
    putchar('\'');
    for (; *word; word++)
        printf(*word == '\'' ? "'\\%c'" : "%c", *word);
    putchar('\'');
}
