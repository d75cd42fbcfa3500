#include "telemetry/log.h"

#include "base/array.h"
#include "telemetry/tidy.h"
#include "text/numeral.h"
#include "text/timestamp.h"

#include <math.h>
#include <search.h>

/* The rows with one value in the columns that name a device; it has a series for each of power. */
typedef struct Source {
    struct Source *follower; /* the source of the row that last came after one of these */
    size_t first_device, rows;
    char key[];
} Source;

typedef struct {
    Rows rows;
    Sheet sheet;
    Roles roles;
    char decimal_mark;
    const char *label;
    Devices *devices;
    LogFacts *facts;
    void *sources; /* a tree, by key */
    Source *latest;
    double last_time;
    size_t needed;            /* cells in a whole row */
    size_t last_length;       /* of the last cell of the row before */
    Error unreadable;         /* why the first row that was skipped was */
    double powers[MAX_CELLS]; /* of the current row */
} Reader;

Device *devices_add(Devices *devices, const char *label, const char *index, Series series,
                    Error *error)
{
    char *name = NULL;
    if (devices->count == MAX_DEVICES) {
        error_set(error, FAULT_INPUT,
                  "there are over %d devices; is the column that names them the "
                  "right one? See --device",
                  MAX_DEVICES);
    } else if (array_reserve(&devices->items, &devices->room, devices->count + 1, sizeof(Device)) &&
               asprintf(&name, "%s:%s", label, index) >= 0) {
        devices->items[devices->count] = (Device){name, 0, series};
        return &devices->items[devices->count++];
    } else {
        (void)OUT_OF_MEMORY(error);
    }
    free(series.samples);
    return NULL;
}

void devices_free(Devices *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        free(devices->items[i].name);
        free(devices->items[i].series.samples);
    }
    free(devices->items);
    *devices = (Devices){0};
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const Source *)a)->key, ((const Source *)b)->key);
}

static bool add_devices(Reader *reader, const char *key, Error *error)
{
    const ColumnSet *power = &reader->roles.power;
    for (size_t i = 0; i < power->count; i++) {
        const char *heading = reader->sheet.columns[power->at[i]].heading;
        int length = (int)strcspn(heading, "[(");
        while (length > 0 && heading[length - 1] == ' ')
            length--;
        char index[256];
        if (power->count == 1)
            snprintf(index, sizeof index, "%s", *key ? key : "0");
        else if (length > 0)
            snprintf(index, sizeof index, "%s%s%.*s", key, *key ? ":" : "", length, heading);
        else
            snprintf(index, sizeof index, "%s%s%zu", key, *key ? ":" : "", i);
        if (!devices_add(reader->devices, reader->label, index, (Series){0}, error))
            return false;
    }
    return true;
}

static Source *look_up(Reader *reader, const char *key, Error *error)
{
    Source *source = malloc(sizeof *source + strlen(key) + 1), **node = NULL;
    if (source) {
        *source = (Source){.first_device = reader->devices->count};
        memcpy(source->key, key, strlen(key) + 1);
        node = tsearch(source, &reader->sources, by_key);
    }
    if (node && *node == source)
        return add_devices(reader, key, error) ? source : NULL;
    free(source);
    if (!node)
        (void)OUT_OF_MEMORY(error);
    return node ? *node : NULL;
}

/* Devices nearly always come in the order that they came in before. */
static Source *source_of_row(Reader *reader, Error *error)
{
    char key[128], *end = key;
    for (size_t i = 0; i < reader->roles.device.count && end - key < 64; i++) {
        const char *cell = reader->rows.cells[reader->roles.device.at[i]];
        if (i > 0)
            *end++ = ':';
        cell += strncmp(cell, "GPU ", 4) == 0 ? 4 : 0;
        end = mempcpy(end, cell, strnlen(cell, 62));
    }
    *end = '\0';
    Source *source = reader->latest ? reader->latest->follower : NULL;
    if (!source || strcmp(source->key, key) != 0)
        source = look_up(reader, key, error);
    if (reader->latest)
        reader->latest->follower = source;
    return reader->latest = source;
}

