#include "telemetry/table_log.h"

#include "telemetry/device_keys.h"
#include "telemetry/devices.h"
#include "telemetry/power_columns.h"
#include "telemetry/repeated_header.h"
#include "telemetry/tools.h"
#include "text/heading.h"
#include "text/numeral.h"
#include "text/timestamp.h"

enum { MAX_KEY = 1000, MAX_TITLES = 4 };

typedef struct {
    Log *log;
    RowReader rows;
    LogLayout layout;
    ColumnRoles roles;
    PowerColumns power;
    char decimal_mark;
    size_t cells_needed;
    DeviceKeys keys; /* each has a device for each of `power` */
    double last_time;
    size_t last_length; /* of the last cell of the row before */
    size_t partition_rows, first_skipped_line;
    Error why_skipped;
    char stamp_text[128]; /* the last that was read, as a poll's rows often share one */
    Timestamp stamp;
    double time, watts[MAX_CELLS]; /* of the current row */
} LogReader;

static bool add_devices(LogReader *reader, const char *key, Error *error)
{
    Log *log = reader->log;
    const PowerColumns *power = &reader->power;
    for (size_t i = 0, added = 0; i < power->set.count; i++) {
        if (power->device_of[i] < added)
            continue;
        const LogColumn *column = &reader->layout.columns[power->set.at[i]];
        Phrase name = column->labelled;
        if (!name.text[0] && power->set.count > 1)
            name = heading_without_unit(column->heading);
        if (!name.text[0] && (power->set.count > 1 || !*key))
            name = phrase_format("%zu", i);
        const Phrase index =
            phrase_format("%s%s%s", key, *key && name.text[0] ? ":" : "", name.text);
        if (!devices_add(&log->raw, log->summary, index.text, error))
            return false;
        added++;
    }
    return true;
}

static bool find_key(LogReader *reader, DeviceKey **key, Error *error)
{
    char text[MAX_KEY + 2], *end = text;
    for (size_t i = 0; i < reader->roles.device.count; i++) {
        const char *cell = reader->rows.cells[reader->roles.device.at[i]];
        cell += strncmp(cell, "GPU ", 4) == 0 ? 4 : 0;
        if ((size_t)(end - text) + strlen(cell) > MAX_KEY)
            return REFUSE(error, "a device's name is over the limit of %d bytes", MAX_KEY);
        if (i > 0)
            *end++ = ':';
        end = stpcpy(end, cell);
    }
    *end = '\0';
    *key = device_keys_find(&reader->keys, text);
    if (!*key)
        return OUT_OF_MEMORY(error);
    if ((*key)->has_devices)
        return true;
    (*key)->has_devices = true;
    (*key)->first_device = reader->log->raw.count;
    return add_devices(reader, text, error);
}

static bool read_stamp(LogReader *reader, const char *cell, Error *error)
{
    if (!*cell || strcmp(cell, reader->stamp_text) != 0) {
        Timestamp stamp;
        const char *rest = timestamp_scan(cell, &stamp);
        if (!rest || *rest || strlen(cell) >= sizeof reader->stamp_text)
            return REFUSE(error, "'%.40s' is not a timestamp", cell);
        memcpy(reader->stamp_text, cell, strlen(cell) + 1);
        reader->stamp = stamp;
        reader->log->summary->has_unknown_zone |= stamp.has_unknown_zone;
    }
    reader->time = reader->stamp.seconds;
    if (reader->stamp.kind == STAMP_TIME_OF_DAY && reader->log->summary->rows > 0)
        reader->time = timestamp_after(reader->time, reader->last_time);
    return true;
}

static bool read_time(LogReader *reader, Error *error)
{
    const ColumnRoles *roles = &reader->roles;
    if (roles->time == NO_COLUMN && reader->log->summary->has_times) {
        reader->time = reader->log->added.of_line[reader->rows.line];
        return !isnan(reader->time) || REFUSE(error, "no time comes before it");
    }
    if (roles->time == NO_COLUMN)
        return true;
    char *cell = reader->rows.cells[roles->time];
    if (roles->date != NO_COLUMN)
        return read_stamp(
            reader, phrase_format("%s %s", reader->rows.cells[roles->date], cell).text, error);
    if (reader->layout.columns[roles->time].kind == HOLDS_STAMP)
        return read_stamp(reader, cell, error);
    Quantity quantity;
    if (!numeral_parse(cell, reader->decimal_mark, roles->time_unit, (UnitSet){SECONDS}, &quantity,
                       error))
        return false;
    if (fabs(quantity.number) >= MAX_SECONDS)
        return REFUSE(error, "'%.40s' is no time in seconds; see --time-unit", cell);
    reader->time =
        roles->has_serial_days ? timestamp_from_serial(quantity.number) : quantity.number;
    return true;
}

