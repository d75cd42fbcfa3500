#include "fleet/job_table.h"

#include "base/array.h"
#include "base/machine.h"
#include "fleet/job_columns.h"
#include "scenario/value.h"
#include "text/numeral.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Roster *roster;
    size_t room; /* jobs that the columns can hold */
    size_t domain_room;
    Rows rows;
    Header header;
    const Key *keys[FIELD_NAME];
    char decimal_mark;
} Parser;

static const char *cell_of(const Parser *parser, size_t field)
{
    return rows_cell(&parser->rows, parser->header.cell[field]);
}

static bool note_priority(Roster *roster, double priority, Error *error)
{
    size_t rank = 0;
    while (rank < roster->priority_count && roster->priorities[rank] < priority)
        rank++;
    if (rank < roster->priority_count && roster->priorities[rank] == priority)
        return true;
    if (roster->priority_count == MAX_PRIORITIES)
        return REFUSE(error, "there are over %d different priorities", MAX_PRIORITIES);
    double *place = &roster->priorities[rank];
    memmove(place + 1, place, (roster->priority_count++ - rank) * sizeof *place);
    *place = priority;
    return true;
}

static bool note_domain(Parser *parser, const char *name, double *number, Error *error)
{
    Roster *roster = parser->roster;
    size_t found = roster->domain_count;
    while (found > 0 && strcasecmp(roster->domains[found - 1].name, name) != 0)
        found--;
    *number = (double)(found ? found - 1 : roster->domain_count);
    if (found)
        return true;
    if (roster->domain_count == MAX_NAMED_DOMAINS)
        return REFUSE(error, "there are over %d different domains", MAX_NAMED_DOMAINS);
    if (!grow(&roster->domains, &parser->domain_room, roster->domain_count + 1,
              sizeof(NamedDomain)))
        return OUT_OF_MEMORY(error);
    roster->domains[roster->domain_count] = (NamedDomain){strdup(name), parser->rows.line};
    return roster->domains[roster->domain_count++].name || OUT_OF_MEMORY(error);
}

static bool read_field(Parser *parser, size_t field, double *value, Error *error)
{
    if (field == COLUMN_DOMAIN)
        return note_domain(parser, cell_of(parser, field), value, error);
    if (cell_of(parser, field)[0] == '\0')
        return REFUSE(error, "the cell is empty; fill it, or remove the column");
    const Key *key = parser->keys[field];
    Quantity quantity;
    if (!numeral_parse(parser->rows.cells[parser->header.cell[field]], parser->decimal_mark,
                       parser->header.unit[field], key->measure, &quantity, error) ||
        !value_check(key, quantity, error))
        return false;
    *value = value_plain(key, quantity).number;
    return field != COLUMN_PRIORITY || note_priority(parser->roster, *value, error);
}

static bool make_room(Parser *parser, size_t jobs, Error *error)
{
    if (jobs <= parser->room)
        return true;
    if (jobs > MAX_JOBS)
        return REFUSE(error, "that makes %zu jobs; the limit is %d", jobs, MAX_JOBS);
    const double bytes = (double)jobs * JOB_COLUMNS * sizeof(double);
    if (bytes > 1e8 && bytes > machine_memory())
        return REFUSE(error, "%zu jobs do not fit in the %s of memory available", jobs,
                      label_bytes(machine_memory()).text);
    parser->room = min_size(max_size(jobs, max_size(2 * parser->room, 1 << 14)), MAX_JOBS);
    for (size_t column = 0; column < JOB_COLUMNS; column++) {
        if (parser->header.cell[column] == ABSENT)
            continue;
        double *values = realloc(parser->roster->columns[column], parser->room * sizeof *values);
        if (!values)
            return OUT_OF_MEMORY(error);
        parser->roster->columns[column] = values;
    }
    return true;
}

