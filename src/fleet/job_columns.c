#include "fleet/job_columns.h"

#include <ctype.h>
#include <string.h>

const char *const field_names[] = {"period", "duty",     "compute_power", "comm_power", "jitter",
                                   "phase",  "priority", "domain",        "count",      "name",
                                   NULL};

const Key *field_key(size_t field)
{
    static const Key any = {.range = {-1e9, 1e9}};
    switch (field) {
    case COLUMN_PERIOD:
        return KEY(fleet.period);
    case COLUMN_DUTY:
        return KEY(fleet.duty);
    case COLUMN_COMPUTE_POWER:
        return KEY(fleet.compute_power);
    case COLUMN_COMM_POWER:
        return KEY(fleet.comm_power);
    case COLUMN_JITTER:
        return KEY(fleet.jitter);
    case FIELD_COUNT:
        return KEY(fleet.jobs);
    default:
        return &any;
    }
}

/* What follows `name` in `cell`, whatever the letter case and the joints between words. */
static const char *after_name(const char *cell, const char *name)
{
    for (; *name; name++) {
        if (*name == '_')
            cell += strspn(cell, " _-.\n");
        else if (tolower((unsigned char)*cell++) != *name)
            return NULL;
    }
    return isalnum((unsigned char)*cell) ? NULL : cell;
}

static bool parse_heading_unit(const char *rest, size_t field, Unit *unit, Error *error)
{
    static const char *const no_unit[] = {"", "1", "cycles", NULL};
    rest += strspn(rest, " _-/([\n");
    char symbol[48];
    snprintf(symbol, sizeof symbol, "%.*s", (int)min_size(strcspn(rest, ")]"), 40), rest);
    *unit = SI_UNIT;
    return word_index(symbol, no_unit) >= 0 ||
           unit_parse(symbol, field_key(field)->measure, unit, error);
}

/* "period (ms)" and "period_ms" are periods, "period_std" is not, and "period (kW)" is an error
   that the caller will report. */
bool is_heading(const char *cell, size_t field)
{
    const char *rest = after_name(cell, field_names[field]);
    Unit unit;
    Error ignored;
    return rest && (strspn(rest, " ") == strcspn(rest, "([") ||
                    parse_heading_unit(rest, field, &unit, &ignored));
}

static size_t field_of(const char *cell)
{
    size_t field = 0;
    while (field < FIELDS && !is_heading(cell, field))
        field++;
    return field;
}

/* How much the row looks like the header: 0 without a period, else the fields it names. */
static size_t header_score(const Rows *rows)
{
    size_t known = 0;
    bool has_period = false;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t field = field_of(rows->cells[i]);
        known += field < FIELDS;
        has_period |= field == COLUMN_PERIOD;
    }
    return has_period ? known : 0;
}

/* Notes where the row most like a header starts. A comma wins a tie, since "period (s),notes"
   passes for one heading with any other delimiter. */
static size_t find_best_header(Rows *rows, void *start)
{
    size_t best = 0;
    for (size_t left = MAX_TITLE_ROWS; rows_skim(rows, &left);)
        if (header_score(rows) > best) {
            best = header_score(rows);
            *(TextPosition *)start = rows->start;
        }
    return best ? 2 * best + (rows->delimiter == ',') : 0;
}

static bool seek_header(Rows *rows, const char *text, Error *error)
{
    TextPosition start;
    if (!rows_find_delimiter(rows, text, find_best_header, 1, &start))
        return REFUSE(error, "no header row with a 'period' column; a fleet file starts like "
                             "'name,period,duty'");
    rows->position = start;
    rows_next(rows, error);
    /* With one column there is nothing to delimit, so a comma is a decimal mark. */
    const char *rest = rows->position.next;
    if (rows->count == 1 && !strchr(rest, ';') && !strstr(rest, ",\n")) {
        rows->delimiter = ';';
        rows->position = start;
        rows_next(rows, error);
    }
    return true;
}

static bool note_unknown(const char *cell, const char *name, Warnings *warnings, Error *error)
{
    Suggestion suggestion = {.word = cell};
    for (size_t field = 0; field < FIELD_NAME; field++)
        suggestion_offer(&suggestion, field_names[field]);
    if (suggestion.best)
        return REFUSE(error, "unknown column '%.40s'%s", cell,
                      suggestion_phrase(&suggestion, "").text);
    if (cell[0])
        warnings_add(warnings, "%s: the column '%.40s' is ignored", name, cell);
    return true;
}

static bool read_heading(Header *header, const char *cell, size_t place, size_t field, Error *error)
{
    if (header->cell[field] != NO_COLUMN)
        return REFUSE(error, "there are two '%s' columns", field_names[field]);
    header->cell[field] = place;
    return field == FIELD_NAME ||
           parse_heading_unit(after_name(cell, field_names[field]), field, &header->unit[field],
                              error) ||
           WITHIN(error, "column '%.40s'", cell);
}

bool header_find(Header *header, Rows *rows, const char *text, const char *name, Warnings *warnings,
                 Error *error)
{
    if (!seek_header(rows, text, error))
        return WITHIN(error, "%s", name);
    header->width = rows->count;
    for (size_t field = 0; field < FIELDS; field++)
        header->cell[field] = NO_COLUMN;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t field = field_of(rows->cells[i]);
        if (!(field == FIELDS ? note_unknown(rows->cells[i], name, warnings, error)
                              : read_heading(header, rows->cells[i], i, field, error)))
            return WITHIN(error, "%s:%zu", name, rows->line);
    }
    return true;
}