/* NaN for a reading that is missing. */
static bool read_watts(LogReader *reader, Error *error)
{
    const PowerColumns *power = &reader->power;
    for (size_t i = 0; i < power->device_count; i++)
        reader->watts[i] = NAN;
    for (size_t i = 0; i < power->set.count; i++) {
        char *cell = rows_cell(&reader->rows, power->set.at[i]);
        if (!numeral_starts(cell) && cell_kind(cell) == HOLDS_NOTHING)
            continue;
        Quantity watts;
        if (!numeral_parse(cell, reader->decimal_mark, power->units[i], (UnitSet){WATTS}, &watts,
                           error))
            return false;
        if (isnan(reader->watts[power->device_of[i]]))
            reader->watts[power->device_of[i]] = watts.number;
    }
    return true;
}

/* A killed logger stops in mid-row, and perhaps in mid-number. */
static bool check_whole(LogReader *reader, Error *error)
{
    const RowReader *rows = &reader->rows;
    const size_t length = strlen(rows->cells[rows->count - 1]), before = reader->last_length;
    reader->last_length = length;
    const size_t to_last_power = reader->power.set.at[reader->power.set.count - 1] + 1;
    /* A row with no cell for its one reading may have lost its time instead. */
    const bool lacks_power =
        reader->power.set.count == 1 && rows->count + rows->dropped < to_last_power;
    if (lacks_power || rows->count < reader->cells_needed || rows->count > reader->layout.width)
        return REFUSE(error, "it has %zu cells, not %zu", rows->count, reader->layout.width);
    if (rows->position.next[-1] != '\n' &&
        (rows->count < to_last_power || (rows->count == to_last_power && length < before)))
        return REFUSE(error, "it may be cut short");
    return true;
}

static bool store_row(LogReader *reader, Error *error)
{
    const ColumnRoles *roles = &reader->roles;
    if (roles->partition_name != NO_COLUMN &&
        names_a_partition(reader->layout.columns[roles->partition_name].heading,
                          reader->rows.cells[roles->partition_name])) {
        reader->partition_rows++;
        return true;
    }
    DeviceKey *key;
    if (!find_key(reader, &key, error))
        return false;
    if (roles->partition != NO_COLUMN &&
        !is_first_partition(key, rows_cell(&reader->rows, roles->partition))) {
        reader->partition_rows++;
        return true;
    }
    reader->log->summary->rows++;
    reader->last_time = reader->time;
    /* Missing readings keep their places until devices that take turns have been told apart. */
    for (size_t i = 0; i < reader->power.device_count; i++)
        if (!series_add(&reader->log->raw.items[key->first_device + i].series, reader->time,
                        reader->watts[i]))
            return OUT_OF_MEMORY(error);
    return true;
}

/* Stores the row, or skips it. For a broken one, `error` comes in with the reason. */
static bool read_row(LogReader *reader, RowState state, Error *error)
{
    const RowReader *rows = &reader->rows;
    if (state == ROW_READ && !rows->is_comment && check_whole(reader, error) &&
        read_time(reader, error) && read_watts(reader, error))
        return store_row(reader, error);
    if (state == ROW_READ && is_row_of_words(rows, &reader->layout))
        return follow_header(rows, &reader->layout, reader->log->overrides, &reader->roles,
                             &reader->power, error);
    if (!rows->is_comment && reader->log->summary->skipped++ == 0) {
        reader->why_skipped = *error;
        reader->first_skipped_line = rows->line;
    }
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
    reader->rows.reads_comments = false;
    const char mark = numeral_mark_ahead(&reader->rows, numbers.at, numbers.count, SAMPLE_ROWS);
    reader->rows.reads_comments = true;
    return mark;
}