static void add_jobs(Roster *roster, const double *values, size_t count)
{
    const double rate = (double)count / values[COLUMN_PERIOD];
    for (size_t column = 0; column < JOB_COLUMNS; column++) {
        if (!roster->columns[column])
            continue;
        const double value = values[column];
        for (size_t i = 0; i < count; i++)
            roster->columns[column][roster->jobs + i] = value;
        roster->summary[column].least =
            roster->jobs ? lesser(roster->summary[column].least, value) : value;
        roster->summary[column].most = greater(roster->summary[column].most, value);
        roster->summary[column].sum += (double)count * value;
        roster->summary[column].sum_over_period += rate * value;
    }
    roster->total_rate += rate;
    roster->jobs += count;
}

static bool read_row(Parser *parser, Error *error)
{
    if (parser->rows.count > parser->header.width)
        return REFUSE(error, "the row has %zu cells but the header has %zu%s", parser->rows.count,
                      parser->header.width,
                      parser->rows.delimiter == ','
                          ? "; with decimal commas, separate the columns by semicolons"
                          : "");
    double values[FIELD_NAME] = {[COLUMN_COMPUTE_POWER] = INFINITY, [FIELD_COUNT] = 1};
    for (size_t field = 0; field < FIELD_NAME; field++)
        if (parser->header.cell[field] != ABSENT &&
            !read_field(parser, field, &values[field], error))
            return WITHIN(error, "%s", field_names[field]);
    if (values[COLUMN_COMPUTE_POWER] < values[COLUMN_COMM_POWER])
        return REFUSE(error, "compute_power (%s) is below comm_power (%s)",
                      label_value(values[COLUMN_COMPUTE_POWER], "W").text,
                      label_value(values[COLUMN_COMM_POWER], "W").text);
    const size_t count = (size_t)values[FIELD_COUNT];
    if (!make_room(parser, parser->roster->jobs + count, error))
        return false;
    add_jobs(parser->roster, values, count);
    return true;
}

static bool is_total_row(const Parser *parser)
{
    static const char *const labels[] = {"total", "totals", "total:", "grand total", "sum", NULL};
    return parser->rows.cells[0][0] > '9' && word_index(parser->rows.cells[0], labels) >= 0;
}

static bool read_rows(Parser *parser, const char *name, Warnings *warnings, Error *error)
{
    for (size_t field = 0; field < FIELD_NAME; field++)
        parser->keys[field] = field_key(field);
    parser->decimal_mark =
        numeral_mark_ahead(&parser->rows, parser->header.cell, COLUMN_DOMAIN, SIZE_MAX);
    for (RowState state; (state = rows_next(&parser->rows, error)) != ROW_END;) {
        const char *period = state == ROW_READ ? cell_of(parser, COLUMN_PERIOD) : "";
        if (period[0] > '9' && is_heading(period, COLUMN_PERIOD))
            continue; /* files joined end to end repeat their header */
        if (state == ROW_READ && is_total_row(parser))
            warnings_add(warnings, "%s:%zu: the row of totals is ignored", name, parser->rows.line);
        else if (state == ROW_BROKEN || !read_row(parser, error))
            return WITHIN(error, "%s:%zu", name, parser->rows.line);
    }
    return parser->roster->jobs > 0 ||
           REFUSE(error, "%s: there are no jobs below the header", name);
}

bool roster_parse(Roster *roster, const char *text, const char *name, Warnings *warnings,
                  Error *error)
{
    *roster = (Roster){0};
    Parser parser = {.roster = roster};
    const bool ok = header_find(&parser.header, &parser.rows, text, name, warnings, error) &&
                    read_rows(&parser, name, warnings, error);
    rows_free(&parser.rows);
    if (!ok)
        roster_free(roster);
    return ok;
}

void roster_free(Roster *roster)
{
    for (size_t column = 0; column < JOB_COLUMNS; column++)
        free(roster->columns[column]);
    for (size_t i = 0; i < roster->domain_count; i++)
        free(roster->domains[i].name);
    free(roster->domains);
    *roster = (Roster){0};
}
