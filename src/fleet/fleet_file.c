#include "fleet/fleet_file.h"

#include "base/array.h"
#include "base/machine.h"
#include "fleet/job_columns.h"
#include "scenario/value.h"
#include "text/numeral.h"

/* Asking the machine for its memory takes longer than reading a small table. */
enum { SMALL_BYTES = 100000000, MIN_CAPACITY = 1 << 14 };

typedef struct {
    JobTable *table;
    size_t capacity; /* jobs that the columns can hold */
    size_t domain_capacity;
    RowReader rows;
    FleetHeader header;
    const Key *keys[COLUMN_NAME];
    char decimal_mark;
    const char *name;
    Warnings *warnings;
} FleetParser;

static char *cell_of(const FleetParser *parser, size_t column)
{
    return rows_cell(&parser->rows, parser->header.cell[column]);
}

static bool note_priority(JobTable *table, double priority, Error *error)
{
    size_t rank = 0;
    while (rank < table->priority_count && table->priorities[rank] < priority)
        rank++;
    if (rank < table->priority_count && table->priorities[rank] == priority)
        return true;
    if (table->priority_count == MAX_PRIORITIES)
        return REFUSE(error, "there are over %d different priorities", MAX_PRIORITIES);
    double *place = &table->priorities[rank];
    memmove(place + 1, place, (table->priority_count - rank) * sizeof *place);
    *place = priority;
    table->priority_count++;
    return true;
}

static bool note_domain(FleetParser *parser, const char *name, double *number, Error *error)
{
    JobTable *table = parser->table;
    size_t found = table->domain_count;
    while (found > 0 && strcasecmp(table->domains[found - 1].name, name) != 0)
        found--;
    *number = (double)(found ? found - 1 : table->domain_count);
    if (found)
        return true;
    if (table->domain_count == MAX_NAMED_DOMAINS)
        return REFUSE(error, "there are over %d different domains", MAX_NAMED_DOMAINS);
    if (!array_reserve(&table->domains, &parser->domain_capacity, table->domain_count + 1,
                       sizeof(NamedDomain)))
        return OUT_OF_MEMORY(error);
    const NamedDomain domain = {.name = strdup(name), .line = parser->rows.line};
    if (!domain.name)
        return OUT_OF_MEMORY(error);
    table->domains[table->domain_count++] = domain;
    return true;
}

static bool read_cell(FleetParser *parser, size_t column, double *value, Error *error)
{
    if (column == COLUMN_DOMAIN)
        return note_domain(parser, cell_of(parser, column), value, error);
    if (cell_of(parser, column)[0] == '\0')
        return REFUSE(error, "the cell is empty; fill it, or remove the column");
    const Key *key = parser->keys[column];
    Quantity quantity;
    if (!numeral_parse(cell_of(parser, column), parser->decimal_mark, parser->header.unit[column],
                       key->units, &quantity, error) ||
        !value_check(key, quantity, error))
        return false;
    *value = value_plain(key, quantity).number;
    if (column == COLUMN_PRIORITY)
        return note_priority(parser->table, *value, error);
    return true;
}

static bool reserve_jobs(FleetParser *parser, size_t jobs, Error *error)
{
    if (jobs <= parser->capacity)
        return true;
    if (jobs > MAX_JOBS)
        return REFUSE(error, "that makes %zu jobs; the limit is %d", jobs, MAX_JOBS);
    const double bytes = (double)jobs * JOB_COLUMNS * sizeof(double);
    if (bytes > SMALL_BYTES && bytes > machine_memory())
        return REFUSE(error, "%zu jobs do not fit in the %s of memory available", jobs,
                      format_bytes(machine_memory()).text);
    parser->capacity =
        min_size(max_size(jobs, max_size(2 * parser->capacity, MIN_CAPACITY)), MAX_JOBS);
    for (size_t column = 0; column < JOB_COLUMNS; column++) {
        if (parser->header.cell[column] == NO_COLUMN)
            continue;
        double *values = realloc(parser->table->columns[column], parser->capacity * sizeof *values);
        if (!values)
            return OUT_OF_MEMORY(error);
        parser->table->columns[column] = values;
    }
    return true;
}

