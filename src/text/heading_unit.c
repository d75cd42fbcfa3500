#include "text/heading_unit.h"

#include <ctype.h>

/* Units that people put on such columns, and that must never pass for a name or a remark. */
static bool is_foreign_unit(const char *word)
{
    return word_index(word, WORDS("VA", "kVA", "MVA", "kvar", "Mvar", "Wh", "kWh", "MWh", "kJ",
                                  "MJ", "hp", "BTU", "pu", "dBm", "week", "weeks", "month",
                                  "months", "year", "years", "ticks")) >= 0;
}

/* What brackets hold besides units: how a value was taken, and of what. */
static bool is_remark(const char *word, UnitSet units)
{
    const Phrase stem = phrase_format("%.*s", (int)strcspn(word, "0123456789"), word);
    if (!stem.text[0])
        return strlen(word) <= 2 && strspn(word, "0123456789") == strlen(word);
    if (units.dimension == UNITLESS && word_index(word, WORDS("cycle", "cycles", "fraction")) >= 0)
        return true;
    return word_index(stem.text, WORDS("in", "avg", "average", "mean", "instant", "total", "net",
                                       "active", "measured", "ac", "dc", "gpu", "cpu", "device",
                                       "card", "board", "socket", "package", "node", "rack", "site",
                                       "utc", "gmt", "local", "iso", "unix", "epoch", "elapsed")) >=
           0;
}

static HeadingUnit find_symbol(const char *symbol, UnitSet units, Unit *unit)
{
    if (unit_find(symbol, units, unit))
        return UNIT_FOUND;
    if (units.dimension == SECONDS && strcasecmp(symbol, "ms") == 0) {
        unit->exponent = -3; /* nobody logs megaseconds */
        return UNIT_FOUND;
    }
    if (units.dimension == WATTS && strcasecmp(symbol, "mw") == 0)
        return UNIT_AMBIGUOUS;
    return is_foreign_unit(symbol) ? UNIT_FOREIGN : UNIT_ABSENT;
}

/* What the words of a heading have said so far. */
typedef struct {
    UnitSet units;
    HeadingUnit found;
    Unit unit;
    bool has_unknown; /* a word in brackets that is neither a unit nor a remark */
    bool has_factor;  /* a number beside a unit, as in "1000 W" */
} UnitSearch;

static void note_unit(UnitSearch *search, HeadingUnit found, Unit unit)
{
    const Unit had = search->unit;
    const bool differs =
        had.scale != unit.scale || had.exponent != unit.exponent || had.factor != unit.factor;
    if (found == UNIT_FOUND && search->found == UNIT_FOUND && differs)
        found = UNIT_AMBIGUOUS;
    if (found > search->found) {
        search->found = found;
        search->unit = unit;
    }
}

/* Cuts off the next word, and joins a prefix to the watt that a space parts it from. */
static char *next_word(char **text, const char *joints)
{
    *text += strspn(*text, joints);
    char *word = *text;
    if (!*word)
        return NULL;
    if (strchr("kKmMG", word[0]) && word[1] == ' ' && toupper(word[2]) == 'W' &&
        !isalnum((unsigned char)word[3]))
        memmove(word + 1, word + 2, strlen(word + 1));
    *text += strcspn(word, joints);
    if (**text)
        *(*text)++ = '\0';
    return word;
}

static void read_brackets(UnitSearch *search, char *text)
{
    const bool holds_labels = strchr(text, '='); /* as a metric of Prometheus does */
    const bool starts_with_number = isdigit((unsigned char)text[0]);
    for (const char *word; (word = next_word(&text, " ,;_-="));) {
        Unit unit;
        const HeadingUnit found = find_symbol(word, search->units, &unit);
        const bool is_unknown =
            found == UNIT_ABSENT && !holds_labels && !is_remark(word, search->units);
        const char *after_times = word + strspn(word, "x*×");
        note_unit(search, found, unit);
        search->has_unknown |= is_unknown;
        search->has_factor |= is_unknown && (isdigit((unsigned char)*after_times) || !*after_times);
        search->has_factor |= (starts_with_number && found == UNIT_FOUND) ||
                              heading_mentions(word, WORDS("thousand", "million"));
    }
}

