#include "fleet/fleet_file.h"

#include "base/array.h"
#include "base/machine.h"
#include "fleet/job_columns.h"
#include "fleet/list_cell.h"
#include "fleet/schedule_check.h"
#include "scenario/value.h"
#include "text/numeral.h"

/* Asking the machine for its memory takes longer than reading a small table. */
enum { SMALL_BYTES = 100000000, MIN_CAPACITY = 1 << 14 };

typedef struct {
    JobTable *table;
    size_t capacity; /* jobs that the columns can hold */
    size_t domain_capacity, waveform_capacity;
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

static bool has_cell(const FleetParser *parser, size_t column)
{
    return parser->header.cell[column] != NO_COLUMN;
}

static bool table_needs(const FleetParser *parser, JobColumn column)
{
    if (column == COLUMN_WAVEFORM)
        return has_cell(parser, COLUMN_SHARES);
    return has_cell(parser, column == COLUMN_PAUSE_COUNTS_ITERATIONS ? COLUMN_PAUSE_EVERY : column);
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

/* Many jobs have no pauses, no start and no stop, and a job with stages has no duty. */
static bool may_be_empty(size_t column, const double *values)
{
    if (column == COLUMN_DUTY)
        return values[COLUMN_WAVEFORM] > 0;
    return column >= COLUMN_PAUSE_EVERY && column <= COLUMN_IDLE_POWER;
}

static bool read_cell(FleetParser *parser, size_t column, double *values, Error *error)
{
    char *cell = cell_of(parser, column);
    if (column == COLUMN_DOMAIN)
        return note_domain(parser, cell, &values[column], error);
    if (may_be_empty(column, values) && word_index(cell, WORDS("", "-", "none", "never")) >= 0)
        return true;
    if (cell[0] == '\0')
        return REFUSE(error, "the cell is empty; fill it, or remove the column");
    if ((column == COLUMN_START || column == COLUMN_STOP) && strpbrk(cell, ":/"))
        return REFUSE(
            error,
            "'%.40s' is a date or a time of day; give the time since the run began, such as 90 s",
            cell);
    const Key *key = parser->keys[column];
    Quantity quantity;
    if (!numeral_parse(cell, parser->decimal_mark, parser->header.unit[column], key->units,
                       &quantity, error) ||
        !value_check(key, quantity, error))
        return false;
    values[column] = value_plain(key, quantity).number;
    if (column == COLUMN_PAUSE_EVERY)
        values[COLUMN_PAUSE_COUNTS_ITERATIONS] = quantity.scale == SCALE_PERIOD;
    if (column == COLUMN_PRIORITY)
        return note_priority(parser->table, values[column], error);
    return true;
}

/* Adds the row's waveform to the table, unless its lists are empty. */
static bool read_waveform(FleetParser *parser, double *number, Error *error)
{
    const char *shares = cell_of(parser, COLUMN_SHARES);
    const char *mark = shares + strspn(shares, "0123456789");
    if (mark > shares && (!*mark || !mark[1 + strspn(mark + 1, "0123456789")]))
        return REFUSE(error,
                      "shares has one number, '%.40s'; give two or more, with spaces between "
                      "them, so that they stay in one cell",
                      shares);
    WaveformSettings lists;
    NumberList *const of_column[] = {&lists.shares, &lists.levels, &lists.susceptibility};
    size_t items = 0;
    for (size_t i = 0; i < COUNT_OF(of_column); i++) {
        const size_t column = COLUMN_SHARES + i;
        if (!list_cell_parse(cell_of(parser, column), parser->keys[column],
                             parser->header.unit[column], of_column[i], error))
            return WITHIN(error, "%s", column_names[column]);
        items = max_size(items, of_column[i]->count);
    }
    if (items == 0)
        return true;
    JobTable *table = parser->table;
    if (!array_reserve(&table->waveforms, &parser->waveform_capacity, table->waveform_count + 1,
                       sizeof(Waveform)))
        return OUT_OF_MEMORY(error);
    Waveform *waveform = &table->waveforms[table->waveform_count++];
    *waveform = (Waveform){.stages = malloc(items * sizeof(Stage))};
    if (!waveform->stages)
        return OUT_OF_MEMORY(error);
    *number = (double)table->waveform_count;
    return waveform_from_lists(waveform, &lists, "", &table->clocks, error);
}

static bool check_row(const FleetParser *parser, const double *values, Error *error)
{
    if (values[COLUMN_COMPUTE_POWER] < values[COLUMN_COMM_POWER])
        return REFUSE(error, "compute_power (%s) is below comm_power (%s)",
                      format_value(values[COLUMN_COMPUTE_POWER], "W").text,
                      format_value(values[COLUMN_COMM_POWER], "W").text);
    if (values[COLUMN_STOP] <= values[COLUMN_START])
        return REFUSE(error, "stop (%s) is not after start (%s)",
                      format_value(values[COLUMN_STOP], "s").text,
                      format_value(values[COLUMN_START], "s").text);
    const PauseSettings pause = {.every = values[COLUMN_PAUSE_EVERY],
                                 .length = values[COLUMN_PAUSE_LENGTH],
                                 .counts_iterations = values[COLUMN_PAUSE_COUNTS_ITERATIONS] != 0};
    if (has_cell(parser, COLUMN_PAUSE_EVERY) && isinf(pause.every) && pause.length > 0)
        return REFUSE(error, "there is a pause_length, but no pause_every");
    if (has_cell(parser, COLUMN_PAUSE_LENGTH) && isfinite(pause.every) &&
        !*cell_of(parser, COLUMN_PAUSE_LENGTH))
        return REFUSE(error, "there is a pause_every, but no pause_length");
    return check_pause(pause, "pause_every", "pause_length", error);
}

static bool reserve_jobs(FleetParser *parser, size_t jobs, Error *error)
{
    if (jobs <= parser->capacity)
        return true;
    if (jobs > MAX_JOBS)
        return REFUSE(error, "that makes %zu jobs; the limit is %d", jobs, MAX_JOBS);
    double bytes = 0;
    for (JobColumn column = 0; column < JOB_COLUMNS; column++)
        bytes += (double)(jobs * sizeof(double) * table_needs(parser, column));
    if (bytes > SMALL_BYTES && bytes > machine_memory())
        return REFUSE(error, "%zu jobs do not fit in the %s of memory available", jobs,
                      format_bytes(machine_memory()).text);
    parser->capacity =
        min_size(max_size(jobs, max_size(2 * parser->capacity, MIN_CAPACITY)), MAX_JOBS);
    for (JobColumn column = 0; column < JOB_COLUMNS; column++) {
        if (!table_needs(parser, column))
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
    const size_t waveform = (size_t)values[COLUMN_WAVEFORM];
    table->total_rate += rate;
    table->stage_rate += rate * (waveform ? (double)table->waveforms[waveform - 1].count : 2);
    if (values[COLUMN_PAUSE_COUNTS_ITERATIONS] == 0)
        table->shortest_pause_interval =
            lesser(table->shortest_pause_interval, values[COLUMN_PAUSE_EVERY]);
    table->jobs += count;
}

static bool read_jobs(FleetParser *parser, Error *error)
{
    if (parser->rows.count > parser->header.width)
        return REFUSE(error, "the row has %zu cells but the header has %zu%s", parser->rows.count,
                      parser->header.width, rows_width_hint(&parser->rows));
    double values[COLUMN_SHARES] = {[COLUMN_COMPUTE_POWER] = INFINITY,
                                    [COLUMN_PAUSE_EVERY] = INFINITY,
                                    [COLUMN_PAUSE_POWER] = INFINITY,
                                    [COLUMN_STOP] = INFINITY,
                                    [COLUMN_JOB_COUNT] = 1};
    if (!read_waveform(parser, &values[COLUMN_WAVEFORM], error))
        return false;
    for (size_t column = 0; column < COUNT_OF(values); column++)
        if (has_cell(parser, column) && !read_cell(parser, column, values, error))
            return WITHIN(error, "%s", column_names[column]);
    if (!check_row(parser, values, error))
        return false;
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
static bool is_row_of_totals(const FleetParser *parser)
{
    const char *first = parser->rows.cells[0];
    return first[0] > '9' &&
           word_index(first, WORDS("total", "totals", "total:", "grand total", "sum")) >= 0;
}

/* A few rows can make more jobs than the limit, which must show before any memory is filled. */
static bool reserve_counted_jobs(FleetParser *parser, Error *error)
{
    const TextPosition start = parser->rows.position;
    size_t jobs = 0;
    for (size_t left = SIZE_MAX; rows_skim(&parser->rows, &left);) {
        double values[COLUMN_SHARES] = {0};
        if (!is_row_of_totals(parser) && read_cell(parser, COLUMN_JOB_COUNT, values, &(Error){0}))
            jobs += (size_t)values[COLUMN_JOB_COUNT];
    }
    parser->rows.position = start;
    return reserve_jobs(parser, jobs, error) || WITHIN(error, "%s", parser->name);
}

static bool read_row(void *context, Error *error)
{
    FleetParser *parser = context;
    const char *period = cell_of(parser, COLUMN_PERIOD);
    if (period[0] > '9' && is_column_heading(period, COLUMN_PERIOD))
        return fleet_header_repeat(&parser->header, &parser->rows, error);
    if (is_row_of_totals(parser)) {
        warnings_add(parser->warnings, "%s:%zu: the row of totals is ignored", parser->name,
                     parser->rows.line);
        return true;
    }
    return read_jobs(parser, error);
}

bool job_table_parse(JobTable *table, const char *text, const char *name, Warnings *warnings,
                     Error *error)
{
    *table = (JobTable){.shortest_pause_interval = INFINITY, .clocks = TWO_LEVEL_CLOCKS};
    FleetParser parser = {.table = table, .name = name, .warnings = warnings};
    for (size_t column = 0; column < COLUMN_NAME; column++)
        parser.keys[column] = column_key(column);
    bool ok = fleet_header_find(&parser.header, &parser.rows, text, name, warnings, error);
    if (ok) {
        parser.decimal_mark =
            numeral_mark_ahead(&parser.rows, parser.header.cell, COLUMN_DOMAIN, SIZE_MAX);
        if (has_cell(&parser, COLUMN_JOB_COUNT))
            ok = reserve_counted_jobs(&parser, error);
    }
    if (ok)
        ok = rows_read_all(&parser.rows, name, read_row, &parser, error);
    if (ok && table->jobs == 0)
        ok = REFUSE(error, "%s: there are no jobs below the header", name);
    free(parser.rows.storage);
    if (!ok)
        job_table_free(table);
    return ok;
}
