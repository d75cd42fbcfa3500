#include "telemetry/roles.h"

#include "text/heading.h"
#include "text/timestamp.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

Phrase column_title(const Sheet *sheet, size_t column)
{
    Phrase title;
    if (sheet->columns[column].heading[0])
        snprintf(title.text, sizeof title.text, "'%s'", sheet->columns[column].heading);
    else
        snprintf(title.text, sizeof title.text, "column %zu", column + 1);
    return title;
}

static bool answers_to(const char *heading, const char *name)
{
    char bare[sizeof((Column *)0)->heading];
    size_t length = strcspn(heading, "[(");
    while (length > 0 && heading[length - 1] == ' ')
        length--;
    snprintf(bare, sizeof bare, "%.*s", (int)length, heading);
    return *heading && (strcasecmp(heading, name) == 0 || fnmatch(name, bare, FNM_CASEFOLD) == 0);
}

bool columns_named(ColumnSet *set, const Sheet *sheet, const char *list, const char *option,
                   Error *error)
{
    set->count = 0;
    while (*list && strcasecmp(list, "none") != 0) {
        char name[128], *end;
        const size_t length = strcspn(list, ","), before = set->count;
        snprintf(name, sizeof name, "%.*s", (int)min_size(length, 120), list);
        list += length + strspn(list + length, ", ");
        const unsigned long number = strtoul(name, &end, 10);
        for (size_t k = 0; k < sheet->width && set->count < MAX_CELLS; k++)
            if (*end ? answers_to(sheet->columns[k].heading, name) : number == k + 1)
                set->at[set->count++] = k;
        if (set->count > before)
            continue;
        Phrase titles = {""};
        for (size_t k = 0; k < sheet->width; k++)
            phrase_append(&titles, column_title(sheet, k).text);
        return REFUSE(error, "%s: there is no column '%.40s'; there are %s", option, name,
                      titles.text);
    }
    return true;
}

bool column_is_taken(const Roles *roles, size_t column)
{
    for (size_t i = 0; i < roles->device.count; i++)
        if (roles->device.at[i] == column)
            return true;
    return column == roles->time || column == roles->date;
}

static int time_score(const Sheet *sheet, size_t k)
{
    const Column *column = &sheet->columns[k];
    if (column->kind == HOLDS_STAMP)
        return column->is_constant && sheet->rows_seen > 64 ? 1 : 4;
    if (column->kind != HOLDS_NUMBER)
        return 0;
    if (!sheet->has_header)
        return k == 0 && sheet->width > 1 && column->is_monotonic;
    const bool is_named = heading_has_word(
        column->heading,
        WORDS("time", "timestamp", "t", "ts", "elapsed", "seconds", "sec", "minute", "minutes",
              "hour", "hours", "s", "ms", "datetime", "unix", "unixtime", "zeit"));
    return is_named ? 2 + column->is_monotonic
                    : column->is_monotonic && column->first_number > 1e9 &&
                          (k == 0 || heading_has_word(column->heading, WORDS("epoch")));
}

static bool find_time_unit(Roles *roles, const Sheet *sheet, const char *given, Error *error)
{
    const Column *column = &sheet->columns[roles->time];
    if (given)
        return unit_parse(given, (Measure){SECONDS}, &roles->time_unit, error) ||
               WITHIN(error, "--time-unit");
    if (heading_unit(column->heading, (Measure){SECONDS}, &roles->time_unit) != UNIT_FOUND)
        roles->time_unit.exponent = epoch_exponent(column->first_number);
    return true;
}

static bool find_time(Roles *roles, const Sheet *sheet, const Overrides *overrides, Error *error)
{
    roles->time = roles->date = NO_COLUMN;
    ColumnSet named;
    if (overrides->time && !columns_named(&named, sheet, overrides->time, "--time", error))
        return false;
    if (overrides->time && named.count > 1)
        return REFUSE(error, "--time takes one column");
    if (overrides->time && named.count == 1)
        roles->time = named.at[0];
    int best = 0;
    for (size_t k = 0; !overrides->time && k < sheet->width; k++)
        if (time_score(sheet, k) > best)
            best = time_score(sheet, roles->time = k);
    for (size_t k = 0; !overrides->time && overrides->interval == 0 && !best && k < sheet->width;
         k++)
        if (heading_has_word(sheet->columns[k].heading, WORDS("time", "timestamp")) &&
            sheet->columns[k].kind == HOLDS_WORDS)
            return REFUSE(error,
                          "%s holds no times that can be read; write them like 2025-12-05 "
                          "02:37:06.256, or give --interval",
                          column_title(sheet, k).text);
    if (roles->time == NO_COLUMN)
        return true;
    if (roles->time > 0 && sheet->columns[roles->time].kind == HOLDS_STAMP &&
        sheet->columns[roles->time - 1].kind == HOLDS_DATE)
        roles->date = roles->time - 1;
    return find_time_unit(roles, sheet, overrides->time_unit, error);
}

