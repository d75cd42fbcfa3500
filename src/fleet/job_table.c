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
    JobTable *job_table;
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

static bool note_priority(JobTable *job_table, double priority, Error *error)
{
    size_t rank = 0;
    while (rank < job_table->priority_count && job_table->priorities[rank] < priority)
        rank++;
    if (rank < job_table->priority_count && job_table->priorities[rank] == priority)
        return true;
    if (job_table->priority_count == MAX_PRIORITIES)
        return REFUSE(error, "there are over %d different priorities", MAX_PRIORITIES);
    double *place = &job_table->priorities[rank];
    memmove(place + 1, place, (job_table->priority_count++ - rank) * sizeof *place);
    *place = priority;
    return true;
}

static bool note_domain(Parser *parser, const char *name, double *number, Error *error)
{
    JobTable *job_table = parser->job_table;
    size_t found = job_table->domain_count;
    while (found > 0 && strcasecmp(job_table->domains[found - 1].name, name) != 0)
        found--;
    *number = (double)(found ? found - 1 : job_table->domain_count);
    if (found)
        return true;
    if (job_table->domain_count == MAX_NAMED_DOMAINS)
        return REFUSE(error, "there are over %d different domains", MAX_NAMED_DOMAINS);
    if (!array_reserve(&job_table->domains, &parser->domain_room, job_table->domain_count + 1,
                       sizeof(NamedDomain)))
        return OUT_OF_MEMORY(error);
    job_table->domains[job_table->domain_count] = (NamedDomain){strdup(name), parser->rows.line};
    return job_table->domains[job_table->domain_count++].name || OUT_OF_MEMORY(error);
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
    return field != COLUMN_PRIORITY || note_priority(parser->job_table, *value, error);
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
                      format_bytes(machine_memory()).text);
    parser->room = min_size(max_size(jobs, max_size(2 * parser->room, 1 << 14)), MAX_JOBS);
    for (size_t column = 0; column < JOB_COLUMNS; column++) {
        if (parser->header.cell[column] == NO_COLUMN)
            continue;
        double *values = realloc(parser->job_table->columns[column], parser->room * sizeof *values);
        if (!values)
            return OUT_OF_MEMORY(error);
        parser->job_table->columns[column] = values;
    }
    return true;
}

static void add_jobs(JobTable *job_table, const double *values, size_t count)
{
    const double rate = (double)count / values[COLUMN_PERIOD];
    for (size_t column = 0; column < JOB_COLUMNS; column++) {
        if (!job_table->columns[column])
            continue;
        const double value = values[column];
        for (size_t i = 0; i < count; i++)
            job_table->columns[column][job_table->jobs + i] = value;
        job_table->summary[column].least =
            job_table->jobs ? lesser(job_table->summary[column].least, value) : value;
        job_table->summary[column].most = greater(job_table->summary[column].most, value);
        job_table->summary[column].sum += (double)count * value;
        job_table->summary[column].sum_over_period += rate * value;
    }
    job_table->total_rate += rate;
    job_table->jobs += count;
}

static bool read_row(Parser *parser, Error *error)
{
    if (parser->rows.count > parser->header.width)
        return REFUSE(error, "the row has %zu cells but the header has %zu%s", parser->rows.count,
                      parser->header.width, rows_width_hint(&parser->rows));
    double values[FIELD_NAME] = {[COLUMN_COMPUTE_POWER] = INFINITY, [FIELD_COUNT] = 1};
    for (size_t field = 0; field < FIELD_NAME; field++)
        if (parser->header.cell[field] != NO_COLUMN &&
            !read_field(parser, field, &values[field], error))
            return WITHIN(error, "%s", field_names[field]);
    if (values[COLUMN_COMPUTE_POWER] < values[COLUMN_COMM_POWER])
        return REFUSE(error, "compute_power (%s) is below comm_power (%s)",
                      format_value(values[COLUMN_COMPUTE_POWER], "W").text,
                      format_value(values[COLUMN_COMM_POWER], "W").text);
    const size_t count = (size_t)values[FIELD_COUNT];
    if (!make_room(parser, parser->job_table->jobs + count, error))
        return false;
    add_jobs(parser->job_table, values, count);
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
    return parser->job_table->jobs > 0 ||
           REFUSE(error, "%s: there are no jobs below the header", name);
}

bool job_table_parse(JobTable *job_table, const char *text, const char *name, Warnings *warnings,
                     Error *error)
{
    *job_table = (JobTable){0};
    Parser parser = {.job_table = job_table};
    const bool ok = header_find(&parser.header, &parser.rows, text, name, warnings, error) &&
                    read_rows(&parser, name, warnings, error);
    rows_free(&parser.rows);
    if (!ok)
        job_table_free(job_table);
    return ok;
}

void job_table_free(JobTable *job_table)
{
    for (size_t column = 0; column < JOB_COLUMNS; column++)
        free(job_table->columns[column]);
    for (size_t i = 0; i < job_table->domain_count; i++)
        free(job_table->domains[i].name);
    free(job_table->domains);
    *job_table = (JobTable){0};
}
