#include "telemetry/column_set.h"

#include "text/heading.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

Phrase column_title(const LogLayout *layout, size_t column)
{
    const char *heading = layout->columns[column].heading;
    return *heading ? phrase_format("'%s'", heading) : phrase_format("column %zu", column + 1);
}

Phrase column_titles(const LogLayout *layout, const ColumnSet *set)
{
    Phrase titles = {""};
    for (size_t i = 0; i < (set ? set->count : layout->width); i++)
        phrase_append(&titles, column_title(layout, set ? set->at[i] : i).text);
    return titles;
}

static bool has_name(const LogColumn *column, const char *name)
{
    return *column->written &&
           (strcasecmp(column->heading, name) == 0 || strcasecmp(column->written, name) == 0 ||
            fnmatch(name, heading_without_unit(column->heading).text, FNM_CASEFOLD) == 0 ||
            fnmatch(name, heading_without_unit(column->written).text, FNM_CASEFOLD) == 0);
}

bool columns_named(ColumnSet *set, const LogLayout *layout, const char *list, const char *option,
                   Error *error)
{
    set->count = 0;
    while (*list && strcasecmp(list, "none") != 0) {
        const size_t length = strcspn(list, ","), before = set->count;
        const Phrase name = phrase_format("%.*s", (int)length, list);
        list += length + strspn(list + length, ", ");
        char *end;
        const unsigned long number = strtoul(name.text, &end, 10);
        for (size_t k = 0; k < layout->width && set->count < MAX_CELLS; k++)
            if (*end ? has_name(&layout->columns[k], name.text) : number == k + 1)
                set->at[set->count++] = k;
        if (set->count == before)
            return REFUSE(error, "%s: there is no column '%.40s'; there are %s", option, name.text,
                          column_titles(layout, NULL).text);
    }
    return true;
}
