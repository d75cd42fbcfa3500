/* Picks the columns of power from among a log's other readings. */
#include "telemetry/roles.h"
#include "text/heading.h"

#include <string.h>

typedef bool Test(const Column *column);

static const char *const power_words[] = {"power", "pwr", "watt", "powinst", "leistung", NULL};

static bool is_number(const Column *column)
{
    return column->kind == HOLDS_NUMBER || column->kind == HOLDS_WATTS;
}

static bool is_setting(const Column *column)
{
    static const char *const words[] = {"limit",      "cap",   "max",       "min",      "state",
                                        "management", "pviol", "violation", "throttle", "energy",
                                        "factor",     "tdp",   "percent",   "pct",      NULL};
    return heading_has_word(column->heading, words);
}

static bool says_power(const Column *column)
{
    Unit unit;
    const HeadingUnit found = heading_unit(column->heading, (Measure){WATTS}, &unit);
    const bool is_other = found == UNIT_FOREIGN && strpbrk(column->heading, "%J");
    return (is_number(column) || column->kind == HOLDS_NOTHING) && !is_setting(column) &&
           (column->kind == HOLDS_WATTS || found == UNIT_FOUND || found == UNIT_AMBIGUOUS ||
            (heading_mentions(column->heading, power_words) && !is_other));
}

/* For a table whose headings only name the devices. */
static bool may_be_power(const Column *column)
{
    static const char *const others[] = {"temp",  "util",    "clock", "clk",   "mem",  "fan",
                                         "volt",  "current", "freq",  "step",  "iter", "loss",
                                         "bytes", "percent", "%",     "index", NULL};
    Unit unit;
    return is_number(column) && !is_setting(column) && !heading_mentions(column->heading, others) &&
           heading_unit(column->heading, (Measure){WATTS}, &unit) != UNIT_FOREIGN &&
           !(column->is_monotonic && !column->has_fractions && !column->recurs);
}

static bool is_instant(const Column *column)
{
    return strcasestr(column->heading, "instant") || strcasestr(column->heading, "POWINST");
}

static bool is_of_a_device(const Column *column)
{
    static const char *const words[] = {"total",  "sum",    "all", "cpu",     "dram",
                                        "memory", "module", "ram", "process", NULL};
    return !heading_has_word(column->heading, words);
}

/* It includes the chip's, and each connector's. */
static bool is_of_the_board(const Column *column)
{
    return strcasestr(column->heading, "board");
}

static bool is_not_averaged(const Column *column)
{
    static const char *const words[] = {"average", "avg", "mean", NULL};
    return !heading_has_word(column->heading, words);
}

/* A device that has no readings at first is kept, but not a kind of reading that a GPU lacks. */
static bool is_supported(const Column *column)
{
    return is_number(column) || !(is_instant(column) || strcasestr(column->heading, "power.draw"));
}

static bool has_fractions(const Column *column)
{
    return column->has_fractions;
}

static bool varies(const Column *column)
{
    return !column->is_constant;
}

/* Keeps the columns that pass, unless none does. */
static void prefer(ColumnSet *set, const Sheet *sheet, Test *test)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (test(&sheet->columns[set->at[i]]))
            set->at[kept++] = set->at[i];
    set->count = kept ? kept : set->count;
}

static void gather(Roles *roles, const Sheet *sheet, Test *test)
{
    for (size_t k = 0; k < sheet->width; k++)
        if (!column_is_taken(roles, k) && test(&sheet->columns[k]))
            roles->power.at[roles->power.count++] = k;
}

static bool refuse_choice(const Sheet *sheet, const ColumnSet *set, Error *error)
{
    Phrase titles = {""};
    for (size_t i = 0; i < (set->count ? set->count : sheet->width); i++)
        phrase_append(&titles, column_title(sheet, set->count ? set->at[i] : i).text);
    return REFUSE(error, "%s %s; name it with --power",
                  set->count ? "the power could be any of" : "no column looks like power among",
                  titles.text);
}

/* Without a header: nvidia-smi gives decimals to nothing but power, and its limits stay put. A
   table of a time and nothing but such columns is one for each device. */
static bool choose_unnamed(Roles *roles, const Sheet *sheet, Error *error)
{
    ColumnSet *power = &roles->power;
    const bool has_units = power->count > 0;
    if (!has_units)
        gather(roles, sheet, is_number);
    prefer(power, sheet, has_fractions);
    prefer(power, sheet, varies);
    roles->power_guessed = !has_units;
    const bool is_wide = !has_units && roles->time != NO_COLUMN &&
                         power->count + 1 == sheet->width &&
                         sheet->columns[power->at[0]].has_fractions;
    return power->count == 1 || (power->count > 1 && is_wide) || refuse_choice(sheet, power, error);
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

static bool choose_power(Roles *roles, const Sheet *sheet, Error *error)
{
    ColumnSet *power = &roles->power;
    gather(roles, sheet, says_power);
    if (!sheet->has_header)
        return choose_unnamed(roles, sheet, error);
    if (power->count == 0) {
        gather(roles, sheet, may_be_power);
        roles->power_guessed = true;
    }
    Test *const preferences[] = {is_supported, is_of_a_device, is_of_the_board, is_instant,
                                 is_not_averaged};
    for (size_t i = 0; i < COUNT_OF(preferences); i++)
        prefer(power, sheet, preferences[i]);
    for (size_t i = 1; i < power->count; i++)
        roles->columns_unlike |= !differ_only_in_numbers(sheet->columns[power->at[0]].heading,
                                                         sheet->columns[power->at[i]].heading);
    const bool is_unclear = roles->power_guessed && power->count > 1 &&
                            (roles->device.count > 0 || roles->time == NO_COLUMN);
    return (power->count > 0 && !is_unclear) || refuse_choice(sheet, power, error);
}

static bool find_unit(Roles *roles, const Sheet *sheet, size_t i, const char *given, Error *error)
{
    const Column *column = &sheet->columns[roles->power.at[i]];
    roles->may_be_averaged |= !is_not_averaged(column) ||
                              (strcasestr(column->heading, "power.draw") && !is_instant(column));
    if (given)
        return unit_parse(given, (Measure){WATTS}, &roles->units[i], error) ||
               WITHIN(error, "--unit");
    const HeadingUnit found = heading_unit(column->heading, (Measure){WATTS}, &roles->units[i]);
    roles->unit_assumed |= found != UNIT_FOUND && column->kind != HOLDS_WATTS;
    /* No site draws that many megawatts. */
    const bool is_milliwatts = found == UNIT_AMBIGUOUS && column->first_number >= 5000;
    roles->units[i].exponent = is_milliwatts ? -3 : roles->units[i].exponent;
    roles->unit_assumed &= !is_milliwatts;
    return found != UNIT_AMBIGUOUS || is_milliwatts ||
           REFUSE(error, "'%s' may be in milliwatts or in megawatts; give --unit mW or --unit MW",
                  column->heading);
}

bool find_power(Roles *roles, const Sheet *sheet, const Overrides *overrides, Error *error)
{
    if (!(overrides->power ? columns_named(&roles->power, sheet, overrides->power, "--power", error)
                           : choose_power(roles, sheet, error)))
        return false;
    for (size_t i = 0; i < roles->power.count; i++)
        if (!find_unit(roles, sheet, i, overrides->unit, error))
            return false;
    return roles->power.count > 0 || REFUSE(error, "--power needs a column");
}
