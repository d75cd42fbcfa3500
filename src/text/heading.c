#include "text/heading.h"

#include <ctype.h>
#include <string.h>

bool heading_mentions(const char *heading, const char *const *words)
{
    for (; *words; words++)
        if (strcasestr(heading, *words))
            return true;
    return false;
}

/* Between two words, as in "power_limit" and "powerLimit". */
static bool is_word_boundary(const char *at)
{
    const unsigned char before = (unsigned char)at[-1], after = (unsigned char)at[0];
    return !isalpha(before) || !isalpha(after) || (islower(before) && isupper(after));
}

bool heading_has_word(const char *heading, const char *const *words)
{
    for (; *words; words++)
        for (const char *at = strcasestr(heading, *words); at; at = strcasestr(at + 1, *words))
            if ((at == heading || is_word_boundary(at)) && is_word_boundary(at + strlen(*words)))
                return true;
    return false;
}

Phrase heading_without_unit(const char *heading)
{
    int length = (int)strcspn(heading, "[(");
    while (length > 0 && heading[length - 1] == ' ')
        length--;
    return phrase_format("%.*s", length, heading);
}

HeadingUnit heading_unit(const char *heading, UnitSet units, Unit *unit)
{
    const char *word = heading, *bracket = NULL;
    for (const char *at = heading; *at; at++) {
        if (*at == '(' || *at == '[')
            bracket = at + 1 + strspn(at + 1, " ");
        else if (strchr(" _./-\n", *at) && at[1])
            word = at + 1;
    }
    char symbol[24];
    const char *start = bracket ? bracket : word;
    snprintf(symbol, sizeof symbol, "%.*s", (int)min_size(strcspn(start, " )]"), 20), start);
    if (unit_find(symbol, units, unit))
        return UNIT_FOUND;
    if (units.dimension == WATTS && strcasecmp(symbol, "mw") == 0)
        return UNIT_AMBIGUOUS;
    if (units.dimension == SECONDS && strcasecmp(symbol, "ms") == 0) {
        unit->exponent = -3; /* nobody logs megaseconds */
        return UNIT_FOUND;
    }
    return bracket ? UNIT_FOREIGN : UNIT_ABSENT;
}
