#include "telemetry/roles.h"

#include "telemetry/tools.h"
#include "text/heading.h"
#include "text/heading_unit.h"
#include "text/timestamp.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

Phrase column_title(const LogLayout *layout, size_t column)
{
    const char *heading = layout->columns[column].heading;
    return *heading ? phrase_format("'%s'", heading) : phrase_format("column %zu", column + 1);
}

Phrase column_titles(const LogLayout *layout, const ColumnSet *set)
{
    Phrase titles = {""};
    for (size_t i = 0; i < (set ? set->count : layout->width); i++)
        phrase_append(&titles, column_title(layout, set ? set->at[i] : i).text);
    return titles;
}

static bool has_name(const LogColumn *column, const char *name)
{
    return *column->written &&
           (strcasecmp(column->heading, name) == 0 || strcasecmp(column->written, name) == 0 ||
            fnmatch(name, heading_without_unit(column->heading).text, FNM_CASEFOLD) == 0 ||
            fnmatch(name, heading_without_unit(column->written).text, FNM_CASEFOLD) == 0);
}

bool columns_named(ColumnSet *set, const LogLayout *layout, const char *list, const char *option,
                   Error *error)
{
    set->count = 0;
    while (*list && strcasecmp(list, "none") != 0) {
        const size_t length = strcspn(list, ","), before = set->count;
        const Phrase name = phrase_format("%.*s", (int)length, list);
        list += length + strspn(list + length, ", ");
        char *end;
        const unsigned long number = strtoul(name.text, &end, 10);
        for (size_t k = 0; k < layout->width && set->count < MAX_CELLS; k++)
            if (*end ? has_name(&layout->columns[k], name.text) : number == k + 1)
                set->at[set->count++] = k;
        if (set->count == before)
            return REFUSE(error, "%s: there is no column '%.40s'; there are %s", option, name.text,
                          column_titles(layout, NULL).text);
    }
    return true;
}

#define DAY 86400.0

bool column_has_role(const ColumnRoles *roles, size_t column)
{
    for (size_t i = 0; i < roles->device.count; i++)
        if (roles->device.at[i] == column)
            return true;
    return column == roles->time || column == roles->date || column == roles->partition ||
           column == roles->partition_name;
}

/* Counts in that range could be seconds too, but those do not come in steps of under a millisecond,
   or of an odd fraction such as 1/96. */
static bool has_serial_days(const LogColumn *column)
{
    if (column->kind != HOLDS_NUMBER || !column->has_fractions ||
        !may_be_serial_day(column->first_number))
        return false;
    const double minutes = column->step * 24 * 60, whole = round(minutes);
    return column->step < 9e-4 || (fabs(minutes - whole) < 0.02 && fmod(60, whole) == 0);
}

/* A spreadsheet's time of day is a fraction of one. No other clock ticks in 1/86,400 s. */
static bool has_day_fractions(const LogColumn *column)
{
    const double seconds = column->step * DAY, whole = round(seconds);
    return column->first_number < 1 && fabs(seconds - whole) < 0.02 && fmod(60, whole) == 0;
}

/* How likely the column is to hold the time; 0 if it cannot. */
static size_t time_score(const LogLayout *layout, size_t k)
{
    enum { MAX_ROWS_AT_ONE_TIME = 64, MIN_EPOCH_SECONDS = 1000000000 };
    const LogColumn *column = &layout->columns[k];
    if (column->kind == HOLDS_STAMP)
        return column->is_constant && layout->rows_seen > MAX_ROWS_AT_ONE_TIME ? 1 : 4;
    if (column->kind != HOLDS_NUMBER)
        return 0;
    if (!layout->has_header)
        return k == 0 && layout->width > 1 && column->is_monotonic;
    if (heading_has_word(column->heading,
                         WORDS("time", "timestamp", "t", "ts", "elapsed", "seconds", "sec",
                               "minute", "minutes", "hour", "hours", "s", "ms", "datetime", "unix",
                               "unixtime", "zeit")))
        return column->is_monotonic ? 3 : 2;
    if (column->is_monotonic && has_serial_days(column))
        return k == 0 || heading_has_word(column->heading, WORDS("date", "datum")) ? 3 : 0;
    return column->is_monotonic && column->first_number > MIN_EPOCH_SECONDS &&
           (k == 0 || heading_has_word(column->heading, WORDS("epoch")));
}