/* Whether the heading is only one of the words, perhaps with "id" or the like, as in "gpu_index".
 */
static bool is_just(const char *heading, const char *const *words)
{
    static const char *const suffixes[] = {"",     "id",     "idx", "index", "name",
                                           "uuid", "number", "no",  "num",   NULL};
    char letters[96];
    size_t count = 0;
    for (; *heading && *heading != '[' && count + 1 < sizeof letters; heading++)
        if (isalnum((unsigned char)*heading))
            letters[count++] = *heading;
    letters[count] = '\0';
    for (; *words; words++)
        if (strncasecmp(letters, *words, strlen(*words)) == 0 &&
            word_index(letters + strlen(*words), suffixes) >= 0)
            return true;
    return false;
}

static int device_score(const Sheet *sheet, size_t k)
{
    const Column *column = &sheet->columns[k];
    if (column->has_fractions && column->kind != HOLDS_WORDS)
        return 0;
    if (!sheet->has_header)
        return column->turn == 0                                          ? 0
               : column->kind == HOLDS_WORDS                              ? (int)column->turn
               : column->kind == HOLDS_NUMBER && column->first_number < 8 ? (int)column->turn + 1
                                                                          : 0;
    /* A "gpu" that goes up and down, and stays a while each time, is its utilisation. */
    if (column->kind == HOLDS_NUMBER && column->lingers && !column->is_constant &&
        !column->is_monotonic)
        return 0;
    const bool may_have_many = sheet->rows_seen > SAMPLE_ROWS / 2;
    if (is_just(column->heading,
                WORDS("gpu", "device", "dev", "entity", "card", "psu", "meter", "sensor")))
        return column->recurs || may_have_many ? 5 - (column->kind == HOLDS_WORDS && !column->turn)
                                               : 0;
    if (!column->recurs)
        return 0; /* an index of the rows */
    if (is_just(column->heading, WORDS("index", "idx", "id", "rank", "localrank", "minor")))
        return 5;
    if (is_just(column->heading,
                WORDS("uuid", "pcibus", "bus", "gpubus", "serial", "job", "channel")))
        return 3;
    return column->kind == HOLDS_WORDS && column->turn
               ? 2
               : is_just(column->heading, WORDS("name")) && !column->is_constant;
}

static bool find_device(Roles *roles, const Sheet *sheet, const Overrides *overrides, Error *error)
{
    if (overrides->device)
        return columns_named(&roles->device, sheet, overrides->device, "--device", error);
    size_t host = NO_COLUMN, device = NO_COLUMN;
    int best = 0;
    for (size_t k = 0; k < sheet->width; k++) {
        if (column_is_taken(roles, k))
            continue;
        if (host == NO_COLUMN &&
            !(sheet->columns[k].has_fractions && sheet->columns[k].kind != HOLDS_WORDS) &&
            is_just(sheet->columns[k].heading,
                    WORDS("host", "node", "server", "machine", "instance", "rack")))
            host = k;
        else if (device_score(sheet, k) > best)
            best = device_score(sheet, device = k);
    }
    if (host != NO_COLUMN)
        roles->device.at[roles->device.count++] = host;
    if (device != NO_COLUMN)
        roles->device.at[roles->device.count++] = device;
    return true;
}

bool roles_find(Roles *roles, const Sheet *sheet, const Overrides *overrides, Error *error)
{
    *roles = (Roles){.time_unit = SI_UNIT};
    return find_time(roles, sheet, overrides, error) &&
           find_device(roles, sheet, overrides, error) &&
           find_power(roles, sheet, overrides, error);
}
