#include "telemetry/cells.h"

#include "text/numeral.h"
#include "text/timestamp.h"
#include "text/words.h"

#include <ctype.h>
#include <string.h>

static bool is_watts(const char *symbol)
{
    Unit unit;
    Error ignored;
    return strpbrk(symbol, "Ww") && unit_parse(symbol, (Measure){WATTS}, &unit, &ignored);
}

static bool is_date(const char *cell)
{
    char noon[40];
    double seconds;
    const size_t length = strspn(cell, "0123456789-/.");
    if (length < 6 || length > 10 || cell[length] || (!strpbrk(cell, "-/.") && cell[0] != '2'))
        return false;
    memcpy(mempcpy(noon, cell, length), " 12:00", sizeof " 12:00");
    return timestamp_parse(noon, &seconds) != STAMP_NONE;
}

CellKind cell_kind(const char *cell)
{
    static const char *const nothing[] = {"",     "-",    "--",   "N/A",  "NA", "NaN",
                                          "null", "none", "ERR!", "#N/A", NULL};
    double seconds;
    if (timestamp_parse(cell, &seconds) != STAMP_NONE)
        return HOLDS_STAMP;
    if (!numeral_starts(cell))
        return cell[0] == '[' || word_index(cell, nothing) >= 0 ? HOLDS_NOTHING : HOLDS_WORDS;
    if (is_date(cell))
        return HOLDS_DATE;
    const char *rest = cell + 1 + strspn(cell + 1, "0123456789.,' \xc2\xa0\xe2\x80\xaf");
    if ((*rest == 'e' || *rest == 'E') && numeral_starts(rest + 1))
        rest += 2 + strspn(rest + 2, "0123456789 ");
    if (strlen(rest) > 5 || strpbrk(rest, "0123456789"))
        return HOLDS_WORDS;
    return is_watts(rest) ? HOLDS_WATTS : HOLDS_NUMBER;
}

bool cells_belong_together(const char *first, const char *second, size_t column)
{
    static const char *const dates[] = {"date", "YYYYMMDD", NULL};
    static const char *const times[] = {"time", "HH:MM:SS", NULL};
    static const char *const units[] = {"W", "mW", "kW", "%", "MiB", "MHz", "AM", "PM", NULL};
    if (numeral_starts(second))
        return strchr(second, ':')
                   ? is_date(first)
                   : column == 0 && strncmp(first, "GPU", 3) == 0 && !strpbrk(first, "0123456789");
    if (first[0] == '[')
        return !strchr(first, ']');
    if (numeral_starts(first))
        return isalpha((unsigned char)second[0]) + (second[0] == '%') &&
               word_index(second, units) >= 0;
    return (word_index(first, dates) >= 0 && word_index(second, times) >= 0) ||
           (strchr("[(", second[0]) && strlen(second) <= 6 && strcmp(second, "[N/A]") != 0);
}
