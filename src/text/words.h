/* Trimming, matching and quoting the words that users type. */
#pragma once

#include "base/common.h"

#include <stdio.h>

/* The length of the blank at `at`: a space, a no-break space, or a tab that does not delimit. */
static inline size_t blank_at(const char *at, char delimiter)
{
    if (at[0] == ' ' || (at[0] == '\t' && delimiter != '\t'))
        return 1;
    return at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0;
}

static inline const char *skip_blanks(const char *at, char delimiter)
{
    while (blank_at(at, delimiter) > 0)
        at += blank_at(at, delimiter);
    return at;
}

/* Looks for the candidate that a misspelt word was meant to be. Set `word`, offer each candidate,
   then read `best`, which stays NULL if none is close. */
typedef struct {
    const char *word;
    const char *best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

typedef struct {
    char text[320];
} Phrase;

/* As printf, cut to fit. */
Phrase phrase_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* "; did you mean 'best'?", or "; " and `otherwise`. */
Phrase suggestion_phrase(const Suggestion *suggestion, const char *otherwise);

/* Adds `word` to a comma-separated list. */
void phrase_append(Phrase *phrase, const char *word);

/* A list of words that ends with NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The place of `word`, in any letter case, in a list that ends with NULL; -1 if absent. */
int word_index(const char *word, const char *const *list);

/* Writes a double-quoted string that both JSON and YAML read back unchanged. */
void write_quoted(FILE *stream, const char *text);