static bool read_time(Reader *reader, double *time, Error *error)
{
    const Roles *roles = &reader->roles;
    char *cell = reader->rows.cells[roles->time], joined[96];
    if (reader->sheet.columns[roles->time].kind != HOLDS_STAMP) {
        Quantity quantity;
        if (!numeral_parse(cell, reader->decimal_mark, roles->time_unit, (Measure){SECONDS},
                           &quantity, error))
            return false;
        *time = quantity.number;
        return fabs(*time) < 1e12 ||
               REFUSE(error, "'%.40s' is no time in seconds; see --time-unit", cell);
    }
    if (roles->date != NO_COLUMN)
        snprintf(joined, sizeof joined, "%.40s %.40s", reader->rows.cells[roles->date], cell);
    const Stamp stamp = timestamp_parse(roles->date != NO_COLUMN ? joined : cell, time);
    if (stamp == STAMP_TIME_OF_DAY && reader->facts->rows > 0)
        *time = timestamp_after(*time, reader->last_time);
    reader->facts->is_dated |= stamp == STAMP_DATED;
    return stamp != STAMP_NONE || REFUSE(error, "'%.40s' is not a timestamp", cell);
}

/* NaN for a reading that is missing; loggers write a negative one for that too. */
static bool read_powers(Reader *reader, double *powers, Error *error)
{
    const ColumnSet *columns = &reader->roles.power;
    for (size_t i = 0; i < columns->count; i++) {
        char *cell = rows_cell(&reader->rows, columns->at[i]);
        Quantity quantity = {NAN, SCALE_SI};
        if ((numeral_starts(cell) || cell_kind(cell) != HOLDS_NOTHING) &&
            !numeral_parse(cell, reader->decimal_mark, reader->roles.units[i], (Measure){WATTS},
                           &quantity, error))
            return false;
        powers[i] = quantity.number >= 0 && quantity.number < 1e15 ? quantity.number : NAN;
    }
    return true;
}

/* A killed logger stops in mid-row, and perhaps in mid-number. */
static bool is_whole(Reader *reader, Error *error)
{
    const Rows *rows = &reader->rows;
    const size_t length = strlen(rows->cells[rows->count - 1]), before = reader->last_length;
    reader->last_length = length;
    if (rows->count < reader->needed || rows->count > reader->sheet.width ||
        (rows->delimiter == ' ' && rows->count < reader->sheet.width))
        return REFUSE(error, "it has %zu cells, not %zu", rows->count, reader->sheet.width);
    const ColumnSet *power = &reader->roles.power;
    return rows->position.next[-1] == '\n' || rows->count > power->at[power->count - 1] + 1 ||
           (rows->count == power->at[power->count - 1] + 1 && length >= before) ||
           REFUSE(error, "it may be cut short");
}

/* Tools repeat their header, and so do files that are joined end to end. */
static bool is_header(const Reader *reader)
{
    for (size_t i = 0; i < reader->rows.count; i++)
        if (numeral_starts(reader->rows.cells[i]))
            return reader->sheet.has_header &&
                   strcmp(reader->rows.cells[0], reader->sheet.columns->heading) == 0;
    return true;
}

static bool check_same_header(const Reader *reader, Error *error)
{
    const size_t place = reader->roles.power.at[0];
    const char *heading = reader->sheet.columns[place].heading;
    if (place < reader->rows.count && *reader->rows.cells[place] &&
        strncasecmp(heading, reader->rows.cells[place], strlen(reader->rows.cells[place])) == 0)
        return true;
    for (size_t i = 0; *heading && reader->rows.count > 1 && i < reader->rows.count; i++)
        if (strncasecmp(reader->rows.cells[i], "power", 5) == 0)
            return REFUSE(error, "a header with other columns starts here; split the file in two");
    return true;
}

static bool read_row(Reader *reader, RowState state, Error *error)
{
    LogFacts *facts = reader->facts;
    double time = 0, *powers = reader->powers;
    Error *why = facts->skipped ? error : &reader->unreadable;
    if (state == ROW_BROKEN)
        *why = *error;
    if (state == ROW_BROKEN || !is_whole(reader, why) ||
        (reader->roles.time != NO_COLUMN && !read_time(reader, &time, why)) ||
        !read_powers(reader, powers, why)) {
        if (state == ROW_READ && is_header(reader))
            return check_same_header(reader, error);
        facts->first_skipped_line =
            facts->skipped++ ? facts->first_skipped_line : reader->rows.line;
        return true;
    }
    Source *source = source_of_row(reader, error);
    if (!source)
        return false;
    facts->rows++;
    reader->last_time = time = reader->roles.time != NO_COLUMN ? time : (double)source->rows++;
    /* Missing readings keep their places until devices that take turns have been told apart. */
    for (size_t i = 0; i < reader->roles.power.count; i++)
        if (!series_add(&reader->devices->items[source->first_device + i].series, time, powers[i]))
            return OUT_OF_MEMORY(error);
    return true;
}

