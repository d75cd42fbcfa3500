#include "telemetry/job_map.h"

#include "base/array.h"
#include "text/heading_unit.h"
#include "text/numeral.h"
#include "text/textfile.h"

#include <fnmatch.h>

enum { DEVICE, JOB, GPUS, OFFSET, FIELDS, MAX_ROWS = 10000, MAX_BYTES = 16000000 };
#define MAX_GPUS 1e9
#define MAX_OFFSET 1e10

typedef struct {
    RowReader rows;
    bool has_header;
    size_t cell[FIELDS], width;
    Unit offset_unit;
    char decimal_mark;
    JobMap *map;
} MapParser;

static size_t field_of(const char *heading)
{
    static const char *const words[FIELDS][5] = {
        [OFFSET] = {"offset", "clock"},
        [GPUS] = {"gpus", "total", "count", "size"},
        [JOB] = {"job"},
        [DEVICE] = {"device", "devices", "pattern", "gpu"}};
    size_t field = FIELDS;
    while (field > 0 && !heading_has_word(heading, words[field - 1]))
        field--;
    return field > 0 ? field - 1 : FIELDS;
}

/* Finds each field's column, if the row is a header. */
static bool find_fields(const RowReader *rows, size_t cell[FIELDS])
{
    for (size_t field = 0; field < FIELDS; field++)
        cell[field] = NO_COLUMN;
    for (size_t i = rows->count; i-- > 0;) {
        const size_t field = field_of(rows->cells[i]);
        if (field < FIELDS && !strpbrk(rows->cells[i], "0123456789*:"))
            cell[field] = i;
    }
    return cell[DEVICE] != NO_COLUMN && cell[JOB] != NO_COLUMN;
}

/* A delimiter that yields a known header beats one that only splits a row. */
enum { SCORE_COMMA = 1, SCORE_SPLITS, SCORE_HEADER };

/* Stops at the header, if there is one. Spaces split any title, which may well mention a GPU and a
   job, so with them only the first row that splits may be the header, and it earns no more. */
static size_t seek_header(RowReader *rows, void *context)
{
    MapParser *parser = context;
    size_t score = rows->delimiter == ',' ? SCORE_COMMA : 0;
    parser->has_header = false;
    for (size_t left = MAX_TITLE_ROWS; !parser->has_header && rows_skim(rows, &left);) {
        if (rows->count < 2)
            continue;
        score = SCORE_SPLITS;
        parser->has_header = find_fields(rows, parser->cell);
        if (rows->delimiter == ' ')
            return score;
    }
    return parser->has_header ? SCORE_HEADER : score;
}

/* Without a header, the columns are in the usual order. */
static bool read_header(MapParser *parser, const char *text, Error *error)
{
    RowReader *rows = &parser->rows;
    rows_find_delimiter(rows, text, seek_header, 1, parser);
    if (parser->has_header) {
        parser->width = rows->count;
        Phrase *headings = read_headings(rows);
        if (!headings)
            return OUT_OF_MEMORY(error);
        const Phrase offset = headings[min_size(parser->cell[OFFSET], parser->width)];
        free(headings);
        return heading_read_unit(offset.text, (UnitSet){SECONDS}, &parser->offset_unit, error);
    }
    for (size_t field = 0; field < FIELDS; field++)
        parser->cell[field] = field;
    rows_begin(rows, text, rows->delimiter);
    return true;
}

/* An empty cell leaves the value as it is. */
static bool read_number(MapParser *parser, size_t field, Unit unit, Dimension dimension,
                        double *value, Error *error)
{
    char *cell = rows_cell(&parser->rows, parser->cell[field]);
    Quantity quantity = {.number = *value};
    if (*cell &&
        !numeral_parse(cell, parser->decimal_mark, unit, (UnitSet){dimension}, &quantity, error))
        return WITHIN(error, field == OFFSET ? "offset" : "gpus");
    *value = quantity.number;
    return true;
}

