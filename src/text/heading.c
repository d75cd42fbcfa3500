#include "text/heading.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

bool heading_mentions(const char *heading, const char *const *words)
{
    for (; *words; words++)
        if (strcasestr(heading, *words))
            return true;
    return false;
}

HeadingUnit heading_unit(const char *heading, Measure measure, Unit *unit)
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
    Error ignored;
    if (unit_parse(symbol, measure, unit, &ignored))
        return UNIT_FOUND;
    *unit = SI_UNIT;
    if (measure.dimension == WATTS && strcasecmp(symbol, "mw") == 0)
        return UNIT_AMBIGUOUS;
    if (measure.dimension == SECONDS && strcasecmp(symbol, "ms") == 0) {
        unit->exponent = -3; /* nobody logs megaseconds */
        return UNIT_FOUND;
    }
    return bracket ? UNIT_FOREIGN : UNIT_ABSENT;
}
