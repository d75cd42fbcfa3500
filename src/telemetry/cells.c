#include "telemetry/cells.h"

#include "text/numeral.h"
#include "text/timestamp.h"
#include "text/words.h"

#include <string.h>

static bool is_date(const char *cell)
{
    const size_t length = strspn(cell, "0123456789-/.");
    if (length < 6 || length > 10 || cell[length] || (!strpbrk(cell, "-/.") && cell[0] != '2'))
        return false;
    return timestamp_parse(phrase_format("%s 12:00", cell).text, &(double){0}) != STAMP_NONE;
}

CellKind cell_kind(const char *cell)
{
    enum { MAX_UNIT_LENGTH = 5 };
    static const char *const nothing[] = {"",     "-",    "--",   "N/A",  "NA", "NaN",
                                          "null", "none", "ERR!", "#N/A", NULL};
    if (timestamp_parse(cell, &(double){0}) != STAMP_NONE)
        return HOLDS_STAMP;
    if (!numeral_starts(cell))
        return cell[0] == '[' || word_index(cell, nothing) >= 0 ? HOLDS_NOTHING : HOLDS_WORDS;
    if (is_date(cell))
        return HOLDS_DATE;
    const char *rest = cell + 1 + strspn(cell + 1, "0123456789.,' \xc2\xa0\xe2\x80\xaf");
    if ((*rest == 'e' || *rest == 'E') && numeral_starts(rest + 1))
        rest += 2 + strspn(rest + 2, "0123456789 ");
    if (strlen(rest) > MAX_UNIT_LENGTH || strpbrk(rest, "0123456789"))
        return HOLDS_WORDS;
    return *rest && unit_find(rest, (UnitSet){WATTS}, &(Unit){0}) ? HOLDS_WATTS : HOLDS_NUMBER;
}

bool cells_belong_together(const char *first, const char *second, size_t column)
{
    if (numeral_starts(second) && strchr(second, ':'))
        return is_date(first);
    if (numeral_starts(second))
        return column == 0 && strncmp(first, "GPU", 3) == 0 && !strpbrk(first, "0123456789");
    if (first[0] == '[')
        return !strchr(first, ']');
    if (numeral_starts(first))
        return word_index(second, WORDS("W", "mW", "kW", "%", "MiB", "MHz", "AM", "PM")) >= 0;
    if (strchr("[(", second[0]))
        return strlen(second) <= strlen("[unit]") && strcmp(second, "[N/A]") != 0;
    return word_index(first, WORDS("date", "YYYYMMDD")) >= 0 &&
           word_index(second, WORDS("time", "HH:MM:SS")) >= 0;
}