static void add_jobs(JobTable *table, const double *values, size_t count)
{
    const double rate = (double)count / values[COLUMN_PERIOD];
    for (size_t column = 0; column < JOB_COLUMNS; column++) {
        if (!table->columns[column])
            continue;
        const double value = values[column];
        for (size_t i = 0; i < count; i++)
            table->columns[column][table->jobs + i] = value;
        table->summary[column].least =
            table->jobs ? lesser(table->summary[column].least, value) : value;
        table->summary[column].most = greater(table->summary[column].most, value);
        table->summary[column].sum += (double)count * value;
        table->summary[column].sum_over_period += rate * value;
    }
    table->total_rate += rate;
    table->jobs += count;
}

static bool read_jobs(FleetParser *parser, Error *error)
{
    if (parser->rows.count > parser->header.width)
        return REFUSE(error, "the row has %zu cells but the header has %zu%s", parser->rows.count,
                      parser->header.width, rows_width_hint(&parser->rows));
    double values[COLUMN_NAME] = {[COLUMN_COMPUTE_POWER] = INFINITY, [COLUMN_JOB_COUNT] = 1};
    for (size_t column = 0; column < COLUMN_NAME; column++)
        if (parser->header.cell[column] != NO_COLUMN &&
            !read_cell(parser, column, &values[column], error))
            return WITHIN(error, "%s", column_names[column]);
    if (values[COLUMN_COMPUTE_POWER] < values[COLUMN_COMM_POWER])
        return REFUSE(error, "compute_power (%s) is below comm_power (%s)",
                      format_value(values[COLUMN_COMPUTE_POWER], "W").text,
                      format_value(values[COLUMN_COMM_POWER], "W").text);
    const size_t count = (size_t)values[COLUMN_JOB_COUNT];
    if (!reserve_jobs(parser, parser->table->jobs + count, error))
        return false;
    if (!job_names_add(&parser->table->names, cell_of(parser, COLUMN_NAME), parser->table->jobs,
                       count))
        return OUT_OF_MEMORY(error);
    add_jobs(parser->table, values, count);
    return true;
}

/* Comparing with '9' spares a row of numbers the search for words. */
static bool read_row(void *context, Error *error)
{
    FleetParser *parser = context;
    const char *period = cell_of(parser, COLUMN_PERIOD), *first = parser->rows.cells[0];
    if (period[0] > '9' && is_column_heading(period, COLUMN_PERIOD))
        return fleet_header_repeat(&parser->header, &parser->rows, error);
    if (first[0] > '9' &&
        word_index(first, WORDS("total", "totals", "total:", "grand total", "sum")) >= 0) {
        warnings_add(parser->warnings, "%s:%zu: the row of totals is ignored", parser->name,
                     parser->rows.line);
        return true;
    }
    return read_jobs(parser, error);
}

bool job_table_parse(JobTable *table, const char *text, const char *name, Warnings *warnings,
                     Error *error)
{
    *table = (JobTable){0};
    FleetParser parser = {.table = table, .name = name, .warnings = warnings};
    for (size_t column = 0; column < COLUMN_NAME; column++)
        parser.keys[column] = column_key(column);
    bool ok = fleet_header_find(&parser.header, &parser.rows, text, name, warnings, error);
    if (ok) {
        parser.decimal_mark =
            numeral_mark_ahead(&parser.rows, parser.header.cell, COLUMN_DOMAIN, SIZE_MAX);
        ok = rows_read_all(&parser.rows, name, read_row, &parser, error);
    }
    if (ok && table->jobs == 0)
        ok = REFUSE(error, "%s: there are no jobs below the header", name);
    free(parser.rows.storage);
    if (!ok)
        job_table_free(table);
    return ok;
}