static bool choose_time(ColumnRoles *roles, const LogLayout *layout, const LogOverrides *overrides,
                        Error *error)
{
    if (overrides->time) {
        ColumnSet named;
        if (!columns_named(&named, layout, overrides->time, "--time", error))
            return false;
        if (named.count > 1)
            return REFUSE(error, "--time takes one column");
        roles->time = named.count ? named.at[0] : NO_COLUMN;
        return true;
    }
    size_t best = 0;
    for (size_t k = 0; k < layout->width; k++)
        if (time_score(layout, k) > best) {
            best = time_score(layout, k);
            roles->time = k;
        }
    for (size_t k = 0; best == 0 && overrides->interval == 0 && k < layout->width; k++)
        if (heading_has_word(layout->columns[k].heading, WORDS("time", "timestamp")) &&
            layout->columns[k].kind == HOLDS_WORDS)
            return REFUSE(error,
                          "%s holds no times that can be read; write them like 2025-12-05 "
                          "02:37:06.256, or give --interval",
                          column_title(layout, k).text);
    return true;
}

static bool find_time(ColumnRoles *roles, const LogLayout *layout, const LogOverrides *overrides,
                      Error *error)
{
    if (!choose_time(roles, layout, overrides, error))
        return false;
    if (roles->time == NO_COLUMN)
        return true;
    const LogColumn *column = &layout->columns[roles->time];
    if (roles->time > 0 && column->kind == HOLDS_STAMP && column[-1].kind == HOLDS_DATE)
        roles->date = roles->time - 1;
    const HeadingUnit found = heading_unit(column->heading, (UnitSet){SECONDS}, &roles->time_unit);
    if (found > UNIT_FOUND && column->kind == HOLDS_NUMBER &&
        !is_since_1970(column->first_number) && !overrides->time_unit)
        return REFUSE(error,
                      "the unit of '%s' is not understood; give --time-unit s, or ms and so on",
                      column->heading);
    if (found != UNIT_FOUND && (has_serial_days(column) || has_day_fractions(column)))
        roles->time_unit.factor = DAY;
    else if (found != UNIT_FOUND)
        roles->time_unit.exponent = epoch_exponent(column->first_number);
    if (overrides->time_unit &&
        !unit_parse(overrides->time_unit, (UnitSet){SECONDS}, &roles->time_unit, error))
        return WITHIN(error, "--time-unit");
    roles->has_serial_days =
        roles->time_unit.factor == DAY && may_be_serial_day(column->first_number);
    return true;
}

/* Whether the heading is only one of the words, perhaps with a suffix, as in "gpu_index". */
static bool is_just(const char *heading, const char *const *words)
{
    const char *const *suffixes =
        WORDS("", "id", "idx", "index", "name", "uuid", "number", "no", "num");
    char letters[sizeof((LogColumn *)0)->heading] = "";
    for (size_t count = 0; *heading && *heading != '['; heading++)
        if (isalnum((unsigned char)*heading))
            letters[count++] = *heading;
    for (; *words; words++)
        if (strncasecmp(letters, *words, strlen(*words)) == 0 &&
            word_index(letters + strlen(*words), suffixes) >= 0)
            return true;
    return false;
}

/* How likely the column is to name the device; 0 if it cannot. */
static size_t device_score(const LogLayout *layout, const LogColumn *column, bool has_long_runs)
{
    enum { GPUS_A_HOST = 8 };
    const bool is_words = column->kind == HOLDS_WORDS, is_number = column->kind == HOLDS_NUMBER;
    if (!layout->has_header && is_number && column->round && column->first_number < GPUS_A_HOST)
        return column->round + 1;
    /* With thousands of devices, the first rows do not come round to the first one again. */
    const bool is_in_first_round =
        has_long_runs && !column->recurs && (is_words || column->is_monotonic);
    if (!layout->has_header)
        return is_words && column->round ? column->round : is_in_first_round;
    /* A "gpu" that goes up and down, and stays a while each time, is its utilisation. */
    if (is_number && column->mostly_repeats && !column->is_constant && !column->is_monotonic)
        return 0;
    const bool may_have_many = layout->rows_seen > SAMPLE_ROWS / 2;
    if ((column->recurs || may_have_many) &&
        is_just(column->heading,
                WORDS("gpu", "device", "dev", "entity", "card", "psu", "meter", "sensor")))
        return is_words && !column->round ? 4 : 5;
    if ((column->recurs || may_have_many) &&
        is_just(column->heading, WORDS("uuid", "pcibus", "bus", "gpubus", "serial")))
        return 3;
    if (!column->recurs)
        return is_in_first_round; /* or else it counts the rows */
    if (is_just(column->heading, WORDS("index", "idx", "id", "rank", "localrank", "minor")))
        return 5;
    if (is_just(column->heading, WORDS("job", "channel")))
        return 3;
    if (is_words && column->round)
        return 2;
    return is_just(column->heading, WORDS("name")) && !column->is_constant;
}

