#include "fleet/roster.h"

#include "base/machine.h"
#include "base/numeral.h"
#include "fleet/header.h"
#include "scenario/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Roster *roster;
    size_t room; /* jobs that the columns can hold */
    Rows rows;
    Header header;
    const Key *keys[FIELD_NAME];
    char decimal_mark;
} Parser;

static const char *cell_of(const Parser *parser, size_t field)
{
    const size_t place = parser->header.cell[field];
    return place < parser->rows.count ? parser->rows.cells[place] : "";
}

/* Reads ahead to the first number that settles the decimal mark, and comes back. */
static char find_decimal_mark(Parser *parser)
{
    Rows *rows = &parser->rows;
    const char *next = rows->next;
    const size_t lines_read = rows->lines_read;
    char mark = 0;
    bool saw_comma = false;
    Error ignored;
    while (!mark && rows_next(rows, &ignored) == ROW_READ)
        for (size_t field = 0; !mark && field < FIELD_NAME; field++) {
            mark = numeral_decimal_mark(cell_of(parser, field));
            saw_comma |= strchr(cell_of(parser, field), ',') != NULL;
        }
    rows->next = next;
    rows->lines_read = lines_read;
    /* Only semicolons between several columns hint at a country where "1.234" is a thousand. */
    if (!mark && !saw_comma && (rows->delimiter != ';' || parser->header.width == 1))
        return '.';
    return mark;
}

static bool read_field(Parser *parser, size_t field, double *value, Error *error)
{
    if (cell_of(parser, field)[0] == '\0')
        return REFUSE(error, "the cell is empty; fill it, or remove the column");
    const Key *key = parser->keys[field];
    Quantity quantity;
    if (!numeral_parse(parser->rows.cells[parser->header.cell[field]], parser->decimal_mark,
                       parser->header.unit[field], key->measure, &quantity, error) ||
        !value_check(key, quantity, error))
        return false;
    *value = value_plain(key, quantity).number;
    return true;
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
    parser->decimal_mark = find_decimal_mark(parser);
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
    *roster = (Roster){0};
}

unsigned roster_columns(const Roster *roster)
{
    return (roster->columns[COLUMN_DUTY] ? HAS_DUTY : 0) |
           (roster->columns[COLUMN_COMPUTE_POWER] ? HAS_COMPUTE_POWER : 0) |
           (roster->columns[COLUMN_COMM_POWER] ? HAS_COMM_POWER : 0) |
           (roster->columns[COLUMN_JITTER] ? HAS_JITTER : 0) |
           (roster->columns[COLUMN_PHASE] ? HAS_PHASE : 0);
}

static double total(const Roster *roster, JobColumn column, double otherwise)
{
    return roster->columns[column] ? roster->summary[column].sum : (double)roster->jobs * otherwise;
}

static double total_over_period(const Roster *roster, JobColumn column, double otherwise)
{
    return roster->columns[column] ? roster->summary[column].sum_over_period
                                   : roster->total_rate * otherwise;
}

double fleet_peak_power(const Roster *roster, const FleetSettings *fleet)
{
    return roster ? total(roster, COLUMN_COMPUTE_POWER, fleet->compute_power)
                  : (double)fleet->jobs * fleet->compute_power;
}

bool roster_describe(const Roster *roster, FleetSettings *fleet, Error *error)
{
    const bool has_high = roster->columns[COLUMN_COMPUTE_POWER];
    const bool has_low = roster->columns[COLUMN_COMM_POWER];
    const double least_high = roster->summary[COLUMN_COMPUTE_POWER].least;
    const double most_low = roster->summary[COLUMN_COMM_POWER].most;
    if (has_high && !has_low && least_high < fleet->comm_power)
        return REFUSE(error, "fleet.file has a compute_power of %s, below fleet.comm_power (%s)",
                      label_value(least_high, "W").text, label_value(fleet->comm_power, "W").text);
    if (has_low && !has_high && most_low > fleet->compute_power)
        return REFUSE(error, "fleet.file has a comm_power of %s, above fleet.compute_power (%s)",
                      label_value(most_low, "W").text, label_value(fleet->compute_power, "W").text);

    const double swing =
        fleet_peak_power(roster, fleet) - total(roster, COLUMN_COMM_POWER, fleet->comm_power);
    if (swing <= 0)
        return REFUSE(error, "no job in fleet.file has a compute_power above its comm_power");
    fleet->jobs = (int64_t)roster->jobs;
    fleet->period = swing / (total_over_period(roster, COLUMN_COMPUTE_POWER, fleet->compute_power) -
                             total_over_period(roster, COLUMN_COMM_POWER, fleet->comm_power));
    return true;
}