static bool read_header(LogReader *reader, Error *error)
{
    const LogOverrides *overrides = reader->log->overrides;
    LogLayout *layout = &reader->layout;
    ColumnRoles *roles = &reader->roles;
    if (!log_layout_find(layout, &reader->rows, reader->log->text, error) ||
        !roles_find(roles, layout, overrides, error) ||
        !power_columns_find(&reader->power, layout, roles, overrides, error))
        return false;
    /* Spaces cannot show which cell is empty, so with them a row needs every one. */
    for (size_t k = 0; k < layout->width; k++)
        if ((column_has_role(roles, k) && k != roles->partition) || reader->rows.delimiter == ' ')
            reader->cells_needed = k + 1;
    reader->decimal_mark = overrides->decimal_mark;
    if (!reader->decimal_mark)
        reader->decimal_mark = find_decimal_mark(reader);

    LogSummary *summary = reader->log->summary;
    if (roles->time != NO_COLUMN)
        summary->time = column_title(layout, roles->time);
    else if (reader->log->added.of_line && !overrides->time)
        summary->time = (Phrase){ADDED_TIMES};
    summary->has_times = summary->time.text[0];
    summary->device = brief_titles(layout, &roles->device);
    summary->power = brief_titles(layout, &reader->power.set);
    summary->unit = format_unit(reader->power.units[0], WATTS);
    summary->is_wide = reader->power.set.count > 1;
    summary->is_guessed = reader->power.are_guessed;
    summary->unit_assumed = reader->power.unit_assumed;
    summary->may_be_averaged = reader->power.may_be_averaged;
    return true;
}

static void add_warnings(const LogReader *reader)
{
    const LogSummary *summary = reader->log->summary;
    Warnings *warnings = reader->log->warnings;
    if (summary->skipped > 0)
        warnings_add(warnings, "%s:%zu: this row is skipped (%zu in all): %s", summary->path,
                     reader->first_skipped_line, summary->skipped, reader->why_skipped.message);
    if (reader->power.are_unlike)
        warnings_add(warnings,
                     "%s: %s are added up as separate devices; if some are parts of others, choose "
                     "with --power",
                     summary->path, summary->power.text);
    if (reader->partition_rows > 0 || reader->power.device_count < reader->power.set.count)
        warnings_add(warnings, "%s: partitions repeat their GPU's reading, which is counted once",
                     summary->path);
    if (reader->roles.has_serial_days && !reader->log->overrides->time_unit)
        warnings_add(
            warnings,
            "%s: %s is taken for a spreadsheet's count of days; if it is not, give --time-unit",
            summary->path, summary->time.text);
}

static bool read_rows(LogReader *reader, Error *error)
{
    const LogSummary *summary = reader->log->summary;
    RowReader *rows = &reader->rows;
    for (RowState state = rows_next(rows, error); state != ROW_END; state = rows_next(rows, error))
        if (!read_row(reader, state, error))
            return WITHIN(error, "%s:%zu", summary->path, rows->line);
    if (summary->rows == 0 && reader->partition_rows > 0)
        return REFUSE(error,
                      "%s: it has only partitions, and does not say of which GPUs; log whole GPUs, "
                      "with: %s",
                      summary->path, LOG_COMMAND);
    if (summary->skipped > 1 + summary->rows / 4 || summary->rows == 0)
        return REFUSE(error,
                      "%s:%zu: %.600s (%zu of %zu rows cannot be read; see --decimal-mark, --time "
                      "and --power)",
                      summary->path, summary->skipped ? reader->first_skipped_line : 0,
                      reader->why_skipped.message, summary->skipped,
                      summary->skipped + summary->rows);
    add_warnings(reader);
    return true;
}

bool table_log_read(Log *log, Error *error)
{
    LogReader reader = {.log = log};
    bool ok = read_header(&reader, error);
    if (ok)
        ok = read_rows(&reader, error);
    else
        error_prefix(error, "%s", log->summary->path);
    device_keys_free(&reader.keys);
    free(reader.layout.columns);
    free(reader.layout.hashes);
    free(reader.rows.storage);
    return ok;
}