static bool names_a_host(const LogColumn *column)
{
    return is_just(column->heading, WORDS("host", "node", "server", "machine", "instance", "rack"));
}

/* Whether the column goes round in turn within the rows of what seems to be one device. */
static bool splits_device(const ColumnSet *device, const LogLayout *layout, const LogColumn *column)
{
    uint64_t hashes[SAMPLE_ROWS];
    size_t count = 0;
    for (size_t row = 0; row < layout->rows_seen; row++) {
        bool is_first_device = true;
        for (size_t i = 0; i < device->count; i++) {
            const uint64_t *names = layout->columns[device->at[i]].hashes;
            is_first_device &= names[row] == names[0];
        }
        if (is_first_device)
            hashes[count++] = column->hashes[row];
    }
    return round_of(hashes, count) > 0;
}

static void choose_device(ColumnRoles *roles, const LogLayout *layout)
{
    size_t host = NO_COLUMN, device = NO_COLUMN, best = 0;
    const bool has_long_runs =
        roles->time != NO_COLUMN && layout->columns[roles->time].has_long_runs;
    for (size_t k = 0; k < layout->width; k++) {
        const LogColumn *column = &layout->columns[k];
        /* A table with a missing cell may have its indices written as "1.0". */
        const bool is_measure =
            layout->has_header ? column->has_non_integers : column->has_fractions;
        if (column_has_role(roles, k) || (is_measure && column->kind != HOLDS_WORDS))
            continue;
        if (host == NO_COLUMN && names_a_host(column)) {
            host = k;
        } else if (device_score(layout, column, has_long_runs) > best) {
            best = device_score(layout, column, has_long_runs);
            device = k;
        }
    }
    if (host != NO_COLUMN)
        roles->device.at[roles->device.count++] = host;
    if (device != NO_COLUMN)
        roles->device.at[roles->device.count++] = device;
}

/* An index may start again at each site, or a host's name in each rack. */
static void refine_device(ColumnRoles *roles, const LogLayout *layout)
{
    for (size_t k = 0; roles->device.count > 0 && k < layout->width; k++) {
        const LogColumn *column = &layout->columns[k];
        if (!column_has_role(roles, k) && (column->kind == HOLDS_WORDS || names_a_host(column)) &&
            splits_device(&roles->device, layout, column))
            roles->device.at[roles->device.count++] = k;
    }
}

/* Rows of temperature and of power, in one column of values, would be read as one series. */
static bool check_one_quantity(const LogLayout *layout, Error *error)
{
    for (size_t k = 0; k < layout->width; k++) {
        const LogColumn *column = &layout->columns[k];
        if (column->kind == HOLDS_WORDS && !column->is_constant &&
            (is_field(column->heading, "__name__") ||
             is_just(column->heading, WORDS("metric", "field", "measurement", "quantity"))))
            return REFUSE(error,
                          "%s names several quantities; keep only the header and the rows of "
                          "power, or name the devices' columns with --device",
                          column_title(layout, k).text);
    }
    return true;
}

bool roles_find(ColumnRoles *roles, const LogLayout *layout, const LogOverrides *overrides,
                Error *error)
{
    *roles = (ColumnRoles){.time = NO_COLUMN,
                           .date = NO_COLUMN,
                           .time_unit = SI_UNIT,
                           .partition = NO_COLUMN,
                           .partition_name = NO_COLUMN};
    if (!find_time(roles, layout, overrides, error))
        return false;
    if (overrides->device)
        return columns_named(&roles->device, layout, overrides->device, "--device", error);
    choose_device(roles, layout);
    for (size_t k = 0; k < layout->width; k++) {
        if (is_field(layout->columns[k].heading, PARTITION_FIELD))
            roles->partition = k;
        if (may_name_partitions(layout->columns[k].heading))
            roles->partition_name = k;
    }
    if (roles->partition == NO_COLUMN && roles->partition_name == NO_COLUMN)
        refine_device(roles, layout);
    return check_one_quantity(layout, error);
}
