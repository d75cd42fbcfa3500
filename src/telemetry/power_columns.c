#include "telemetry/power_columns.h"

#include "telemetry/tools.h"
#include "text/heading_unit.h"

#include <string.h>

typedef bool ColumnTest(const LogColumn *column);

static bool is_number(const LogColumn *column)
{
    return column->kind == HOLDS_NUMBER || column->kind == HOLDS_WATTS;
}

bool heading_says_power(const char *heading)
{
    Unit unit;
    const HeadingUnit found = heading_unit(heading, (UnitSet){WATTS}, &unit);
    const bool is_other = found == UNIT_FOREIGN && strpbrk(heading, "%J");
    const bool is_named = heading_mentions(heading, WORDS("power", "pwr", "watt", "leistung"));
    return !is_never_power(heading) &&
           (found == UNIT_FOUND || found == UNIT_AMBIGUOUS || (is_named && !is_other));
}

static bool says_power(const LogColumn *column)
{
    if (column->kind == HOLDS_WATTS)
        return !is_never_power(column->heading);
    return (is_number(column) || column->kind == HOLDS_NOTHING) &&
           heading_says_power(column->heading);
}

/* For a table whose headings only name the devices. */
static bool may_be_power(const LogColumn *column)
{
    static const char *const others[] = {"temp",  "util",    "clock", "clk",   "mem",  "fan",
                                         "volt",  "current", "freq",  "step",  "iter", "loss",
                                         "bytes", "percent", "%",     "index", NULL};
    Unit unit;
    return is_number(column) && !is_never_power(column->heading) &&
           !heading_mentions(column->heading, others) &&
           heading_unit(column->heading, (UnitSet){WATTS}, &unit) != UNIT_FOREIGN &&
           !(column->is_monotonic && !column->has_fractions && !column->recurs);
}

static bool is_instant(const LogColumn *column)
{
    return strcasestr(column->heading, "instant");
}

static bool is_total(const LogColumn *column)
{
    return heading_has_word(column->heading, WORDS("total", "sum", "all"));
}

static bool is_of_a_device(const LogColumn *column)
{
    return !is_total(column) &&
           !heading_has_word(column->heading, WORDS("cpu", "dram", "memory", "module", "ram",
                                                    "process", "reactive", "apparent"));
}

/* A board's power includes its chip's, and each connector's. */
static bool is_of_the_board(const LogColumn *column)
{
    return strcasestr(column->heading, "board");
}

static bool is_not_averaged(const LogColumn *column)
{
    return !heading_has_word(column->heading, WORDS("average", "avg", "mean"));
}

/* A device that has no readings at first is kept, but not a kind of reading that a GPU lacks. */
static bool is_supported(const LogColumn *column)
{
    return is_number(column) || !is_instant(column);
}

static bool has_fractions(const LogColumn *column)
{
    return column->has_fractions;
}

static bool varies(const LogColumn *column)
{
    return !column->is_constant;
}

/* Keeps the columns that pass, unless none does. */
static void prefer(ColumnSet *set, const LogLayout *layout, ColumnTest *test)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (test(&layout->columns[set->at[i]]))
            set->at[kept++] = set->at[i];
    set->count = kept ? kept : set->count;
}

static void gather(ColumnSet *set, const LogLayout *layout, const ColumnRoles *roles,
                   ColumnTest *test)
{
    for (size_t k = 0; k < layout->width; k++)
        if (!column_has_role(roles, k) && test(&layout->columns[k]))
            set->at[set->count++] = k;
}

/* Without a header: nvidia-smi gives decimals to nothing but power, and its limits stay put. A
   table of a time and nothing but such columns is one for each device. False if it is unclear. */