static bool read_row(void *context, Error *error)
{
    MapParser *parser = context;
    JobMap *map = parser->map;
    const RowReader *rows = &parser->rows;
    const char *device = rows_cell(rows, parser->cell[DEVICE]);
    const char *job = rows_cell(rows, parser->cell[JOB]);
    if (rows->count > parser->width)
        return REFUSE(error, "the row has %zu cells, not %zu", rows->count, parser->width);
    if (!*device || !*job)
        return REFUSE(error, "a row needs a device and a job, as in 'node1:*,training'");
    if (strlen(device) >= JOB_NAME_SIZE || strlen(job) >= JOB_NAME_SIZE)
        return REFUSE(error, "a name is over the limit of %d bytes", JOB_NAME_SIZE - 1);
    MapRow row = {.gpus = NAN, .line = rows->line};
    memcpy(row.pattern, device, strlen(device) + 1);
    memcpy(row.job, job, strlen(job) + 1);
    if (!read_number(parser, GPUS, SI_UNIT, UNITLESS, &row.gpus, error) ||
        !read_number(parser, OFFSET, parser->offset_unit, SECONDS, &row.offset, error))
        return false;
    if (!isnan(row.gpus) && (row.gpus < 1 || row.gpus > MAX_GPUS || row.gpus != floor(row.gpus)))
        return REFUSE(error, "gpus must be a whole number from 1 to 1e9");
    if (fabs(row.offset) > MAX_OFFSET)
        return REFUSE(error, "the offset is over 1e10 s");
    if (map->count == MAX_ROWS)
        return REFUSE(error,
                      "there are over %d rows; a pattern such as 'node1:*' covers many devices",
                      MAX_ROWS);
    if (!array_reserve(&map->rows, &map->capacity, map->count + 1, sizeof row))
        return OUT_OF_MEMORY(error);
    map->rows[map->count++] = row;
    return true;
}

static bool matches(const MapRow *row, const char *device)
{
    const char *index = strchr(device, ':');
    return fnmatch(row->pattern, device, FNM_CASEFOLD) == 0 ||
           (index && fnmatch(row->pattern, index + 1, FNM_CASEFOLD) == 0);
}

const MapRow *job_map_find(const JobMap *map, const char *device)
{
    for (size_t i = 0; i < map->count; i++)
        if (matches(&map->rows[i], device))
            return &map->rows[i];
    return NULL;
}

static bool check_rows(const JobMap *map, const LoggedDevices *devices, Error *error)
{
    if (map->count == 0)
        return REFUSE(error, "%s: there are no rows like 'node1:*,training'", map->path);
    for (size_t i = 0; i < map->count; i++) {
        const MapRow *row = &map->rows[i];
        size_t device = 0;
        while (device < devices->count && !matches(row, devices->items[device].name))
            device++;
        if (device == devices->count) {
            Phrase names = {""};
            for (size_t k = 0; k < min_size(devices->count, 8); k++)
                phrase_append(&names, devices->items[k].name);
            return REFUSE(error, "%s:%zu: '%s' matches no device; their names are like %s",
                          map->path, row->line, row->pattern, names.text);
        }
        for (const MapRow *earlier = map->rows; earlier < row; earlier++)
            if (fabs(earlier->gpus - row->gpus) > 0 && strcmp(earlier->job, row->job) == 0)
                return REFUSE(error, "%s:%zu: '%s' has %.0f GPUs here, but %.0f on line %zu",
                              map->path, row->line, row->job, row->gpus, earlier->gpus,
                              earlier->line);
    }
    return true;
}

bool job_map_read(JobMap *map, const char *path, const LoggedDevices *devices, Error *error)
{
    *map = (JobMap){.path = path};
    char *text = textfile_read(path, MAX_BYTES, PLAIN_TEXT, error);
    if (!text)
        return false;
    MapParser parser = {.width = FIELDS, .offset_unit = SI_UNIT, .map = map};
    bool ok = read_header(&parser, text, error) || WITHIN(error, "%s", path);
    parser.decimal_mark = numeral_mark_ahead(&parser.rows, &parser.cell[GPUS], 2, SIZE_MAX);
    if (ok)
        ok = rows_read_all(&parser.rows, path, read_row, &parser, error);
    free(parser.rows.storage);
    free(text);
    return ok && check_rows(map, devices, error);
}
