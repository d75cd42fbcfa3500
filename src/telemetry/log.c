#include "telemetry/log.h"

#include "telemetry/power_columns.h"
#include "text/heading.h"
#include "text/numeral.h"
#include "text/timestamp.h"

#include <search.h>
#include <string.h>

#define MAX_SECONDS 1e12
#define MAX_WATTS 1e15
enum { MAX_KEY_PART = 62, MAX_TITLES = 4 };

/* One value of the columns that name a device. It has a device for each column of power. */
typedef struct DeviceKey {
    char text[2 * (MAX_KEY_PART + 2)];
    size_t first_device;
    struct DeviceKey *follower; /* that of the row that last came after one with this key */
} DeviceKey;

typedef struct {
    RowReader rows;
    LogLayout layout;
    ColumnRoles roles;
    PowerColumns power;
    char decimal_mark;
    size_t cells_needed;
    Devices *devices;
    LogSummary *summary;
    void *keys; /* a tree for tsearch */
    DeviceKey *last_key;
    double last_time;
    size_t last_length; /* of the last cell of the row before */
    size_t first_skipped_line;
    Error why_skipped;
    double time, watts[MAX_CELLS]; /* of the current row */
} LogReader;

static int by_text(const void *a, const void *b)
{
    return strcmp(((const DeviceKey *)a)->text, ((const DeviceKey *)b)->text);
}

static bool add_devices(LogReader *reader, const char *key, Error *error)
{
    const ColumnSet *power = &reader->power.set;
    if (power->count == 1)
        return devices_add(reader->devices, reader->summary, *key ? key : "0", error);
    for (size_t i = 0; i < power->count; i++) {
        Phrase name = heading_without_unit(reader->layout.columns[power->at[i]].heading);
        if (!name.text[0])
            name = phrase_format("%zu", i);
        const Phrase index = phrase_format("%s%s%s", key, *key ? ":" : "", name.text);
        if (!devices_add(reader->devices, reader->summary, index.text, error))
            return false;
    }
    return true;
}

