#include "fleet/job_columns.h"

#include "text/heading_unit.h"

#include <ctype.h>

const char *const column_names[FILE_COLUMNS] = {
    [COLUMN_PERIOD] = "period",
    [COLUMN_DUTY] = "duty",
    [COLUMN_COMPUTE_POWER] = "compute_power",
    [COLUMN_COMM_POWER] = "comm_power",
    [COLUMN_JITTER] = "jitter",
    [COLUMN_PHASE] = "phase",
    [COLUMN_PRIORITY] = "priority",
    [COLUMN_PAUSE_EVERY] = "pause_every",
    [COLUMN_PAUSE_LENGTH] = "pause_length",
    [COLUMN_PAUSE_POWER] = "pause_power",
    [COLUMN_START] = "start",
    [COLUMN_STOP] = "stop",
    [COLUMN_IDLE_POWER] = "idle_power",
    [COLUMN_DOMAIN] = "domain",
    [COLUMN_JOB_COUNT] = "count",
    [COLUMN_SHARES] = "shares",
    [COLUMN_LEVELS] = "levels",
    [COLUMN_SUSCEPTIBILITY] = "susceptibility",
    [COLUMN_NAME] = "name",
};

const Key *column_key(size_t column)
{
    static const Key any = {.range = {-1e9, 1e9}};
    static const Key seconds = {.units = {.dimension = SECONDS}, .range = {0, 1e9}};
    const Key *const shared[FILE_COLUMNS] = {
        [COLUMN_PERIOD] = KEY(fleet.period),
        [COLUMN_DUTY] = KEY(fleet.duty),
        [COLUMN_COMPUTE_POWER] = KEY(fleet.compute_power),
        [COLUMN_COMM_POWER] = KEY(fleet.comm_power),
        [COLUMN_JITTER] = KEY(fleet.jitter),
        [COLUMN_PAUSE_EVERY] = KEY(pause.every),
        [COLUMN_PAUSE_LENGTH] = &seconds,
        [COLUMN_PAUSE_POWER] = KEY(pause.power),
        [COLUMN_START] = &seconds,
        [COLUMN_STOP] = &seconds,
        [COLUMN_IDLE_POWER] = KEY(fleet.idle_power),
        [COLUMN_JOB_COUNT] = KEY(fleet.jobs),
        [COLUMN_SHARES] = KEY(waveform.shares),
        [COLUMN_LEVELS] = KEY(waveform.levels),
        [COLUMN_SUSCEPTIBILITY] = KEY(waveform.susceptibility),
    };
    return shared[column] ? shared[column] : &any;
}

#define ITERATION_WORDS WORDS("iterations", "iteration", "iters", "steps")

/* What follows `name` in `cell`, whatever the letter case and the joints between words. */
static const char *after_name(const char *cell, const char *name)
{
    for (; *name; name++) {
        if (*name == '_')
            cell += strspn(cell, " _-.\n");
        else if (tolower((unsigned char)*cell++) != *name)
            return NULL;
    }
    return isalnum((unsigned char)*cell) ? NULL : cell;
}

/* "period (ms)" and "period_ms" are periods, "period_std" is not, and "period (kW)" is an error
   that the caller will report. */
static bool names_column(const char *name, size_t column)
{
    if (!column_names[column])
        return false;
    const char *rest = after_name(name, column_names[column]);
    if (!rest)
        return false;
    rest += strspn(rest, " _-/,");
    if (strncasecmp(rest, "in", 2) == 0 && strchr(" _", rest[2]))
        rest += strspn(rest + 2, " _") + 2;
    if (word_index(rest, WORDS("", "1", "cycles")) >= 0)
        return true;
    if (column == COLUMN_PAUSE_EVERY && word_index(rest, ITERATION_WORDS) >= 0)
        return true;
    const bool is_one_word =
        !strpbrk(rest, "_-/,.") && (!strchr(rest, ' ') || strlen(rest) == strlen("k W"));
    const HeadingUnit found = heading_unit(rest, column_key(column)->units, &(Unit){0});
    return is_one_word && (found == UNIT_FOUND || found == UNIT_AMBIGUOUS);
}

bool is_column_heading(const char *cell, size_t column)
{
    return names_column(heading_without_unit(cell).text, column);
}

static size_t column_of(const char *cell)
{
    const Phrase name = heading_without_unit(cell);
    size_t column = 0;
    while (column < FILE_COLUMNS && !names_column(name.text, column))
        column++;
    return column;
}

/* How much the row looks like the header: 0 without a period, else how many columns it names. */
static size_t header_score(const RowReader *rows)
{
    size_t known = 0;
    bool has_period = false;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t column = column_of(rows->cells[i]);
        known += column < FILE_COLUMNS;
        has_period |= column == COLUMN_PERIOD;
    }
    return has_period ? known : 0;
}

/* Notes where the row most like a header starts. A comma wins a tie, since "period (s),notes"
   passes for one heading with any other delimiter. */
