#include "scenario/points_file.h"

#include "scenario/read.h"
#include "scenario/value.h"
#include "text/heading_unit.h"
#include "text/numeral.h"
#include "text/textfile.h"

enum { MAX_TABLE_BYTES = 64000000 };

typedef struct {
    const Key *key;
    size_t cell;
    Unit unit;
    Quantity *values;
} KeyColumn;

typedef struct {
    Scenario *scenario;
    RowReader rows;
    TextPosition header;
    KeyColumn columns[MAX_SWEEP_AXES - 1];
    size_t column_count, width, row_count;
    char decimal_mark;
} PointsParser;

/* A heading may also name its key as a result's axes do, with "_" for ".". */
static const Key *key_of_heading(const Scenario *scenario, const char *heading, Error *error)
{
    Phrase name = heading_without_unit(heading);
    for (size_t length = strlen(name.text); length > 0 && name.text[length - 1] == ' ';)
        name.text[--length] = '\0';
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden && strcasecmp(name.text, key_flat_name(key).text) == 0)
            return key;
    return scenario_find_key(scenario, name.text, error);
}

/* The header is the first of the top rows that names the most keys, and this is how many. */
static size_t seek_header(RowReader *rows, void *context)
{
    PointsParser *parser = context;
    size_t most = 0;
    for (size_t left = MAX_TITLE_ROWS; rows_skim(rows, &left);) {
        size_t named = 0;
        for (size_t i = 0; i < rows->count; i++)
            named += !numeral_starts(rows->cells[i]) &&
                     key_of_heading(parser->scenario, rows->cells[i], &(Error){0});
        if (named > most) {
            most = named;
            parser->header = rows->start;
        }
    }
    return most;
}

static bool add_column(PointsParser *parser, size_t cell, const char *heading, Error *error)
{
    /* Any other heading may be a misspelt key, which must not be left out in silence. */
    if (word_index(heading, WORDS("", "row", "name", "note", "notes", "comment")) >= 0)
        return true;
    const Key *key = key_of_heading(parser->scenario, heading, error);
    if (!key)
        return false;
    if (!check_sweepable(key, error))
        return WITHIN(error, "%s", key->name);
    for (size_t i = 0; i < parser->column_count; i++)
        if (parser->columns[i].key == key)
            return REFUSE(error, "two columns are headed %s", key->name);
    if (parser->column_count == COUNT_OF(parser->columns))
        return REFUSE(error, "a table has at most %zu keys", COUNT_OF(parser->columns));
    KeyColumn *column = &parser->columns[parser->column_count++];
    *column = (KeyColumn){.key = key,
                          .cell = cell,
                          .unit = key_bare_unit(key),
                          .values = calloc(MAX_TABLE_ROWS, sizeof(Quantity))};
    if (!column->values)
        return OUT_OF_MEMORY(error);
    /* The words of a key, such as "min" or "bytes", are no unit. */
    const Phrase plain = plain_form(heading);
    const char *bracket = strchr(plain.text, '(');
    if (!bracket || key->type == KEY_CHOICE)
        return true;
    const Phrase symbol = phrase_format("%.*s", (int)strcspn(bracket + 1, ")"), bracket + 1);
    if (word_index(symbol.text, WORDS("", "-", "1")) >= 0)
        return true;
    return unit_parse(symbol.text, key->units, &column->unit, error) ||
           WITHIN(error, "%s", key->name);
}

static bool read_header(PointsParser *parser, const char *text, Error *error)
{
    RowReader *rows = &parser->rows;
    if (!rows_find_delimiter(rows, text, seek_header, 1, parser)) {
        if (!rows_check_width(rows, error))
            return false;
        return REFUSE(error,
                      "no heading is a key, such as throttle.gain; 'capsync keys' lists them");
    }
    rows->position = parser->header;
    if (rows_next(rows, error) != ROW_READ)
        return false;
    parser->width = rows->count;
    Phrase *headings = read_headings(rows);
    bool ok = headings || OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < parser->width; i++)
        ok = add_column(parser, i, headings[i].text, error);
    free(headings);
    size_t cells[COUNT_OF(parser->columns)];
    for (size_t i = 0; i < parser->column_count; i++)
        cells[i] = parser->columns[i].cell;
    if (ok)
        parser->decimal_mark = numeral_mark_ahead(rows, cells, parser->column_count, SIZE_MAX);
    return ok;
}

static bool read_cell(const PointsParser *parser, const KeyColumn *column, Error *error)
{
    char *cell = rows_cell(&parser->rows, column->cell);
    Quantity *value = &column->values[parser->row_count];
    if (column->key->type == KEY_CHOICE || !numeral_starts(cell))
        return value_parse(column->key, cell, value, error);
    return numeral_parse(cell, parser->decimal_mark, column->unit, column->key->units, value,
                         error) &&
           value_check(column->key, *value, error);
}

static bool read_point(void *context, Error *error)
{
    PointsParser *parser = context;
    if (parser->row_count == MAX_TABLE_ROWS)
        return REFUSE(error, "a table has at most %d rows", MAX_TABLE_ROWS);
    if (parser->rows.count > parser->width)
        return REFUSE(error, "this row has %zu cells, but the header has %zu%s", parser->rows.count,
                      parser->width, rows_width_hint(&parser->rows));
    for (size_t i = 0; i < parser->column_count; i++)
        if (!read_cell(parser, &parser->columns[i], error))
            return WITHIN(error, "%s", parser->columns[i].key->name);
    parser->row_count++;
    return true;
}

static bool parse_points(PointsParser *parser, const char *text, const char *path, Error *error)
{
    if (!read_header(parser, text, error))
        return WITHIN(error, "%s", path);
    if (!rows_read_all(&parser->rows, path, read_point, parser, error))
        return false;
    if (parser->row_count == 0)
        return REFUSE(error, "%s has no rows below its header", path);
    scenario_drop_axis(parser->scenario, KEY(row));
    for (size_t i = 0; i < parser->column_count; i++) {
        const KeyColumn *column = &parser->columns[i];
        SweepAxis axis;
        if (!axis_from_column(&axis, column->key, column->values, parser->row_count, error) ||
            !scenario_add_column(parser->scenario, axis, error))
            return WITHIN(error, "%s: %s", path, column->key->name);
    }
    return true;
}

bool scenario_read_points(Scenario *scenario, const char *path, Error *error)
{
    char *text = textfile_read(path, MAX_TABLE_BYTES, PLAIN_TEXT, error);
    if (!text)
        return false;
    PointsParser parser = {.scenario = scenario};
    const bool ok = parse_points(&parser, text, path, error);
    for (size_t i = 0; i < parser.column_count; i++)
        free(parser.columns[i].values);
    free(parser.rows.storage);
    free(text);
    return ok;
}