static DeviceKey *find_or_add_key(LogReader *reader, const DeviceKey *key, Error *error)
{
    DeviceKey **known = tfind(key, &reader->keys, by_text);
    if (known)
        return *known;
    DeviceKey *copy = malloc(sizeof *copy);
    if (copy)
        *copy = *key;
    if (!copy || !tsearch(copy, &reader->keys, by_text)) {
        free(copy);
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    if (!add_devices(reader, key->text, error))
        return NULL;
    return copy;
}

static DeviceKey *key_of_row(LogReader *reader, Error *error)
{
    DeviceKey key = {.first_device = reader->devices->count};
    char *end = key.text;
    for (size_t i = 0; i < reader->roles.device.count && end - key.text <= MAX_KEY_PART + 1; i++) {
        const char *cell = reader->rows.cells[reader->roles.device.at[i]];
        if (i > 0)
            *end++ = ':';
        cell += strncmp(cell, "GPU ", 4) == 0 ? 4 : 0;
        end = mempcpy(end, cell, strnlen(cell, MAX_KEY_PART));
    }
    /* Devices nearly always come in the same order. With thousands, a search costs a third more. */
    DeviceKey *found = reader->last_key ? reader->last_key->follower : NULL;
    if (!found || by_text(found, &key) != 0)
        found = find_or_add_key(reader, &key, error);
    if (reader->last_key)
        reader->last_key->follower = found;
    reader->last_key = found;
    return found;
}

static bool read_time(LogReader *reader, Error *error)
{
    const ColumnRoles *roles = &reader->roles;
    if (roles->time == NO_COLUMN)
        return true;
    char *cell = reader->rows.cells[roles->time], joined[96];
    if (reader->layout.columns[roles->time].kind != HOLDS_STAMP) {
        Quantity quantity;
        if (!numeral_parse(cell, reader->decimal_mark, roles->time_unit, (UnitSet){SECONDS},
                           &quantity, error))
            return false;
        if (fabs(quantity.number) >= MAX_SECONDS)
            return REFUSE(error, "'%.40s' is no time in seconds; see --time-unit", cell);
        reader->time = quantity.number;
        return true;
    }
    if (roles->date != NO_COLUMN)
        snprintf(joined, sizeof joined, "%.40s %.40s", reader->rows.cells[roles->date], cell);
    const TimestampKind stamp =
        timestamp_parse(roles->date != NO_COLUMN ? joined : cell, &reader->time);
    if (stamp == STAMP_NONE)
        return REFUSE(error, "'%.40s' is not a timestamp", cell);
    if (stamp == STAMP_TIME_OF_DAY && reader->summary->rows > 0)
        reader->time = timestamp_after(reader->time, reader->last_time);
    return true;
}

/* NaN for a reading that is missing; loggers write a negative one for that too. */
static bool read_watts(LogReader *reader, Error *error)
{
    for (size_t i = 0; i < reader->power.set.count; i++) {
        char *cell = rows_cell(&reader->rows, reader->power.set.at[i]);
        Quantity watts = {.number = NAN};
        if ((numeral_starts(cell) || cell_kind(cell) != HOLDS_NOTHING) &&
            !numeral_parse(cell, reader->decimal_mark, reader->power.units[i], (UnitSet){WATTS},
                           &watts, error))
            return false;
        reader->watts[i] = watts.number >= 0 && watts.number < MAX_WATTS ? watts.number : NAN;
    }
    return true;
}

/* A killed logger stops in mid-row, and perhaps in mid-number. */
static bool check_whole(LogReader *reader, Error *error)
{
    const RowReader *rows = &reader->rows;
    const size_t length = strlen(rows->cells[rows->count - 1]), before = reader->last_length;
    reader->last_length = length;
    if (rows->count < reader->cells_needed || rows->count > reader->layout.width)
        return REFUSE(error, "it has %zu cells, not %zu", rows->count, reader->layout.width);
    const size_t to_last_power = reader->power.set.at[reader->power.set.count - 1] + 1;
    if (rows->position.next[-1] != '\n' &&
        (rows->count < to_last_power || (rows->count == to_last_power && length < before)))
        return REFUSE(error, "it may be cut short");
    return true;
}

/* Tools repeat their header, and so do files that are joined end to end. */
static bool is_header(const LogReader *reader)
{
    for (size_t i = 0; i < reader->rows.count; i++)
        if (numeral_starts(reader->rows.cells[i]))
            return reader->layout.has_header &&
                   strcmp(reader->rows.cells[0], reader->layout.columns->heading) == 0;
    return true;
}

static bool check_same_header(const LogReader *reader, Error *error)
{
    const char *heading = reader->layout.columns[reader->power.set.at[0]].heading;
    const char *cell = rows_cell(&reader->rows, reader->power.set.at[0]);
    if (!*heading || reader->rows.count < 2 ||
        (*cell && strncasecmp(heading, cell, strlen(cell)) == 0))
        return true;
    for (size_t i = 0; i < reader->rows.count; i++)
        if (strncasecmp(reader->rows.cells[i], "power", 5) == 0)
            return REFUSE(error, "a header with other columns starts here; split the file in two");
    return true;
}

static bool store_row(LogReader *reader, Error *error)
{
    const DeviceKey *key = key_of_row(reader, error);
    if (!key)
        return false;
    reader->summary->rows++;
    reader->last_time = reader->time;
    /* Missing readings keep their places until devices that take turns have been told apart. */
    for (size_t i = 0; i < reader->power.set.count; i++)
        if (!series_add(&reader->devices->items[key->first_device + i].series, reader->time,
                        reader->watts[i]))
            return OUT_OF_MEMORY(error);
    return true;
}

/* Stores the row, or skips it. For a broken one, `error` comes in with the reason. */
static bool read_row(LogReader *reader, RowState state, Error *error)
{
    if (state == ROW_READ && check_whole(reader, error) && read_time(reader, error) &&
        read_watts(reader, error))
        return store_row(reader, error);
    if (reader->summary->skipped == 0) {
        reader->why_skipped = *error;
        reader->first_skipped_line = reader->rows.line;
    }
    if (state == ROW_READ && is_header(reader))
        return check_same_header(reader, error);
    reader->summary->skipped++;
    return true;
}

static Phrase brief_titles(const LogLayout *layout, const ColumnSet *set)
{
    if (set->count <= MAX_TITLES)
        return column_titles(layout, set);
    return phrase_format("%.100s to %.100s", column_title(layout, set->at[0]).text,
                         column_title(layout, set->at[set->count - 1]).text);
}

static char find_decimal_mark(LogReader *reader)
{
    if (reader->rows.delimiter == ' ')
        return '.'; /* only programs part columns with spaces */
    ColumnSet numbers = reader->power.set;
    if (reader->roles.time != NO_COLUMN && numbers.count < MAX_CELLS)
        numbers.at[numbers.count++] = reader->roles.time;
    return numeral_mark_ahead(&reader->rows, numbers.at, numbers.count, SAMPLE_ROWS);
}

static bool read_header(LogReader *reader, const char *text, const LogOverrides *overrides,
                        Error *error)
{
    LogLayout *layout = &reader->layout;
    ColumnRoles *roles = &reader->roles;
    if (!log_layout_find(layout, &reader->rows, text, error) ||
        !roles_find(roles, layout, overrides, error) ||
        !power_columns_find(&reader->power, layout, roles, overrides, error))
        return false;
    /* Spaces cannot show which cell is empty, so with them a row needs every one. */
    for (size_t k = 0; k < layout->width; k++)
        if (column_has_role(roles, k) || reader->rows.delimiter == ' ')
            reader->cells_needed = k + 1;
    reader->rows.reads_comments = false;
    reader->decimal_mark = overrides->decimal_mark;
    if (!reader->decimal_mark)
        reader->decimal_mark = find_decimal_mark(reader);

    LogSummary *summary = reader->summary;
    summary->has_times = roles->time != NO_COLUMN;
    if (summary->has_times)
        summary->time = column_title(layout, roles->time);
    summary->device = brief_titles(layout, &roles->device);
    summary->power = brief_titles(layout, &reader->power.set);
    summary->unit = format_unit(reader->power.units[0], WATTS);
    summary->is_wide = reader->power.set.count > 1;
    summary->unit_assumed = reader->power.unit_assumed;
    summary->may_be_averaged = reader->power.may_be_averaged;
    return true;
}

static bool read_rows(LogReader *reader, Warnings *warnings, Error *error)
{
    const LogSummary *summary = reader->summary;
    RowReader *rows = &reader->rows;
    for (RowState state = rows_next(rows, error); state != ROW_END; state = rows_next(rows, error))
        if (!read_row(reader, state, error))
            return WITHIN(error, "%s:%zu", summary->path, rows->line);
    if (summary->skipped > 1 + summary->rows / 4 || summary->rows == 0)
        return REFUSE(error,
                      "%s:%zu: %.600s (%zu of %zu rows cannot be read; see --decimal-mark, --time "
                      "and --power)",
                      summary->path, summary->skipped ? reader->first_skipped_line : 0,
                      reader->why_skipped.message, summary->skipped,
                      summary->skipped + summary->rows);
    if (summary->skipped > 0)
        warnings_add(warnings, "%s:%zu: this row is skipped (%zu in all): %s", summary->path,
                     reader->first_skipped_line, summary->skipped, reader->why_skipped.message);
    if (reader->power.are_unlike)
        warnings_add(warnings,
                     "%s: %s are added up as separate devices; if some are parts of others, choose "
                     "with --power",
                     summary->path, summary->power.text);
    if (reader->power.are_guessed)
        warnings_add(warnings, "%s: nothing says that %s is power; if it is not, use --power",
                     summary->path, summary->power.text);
    return true;
}

bool log_read(const char *text, const LogOverrides *overrides, Devices *devices,
              LogSummary *summary, Warnings *warnings, Error *error)
{
    LogReader reader = {.devices = devices, .summary = summary};
    bool ok = read_header(&reader, text, overrides, error);
    if (ok)
        ok = read_rows(&reader, warnings, error);
    else
        error_prefix(error, "%s", summary->path);
    tdestroy(reader.keys, free);
    free(reader.layout.columns);
    free(reader.rows.storage);
    return ok;
}