static size_t find_best_header(RowReader *rows, void *start)
{
    size_t best = 0;
    for (size_t left = MAX_TITLE_ROWS; rows_skim(rows, &left);)
        if (header_score(rows) > best) {
            best = header_score(rows);
            *(TextPosition *)start = rows->start;
        }
    return best ? 2 * best + (rows->delimiter == ',') : 0;
}

static bool seek_header(RowReader *rows, const char *text, Error *error)
{
    TextPosition start;
    if (!rows_find_delimiter(rows, text, find_best_header, 1, &start)) {
        if (!rows_check_width(rows, error))
            return false;
        if (strcasestr(rows->position.next, "period"))
            return REFUSE(
                error,
                "the header must be within the first %d rows, which is the limit on title rows",
                MAX_TITLE_ROWS);
        return REFUSE(
            error,
            "no header row with a 'period' column; a fleet file starts like 'name,period,duty'");
    }
    rows->position = start;
    rows_next(rows, error);
    /* With one column there is nothing to delimit, so a comma is a decimal mark. */
    const char *rest = rows->position.next;
    if (rows->count == 1 && !strchr(rest, ';') && !strstr(rest, ",\n")) {
        rows->delimiter = ';';
        rows->position = start;
        rows_next(rows, error);
    }
    return true;
}

/* Headings such as "state" and "level" lie close to these names, and may mean something else. */
static bool has_everyday_name(size_t column)
{
    return (column >= COLUMN_PAUSE_EVERY && column <= COLUMN_IDLE_POWER) || column >= COLUMN_SHARES;
}

static bool note_unknown(const char *cell, const char *name, Warnings *warnings, Error *error)
{
    Suggestion misspelt = {.word = cell}, similar = {.word = cell};
    for (size_t column = 0; column < COLUMN_NAME; column++)
        if (column_names[column])
            suggestion_offer(has_everyday_name(column) ? &similar : &misspelt,
                             column_names[column]);
    if (misspelt.best)
        return REFUSE(error, "unknown column '%.40s'%s", cell,
                      suggestion_phrase(&misspelt, "").text);
    if (cell[0])
        warnings_add(warnings, "%s: the column '%.40s' is ignored%s", name, cell,
                     similar.best ? suggestion_phrase(&similar, "").text : "");
    return true;
}

static bool read_unit(FleetHeader *header, const char *cell, size_t column, Error *error)
{
    const Key *key = column_key(column);
    Unit *unit = &header->unit[column];
    if (key->counts_iterations && (heading_has_word(cell, ITERATION_WORDS) ||
                                   heading_unit(cell, key->units, unit) == UNIT_ABSENT)) {
        *unit = key_bare_unit(key);
        return true;
    }
    return heading_read_unit(cell, key->units, unit, error);
}

static bool read_heading(FleetHeader *header, const char *cell, size_t place, const char *name,
                         Warnings *warnings, Error *error)
{
    const size_t column = column_of(cell);
    if (column == FILE_COLUMNS)
        return note_unknown(cell, name, warnings, error);
    if (header->cell[column] != NO_COLUMN)
        return REFUSE(error, "there are two '%s' columns", column_names[column]);
    header->cell[column] = place;
    if (column == COLUMN_NAME || column == COLUMN_DOMAIN)
        return true;
    return read_unit(header, cell, column, error);
}

bool fleet_header_find(FleetHeader *header, RowReader *rows, const char *text, const char *name,
                       Warnings *warnings, Error *error)
{
    if (!seek_header(rows, text, error))
        return WITHIN(error, "%s", name);
    header->width = rows->count;
    for (size_t column = 0; column < FILE_COLUMNS; column++)
        header->cell[column] = NO_COLUMN;
    const size_t line = rows->line;
    Phrase *headings = read_headings(rows);
    if (!headings)
        return OUT_OF_MEMORY(error);
    bool ok = true;
    for (size_t i = 0; ok && i < header->width; i++)
        ok = read_heading(header, headings[i].text, i, name, warnings, error);
    free(headings);
    return ok || WITHIN(error, "%s:%zu", name, line);
}

bool fleet_header_repeat(FleetHeader *header, RowReader *rows, Error *error)
{
    const size_t width = rows->count;
    Phrase *headings = read_headings(rows);
    if (!headings)
        return OUT_OF_MEMORY(error);
    bool ok = true;
    for (size_t column = 0; ok && column < COLUMN_NAME; column++) {
        const size_t place = header->cell[column];
        if (place == NO_COLUMN || column == COLUMN_DOMAIN || column == COLUMN_JOB_COUNT)
            continue;
        if (place < width && is_column_heading(headings[place].text, column))
            ok = read_unit(header, headings[place].text, column, error);
        else
            ok = REFUSE(error, "this header differs from the first in where it has '%s'",
                        column_names[column]);
    }
    free(headings);
    return ok;
}
