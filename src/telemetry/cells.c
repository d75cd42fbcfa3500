#include "telemetry/cells.h"

#include "text/numeral.h"
#include "text/timestamp.h"
#include "text/words.h"

#include <string.h>

static bool is_stamp(const char *text)
{
    return timestamp_parse(text, &(double){0}) != STAMP_NONE;
}

static bool is_date(const char *cell)
{
    const size_t length = strspn(cell, "0123456789-/.");
    if (length < 6 || length > 10 || cell[length] || (!strpbrk(cell, "-/.") && cell[0] != '2'))
        return false;
    return is_stamp(phrase_format("%s 12:00", cell).text);
}

CellKind cell_kind(const char *cell)
{
    enum { MAX_UNIT_LENGTH = 5 };
    static const char *const nothing[] = {"",     "-",    "--",   "N/A",  "NA", "NaN",
                                          "null", "none", "ERR!", "#N/A", NULL};
    if (is_stamp(cell))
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
    if (is_digit(second[0]) && strchr(second, ':'))
        return is_date(first);
    if (strchr(first, ':') && is_stamp(first) &&
        is_stamp(phrase_format("%s %s", first, second).text))
        return !numeral_starts(second) || strlen(second) >= strlen("+0100"); /* AM, or a zone */
    if (numeral_starts(first) && strchr(first, '\0')[-1] == '/')
        return true; /* "0.5/ 48.0 GB" */
    if (numeral_starts(second))
        return column <= 1 && strncmp(first, "GPU", 3) == 0 && !strpbrk(first, "0123456789") &&
               !strpbrk(second, ".,");
    if (first[0] == '[')
        return !strchr(first, ']');
    if (numeral_starts(first))
        return word_index(second, WORDS("W", "mW", "kW", "%", "MiB", "MB", "GB", "MHz", "mV", "C",
                                        "°C", "Mb/s")) >= 0;
    if (strchr("[(", second[0]))
        return strlen(second) <= strlen("[unit]") && strcmp(second, "[N/A]") != 0;
    return word_index(first, WORDS("date", "YYYYMMDD")) >= 0 &&
           word_index(second, WORDS("time", "HH:MM:SS")) >= 0;
}