static Phrase titles_of(const Sheet *sheet, const ColumnSet *set)
{
    Phrase titles = {""};
    if (set->count > 4)
        snprintf(titles.text, sizeof titles.text, "%.100s to %.100s",
                 column_title(sheet, set->at[0]).text,
                 column_title(sheet, set->at[set->count - 1]).text);
    for (size_t i = 0; set->count <= 4 && i < set->count; i++)
        phrase_append(&titles, column_title(sheet, set->at[i]).text);
    return titles;
}

static void prepare(Reader *reader, const Overrides *overrides)
{
    const Roles *roles = &reader->roles;
    LogFacts *facts = reader->facts;
    ColumnSet numbers = roles->power;
    reader->needed = roles->time != NO_COLUMN ? roles->time + 1 : 1;
    if (roles->time != NO_COLUMN && numbers.count < MAX_CELLS)
        numbers.at[numbers.count++] = roles->time;
    for (size_t i = 0; i < roles->device.count; i++)
        reader->needed = max_size(reader->needed, roles->device.at[i] + 1);
    reader->rows.reads_comments = false;
    reader->decimal_mark = overrides->decimal_mark;
    if (!reader->decimal_mark && reader->rows.delimiter == ' ')
        reader->decimal_mark = '.'; /* only programs write those */
    if (!reader->decimal_mark)
        reader->decimal_mark =
            numeral_mark_ahead(&reader->rows, numbers.at, numbers.count, SAMPLE_ROWS);

    if (roles->time != NO_COLUMN)
        facts->time = column_title(&reader->sheet, roles->time);
    facts->device = titles_of(&reader->sheet, &roles->device);
    facts->power = titles_of(&reader->sheet, &roles->power);
    facts->unit = format_unit(roles->units[0], WATTS);
    facts->has_times = roles->time != NO_COLUMN;
    facts->may_be_averaged = roles->may_be_averaged;
}

static bool read_rows(Reader *reader, Warnings *warnings, Error *error)
{
    const LogFacts *facts = reader->facts;
    for (RowState state; (state = rows_next(&reader->rows, error)) != ROW_END;)
        if (!read_row(reader, state, error))
            return WITHIN(error, "%s:%zu", facts->path, reader->rows.line);
    if (facts->skipped > 1 + facts->rows / 4 || facts->rows == 0)
        return REFUSE(error,
                      "%s:%zu: %.600s (%zu of %zu rows cannot be read; see --decimal-mark, --time "
                      "and --power)",
                      facts->path, facts->first_skipped_line, reader->unreadable.message,
                      facts->skipped, facts->skipped + facts->rows);
    if (facts->skipped > 0)
        warnings_add(warnings, "%s:%zu: this row is skipped (%zu in all): %s", facts->path,
                     facts->first_skipped_line, facts->skipped, reader->unreadable.message);
    if (reader->roles.columns_unlike)
        warnings_add(warnings,
                     "%s: %s are added up as separate devices; if some are parts of others, choose "
                     "with --power",
                     facts->path, facts->power.text);
    if (reader->roles.power_guessed)
        warnings_add(warnings, "%s: nothing says that %s is power; if it is not, use --power",
                     facts->path, facts->power.text);
    return true;
}

bool log_read(const char *text, const char *label, const Overrides *overrides, Devices *devices,
              LogFacts *facts, Warnings *warnings, Error *error)
{
    Devices own = {0};
    Reader reader = {.label = label, .devices = &own, .facts = facts};
    bool ok = (sheet_survey(&reader.sheet, &reader.rows, text, error) &&
               roles_find(&reader.roles, &reader.sheet, overrides, error)) ||
              WITHIN(error, "%s", facts->path);
    if (ok)
        prepare(&reader, overrides);
    const Tidying tidying = {label, overrides, reader.roles.power.count == 1,
                             reader.roles.unit_assumed};
    ok = ok && read_rows(&reader, warnings, error) &&
         (tidy_log(&own, &tidying, devices, facts, warnings, error) ||
          WITHIN(error, "%s", facts->path));
    tdestroy(reader.sources, free);
    devices_free(&own);
    free(reader.sheet.columns);
    rows_free(&reader.rows);
    return ok;
}