static bool choose_unnamed(PowerColumns *power, const LogLayout *layout, const ColumnRoles *roles)
{
    ColumnSet *set = &power->set;
    if (power->are_guessed)
        gather(set, layout, roles, is_number);
    prefer(set, layout, has_fractions);
    prefer(set, layout, varies);
    return set->count == 1 ||
           (power->are_guessed && roles->time != NO_COLUMN && set->count + 1 == layout->width &&
            layout->columns[set->at[0]].has_fractions);
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool are_unlike(const ColumnSet *set, const LogLayout *layout)
{
    for (size_t i = 1; i < set->count; i++)
        if (!differ_only_in_numbers(layout->columns[set->at[0]].heading,
                                    layout->columns[set->at[i]].heading))
            return true;
    return false;
}

/* Whether one column is at least the sum of two or more others, and so may be their whole. */
static bool may_hold_a_whole(const ColumnSet *set, const LogLayout *layout)
{
    double sum = 0, greatest = 0;
    for (size_t i = 0; i < set->count; i++) {
        sum += layout->columns[set->at[i]].mean;
        greatest = fmax(greatest, layout->columns[set->at[i]].mean);
    }
    return set->count > 2 && sum - greatest < 1.02 * greatest;
}

/* False if it is unclear. */
static bool choose_named(PowerColumns *power, const LogLayout *layout, const ColumnRoles *roles)
{
    ColumnSet *set = &power->set;
    if (power->are_guessed)
        gather(set, layout, roles, may_be_power);
    const ColumnSet all = *set;
    prefer(set, layout, is_supported);
    prefer(set, layout, is_of_a_device);
    prefer(set, layout, is_of_the_board);
    prefer(set, layout, is_instant);
    prefer(set, layout, is_not_averaged);
    /* Unlike columns are more likely the parts of a machine than its devices. */
    if (are_unlike(set, layout)) {
        ColumnSet totals = all;
        prefer(&totals, layout, is_total);
        if (totals.count == 1)
            *set = totals;
    }
    power->are_unlike = are_unlike(set, layout);
    /* Where a row is one device's, unlike columns are different measures of it. */
    if (power->are_unlike)
        return !power->are_guessed && roles->device.count == 0 && !may_hold_a_whole(set, layout);
    return !power->are_guessed || set->count == 1 || roles->device.count == 0;
}

static bool has_heading(const LogLayout *layout, const char *name)
{
    for (size_t k = 0; k < layout->width; k++)
        if (is_field(layout->columns[k].heading, name))
            return true;
    return false;
}

/* Returns how many readings the field's columns have. */
static size_t gather_field(ColumnSet *set, const LogLayout *layout, const PowerField *field)
{
    size_t readings = 0;
    set->count = 0;
    if (field->beside && !has_heading(layout, field->beside))
        return 0;
    for (size_t k = 0; k < layout->width; k++)
        if (is_field(layout->columns[k].heading, field->name)) {
            set->at[set->count++] = k;
            readings += layout->columns[k].numbers;
        }
    return readings;
}

/* The best field that the GPUs have, as older ones lack some. NULL if the tool is not known. */
static const PowerField *choose_known(ColumnSet *set, const LogLayout *layout)
{
    size_t most = 0;
    for (const PowerField *field = power_fields; field->name; field++)
        most = max_size(most, gather_field(set, layout, field));
    for (const PowerField *field = power_fields; field->name; field++)
        if (10 * gather_field(set, layout, field) > 9 * most)
            return field;
    set->count = 0;
    return NULL;
}

static bool guess_power(PowerColumns *power, const LogLayout *layout, const ColumnRoles *roles,
                        Error *error)
{
    gather(&power->set, layout, roles, says_power);
    power->are_guessed = power->set.count == 0;
    bool is_clear;
    if (layout->has_header)
        is_clear = choose_named(power, layout, roles);
    else
        is_clear = choose_unnamed(power, layout, roles);
    if (power->set.count == 0)
        return REFUSE(error,
                      "no column looks like power among %s; name it with --power, or log with: %s",
                      column_titles(layout, NULL).text, LOG_COMMAND);
    if (!is_clear)
        return REFUSE(
            error,
            "the power could be any of %s; name it with --power, which takes several with commas",
            column_titles(layout, &power->set).text);
    return true;
}

/* A GPU's partitions have its labels, or its heading and the very same readings. */
static void find_devices(PowerColumns *power, const LogLayout *layout)
{
    for (size_t i = 0; i < power->set.count; i++) {
        const LogColumn *column = &layout->columns[power->set.at[i]];
        size_t same = 0;
        while (layout->columns[power->set.at[same]].identity != column->identity)
            same++;
        const bool is_repeat =
            same < i && (column->labelled.text[0] || (layout->has_header && varies(column)));
        power->device_of[i] = is_repeat ? power->device_of[same] : power->device_count++;
    }
}

static bool read_unit(PowerColumns *power, const LogColumn *column, Unit *unit, Error *error)
{
    enum { MAX_MEGAWATTS = 5000 }; /* more than any site draws */
    const HeadingUnit found = heading_unit(column->heading, (UnitSet){WATTS}, unit);
    power->unit_assumed |= found != UNIT_FOUND && column->kind != HOLDS_WATTS;
    if (found == UNIT_FOREIGN && column->kind != HOLDS_WATTS)
        return REFUSE(error, "the unit of '%s' is not understood; give --unit W, or kW and so on",
                      column->heading);
    if (found != UNIT_AMBIGUOUS)
        return true;
    if (!strcasestr(column->heading, "mw") || strstr(column->heading, "mW") ||
        strstr(column->heading, "MW"))
        return REFUSE(error, "'%s' has two units; give the right one with --unit", column->heading);
    if (column->first_number < MAX_MEGAWATTS)
        return REFUSE(error,
                      "'%s' may be in milliwatts or in megawatts; give --unit mW or --unit MW",
                      column->heading);
    unit->exponent = -3;
    power->unit_assumed = false;
    return true;
}

bool power_columns_find(PowerColumns *power, const LogLayout *layout, const ColumnRoles *roles,
                        const LogOverrides *overrides, Error *error)
{
    *power = (PowerColumns){0};
    if (overrides->power && !columns_named(&power->set, layout, overrides->power, "--power", error))
        return false;
    const PowerField *field = overrides->power ? NULL : choose_known(&power->set, layout);
    if (!overrides->power && !field && !guess_power(power, layout, roles, error))
        return false;
    if (power->set.count == 0)
        return REFUSE(error, "--power needs a column");
    for (size_t i = 0; i < power->set.count; i++) {
        const LogColumn *column = &layout->columns[power->set.at[i]];
        power->may_be_averaged |= field ? field->is_averaged : !is_not_averaged(column);
        if (overrides->unit &&
            !unit_parse(overrides->unit, (UnitSet){WATTS}, &power->units[i], error))
            return WITHIN(error, "--unit");
        if (!overrides->unit && !read_unit(power, column, &power->units[i], error))
            return false;
    }
    power->unit_assumed &= !field;
    find_devices(power, layout);
    return true;
}
