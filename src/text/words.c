#include "text/words.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_WORD = 63 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours (Damerau 1964). */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, MAX_WORD), columns = strnlen(b, MAX_WORD);
    size_t cost[MAX_WORD + 1][MAX_WORD + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t min = min_size(cost[i - 1][j], cost[i][j - 1]) + 1;
            min = min_size(min, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                min = min_size(min, cost[i - 2][j - 2] + 1);
            cost[i][j] = min;
        }
    return cost[rows][columns];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    const size_t distance = edit_distance(suggestion->word, candidate);
    const size_t tolerance = min_size(strlen(candidate) / 6 + 1, 3);
    if (distance <= tolerance && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

Phrase phrase_format(const char *format, ...)
{
    Phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

Phrase suggestion_phrase(const Suggestion *suggestion, const char *otherwise)
{
    if (suggestion->best)
        return phrase_format("; did you mean '%s'?", suggestion->best);
    return phrase_format("; %.300s", otherwise);
}

void phrase_append(Phrase *phrase, const char *word)
{
    const size_t length = strlen(phrase->text);
    snprintf(phrase->text + length, sizeof phrase->text - length, "%s%s", length ? ", " : "", word);
}

int word_index(const char *word, const char *const *list)
{
    for (int i = 0; list[i]; i++)
        if (strcasecmp(word, list[i]) == 0)
            return i;
    return -1;
}

/* YAML also forbids the second range of control characters, which begin with the byte 0xc2. */
void write_quoted(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '"' || *at == '\\') {
            fprintf(stream, "\\%c", *at);
        } else if (*at < ' ' || *at == 0x7f) {
            fprintf(stream, "\\u%04x", *at);
        } else if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) {
            fprintf(stream, "\\u%04x", *++at);
        } else {
            fputc(*at, stream);
        }
    }
    fputc('"', stream);
}