/* Any word may be a unit with a prefix, as in "kW_total" and "powerKW". Others, such as "s" and
   "min", count only at the end, and only if no brackets have given a unit. */
static void read_name(UnitSearch *search, char *text)
{
    const bool is_given = search->found != UNIT_ABSENT;
    for (const char *word; (word = next_word(&text, " _./,-"));) {
        const bool is_last = !is_given && !text[strspn(text, " _./,-")];
        const size_t length = strlen(word);
        Unit unit;
        HeadingUnit found = find_symbol(word, search->units, &unit);
        if (found == UNIT_ABSENT && length > 2 && is_word_boundary(word + length - 2))
            found = find_symbol(word + length - 2, search->units, &unit);
        const bool is_distinct = found == UNIT_FOUND ? unit.exponent != 0 : !is_given;
        if (is_last || is_distinct)
            note_unit(search, found, unit);
    }
}

HeadingUnit heading_unit(const char *heading, UnitSet units, Unit *unit)
{
    UnitSearch search = {.units = units, .unit = SI_UNIT};
    Phrase plain = plain_form(heading);
    Phrase name = {""};
    for (char *rest = plain.text, *to = name.text; rest;) {
        to = stpcpy(to, strsep(&rest, "({"));
        if (rest) {
            *to++ = ' ';
            read_brackets(&search, strsep(&rest, ")}"));
        }
    }
    read_name(&search, name.text);
    if (search.has_factor || (search.found == UNIT_ABSENT && search.has_unknown))
        search.found = UNIT_FOREIGN;
    *unit = search.found == UNIT_FOUND ? search.unit : SI_UNIT;
    return search.found;
}

bool heading_read_unit(const char *heading, UnitSet units, Unit *unit, Error *error)
{
    if (heading_unit(heading, units, unit) <= UNIT_FOUND)
        return true;
    return REFUSE(error, "'%.60s' has a wrong unit, or an unclear one; use %s", heading,
                  unit_set_text(units).text);
}

bool is_row_of_units(const RowReader *rows)
{
    bool has_unit = false, has_name = false;
    for (size_t i = 0; i < rows->count; i++) {
        const Phrase cell = plain_form(rows->cells[i]);
        const bool is_bracketed = cell.text[0] == '(';
        if (isdigit((unsigned char)cell.text[cell.text[0] == '-']) ||
            heading_mentions(cell.text, WORDS("time", "date", "power", "period")))
            return false;
        Unit unit;
        const bool is_short = is_bracketed || !strpbrk(cell.text, "(_");
        const bool is_unit =
            is_short &&
            (heading_unit(cell.text, (UnitSet){.dimension = WATTS}, &unit) != UNIT_ABSENT ||
             heading_unit(cell.text, (UnitSet){.dimension = SECONDS, .scales = IN_PERCENT},
                          &unit) != UNIT_ABSENT);
        has_unit |= is_unit;
        has_name |=
            !is_unit && !is_bracketed && word_index(cell.text, WORDS("", "-", "–", "n/a")) < 0;
    }
    return has_unit || !has_name;
}

Phrase heading_with_unit(const char *heading, const char *cell)
{
    if (word_index(cell, WORDS("", "-", "–", "n/a")) >= 0)
        return phrase_format("%s", heading);
    return phrase_format(plain_form(cell).text[0] == '(' ? "%s%s" : "%s [%s]", heading, cell);
}

Phrase *read_headings(RowReader *rows)
{
    const size_t count = rows->count;
    Phrase *headings = calloc(count + 1, sizeof *headings);
    if (!headings)
        return NULL;
    for (size_t i = 0; i < count; i++)
        headings[i] = phrase_format("%s", rows->cells[i]);
    const TextPosition below = rows->position;
    if (rows_next(rows, &(Error){0}) == ROW_READ && rows->count <= count && is_row_of_units(rows)) {
        for (size_t i = 0; i < count; i++)
            headings[i] = heading_with_unit(headings[i].text, rows_cell(rows, i));
    } else {
        rows->position = below;
    }
    return headings;
}
