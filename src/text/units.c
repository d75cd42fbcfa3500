#include "text/units.h"

#include "text/words.h"

#include <string.h>

static const char *const si_symbols[] = {
    [UNITLESS] = "1", [SECONDS] = "s", [WATTS] = "W",   [HERTZ] = "Hz", [WATTS_A_SECOND] = "W/s",
    [BYTES] = "B",    [VOLTS] = "V",   [HENRIES] = "H", [JOULES] = "J"};

static const char *const scale_symbols[] = {
    [SCALE_PERIOD] = "T", [SCALE_PERCENT] = "%", [SCALE_CRITICAL] = "Kc"};

static const struct {
    const char *symbol;
    int exponent;
} prefixes[] = {{"", 0},   {"p", -12}, {"n", -9}, {"u", -6}, {"\xc2\xb5", -6}, {"\xce\xbc", -6},
                {"m", -3}, {"k", 3},   {"K", 3},  {"M", 6},  {"G", 9},         {"T", 12}};

/* Units that are not a prefix and an SI symbol. */
static const struct {
    const char *const *words;
    Dimension dimension;
    double factor;
    int exponent;
} named_units[] = {{WORDS("sec", "secs", "second", "seconds"), SECONDS, 1},
                   {WORDS("msec", "millisecond", "milliseconds"), SECONDS, 1, -3},
                   {WORDS("usec", "microsecond", "microseconds"), SECONDS, 1, -6},
                   {WORDS("nsec", "nanosecond", "nanoseconds"), SECONDS, 1, -9},
                   {WORDS("min", "mins", "minute", "minutes"), SECONDS, 60},
                   {WORDS("h", "hr", "hrs", "hour", "hours"), SECONDS, 3600},
                   {WORDS("d", "day", "days"), SECONDS, 86400},
                   {WORDS("watt", "watts"), WATTS, 1},
                   {WORDS("milliwatt", "milliwatts"), WATTS, 1, -3},
                   {WORDS("kilowatt", "kilowatts"), WATTS, 1, 3},
                   {WORDS("megawatt", "megawatts"), WATTS, 1, 6},
                   {WORDS("Wh"), JOULES, 3600},
                   {WORDS("kWh"), JOULES, 3600, 3},
                   {WORDS("MWh"), JOULES, 3600, 6},
                   {WORDS("GWh"), JOULES, 3600, 9},
                   {WORDS("KiB"), BYTES, 0x1p10},
                   {WORDS("MiB"), BYTES, 0x1p20},
                   {WORDS("GiB"), BYTES, 0x1p30},
                   {WORDS("TiB"), BYTES, 0x1p40},
                   {WORDS("W/min"), WATTS_A_SECOND, 1.0 / 60},
                   {WORDS("kW/min"), WATTS_A_SECOND, 1e3 / 60},
                   {WORDS("MW/min"), WATTS_A_SECOND, 1e6 / 60}};

/* "kw" can only mean kilowatts, but "mw" and "MS" could be off by a factor of a billion. */
static bool spells(const char *symbol, const char *prefix, int exponent, const char *base)
{
    const size_t length = strlen(prefix);
    if (strncmp(symbol, prefix, length) != 0)
        return false;
    const bool case_matters = exponent == -3 || exponent == 6;
    return (case_matters ? strcmp(symbol + length, base) : strcasecmp(symbol + length, base)) == 0;
}

bool unit_find(const char *symbol, UnitSet units, Unit *unit)
{
    *unit = SI_UNIT;
    for (size_t scale = SCALE_PERIOD; scale < COUNT_OF(scale_symbols); scale++)
        if (units.scales & 1U << scale && strcasecmp(symbol, scale_symbols[scale]) == 0) {
            unit->scale = (Scale)scale;
            return true;
        }
    if (units.dimension == UNITLESS)
        return false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (spells(symbol, prefixes[i].symbol, prefixes[i].exponent, si_symbols[units.dimension])) {
            unit->exponent = prefixes[i].exponent;
            return true;
        }
    for (size_t i = 0; i < COUNT_OF(named_units); i++)
        if (named_units[i].dimension == units.dimension &&
            word_index(symbol, named_units[i].words) >= 0) {
            unit->factor = named_units[i].factor;
            unit->exponent = named_units[i].exponent;
            return true;
        }
    return false;
}

ShortString unit_set_text(UnitSet units)
{
    static const char *const examples[] = {[UNITLESS] = "a plain number",
                                           [SECONDS] = "s, ms, us, min, h, d",
                                           [WATTS] = "W, kW, MW",
                                           [HERTZ] = "Hz, mHz, kHz",
                                           [WATTS_A_SECOND] = "W/s, MW/s, MW/min",
                                           [BYTES] = "B, kB, MB, KiB, MiB",
                                           [VOLTS] = "V, mV",
                                           [HENRIES] = "H, uH, nH",
                                           [JOULES] = "J, MJ, kWh, MWh"};
    ShortString result;
    int length = snprintf(result.text, sizeof result.text, "%s", examples[units.dimension]);
    for (size_t scale = SCALE_PERIOD; scale < COUNT_OF(scale_symbols); scale++)
        if (units.scales & 1U << scale)
            length += snprintf(result.text + length, sizeof result.text - (size_t)length, " or %s",
                               scale_symbols[scale]);
    return result;
}

bool unit_parse(const char *symbol, UnitSet units, Unit *unit, Error *error)
{
    if (!unit_find(symbol, units, unit))
        return REFUSE(error, "wrong unit '%.40s'; use %s", symbol, unit_set_text(units).text);
    return true;
}

const char *unit_symbol(Dimension dimension, Scale scale)
{
    return scale == SCALE_SI ? si_symbols[dimension] : scale_symbols[scale];
}

ShortString format_unit(Unit unit, Dimension dimension)
{
    size_t i = 0;
    while (prefixes[i].exponent != unit.exponent)
        i++;
    ShortString result;
    snprintf(result.text, sizeof result.text, "%s%s", prefixes[i].symbol, si_symbols[dimension]);
    return result;
}

UnitSet unit_set_of(const char *symbol, Scale *scale)
{
    for (size_t i = SCALE_PERIOD; i < COUNT_OF(scale_symbols); i++)
        if (strcmp(symbol, scale_symbols[i]) == 0) {
            *scale = (Scale)i;
            return (UnitSet){UNITLESS, 1U << i};
        }
    *scale = SCALE_SI;
    for (size_t i = 0; i < COUNT_OF(si_symbols); i++)
        if (strcmp(symbol, si_symbols[i]) == 0)
            return (UnitSet){(Dimension)i, 0};
    return (UnitSet){UNITLESS, 0};
}

/* Reads what follows the digits: a unit, a divisor as in "T/256", both or neither. */
static bool parse_suffix(const char *text, UnitSet units, Unit *unit, double *divisor, Error *error)
{
    const char *slash = strrchr(text, '/');
    const char *end = text + strlen(text);
    Decimal below;
    const char *rest = decimal_scan(slash ? skip_blanks(slash + 1, '\0') : "", '.', &below);
    if (rest) {
        *divisor = decimal_value(&below, 0);
        if (slash == text)
            text = skip_blanks(rest, '\0'); /* as in "3/4 T" */
        else if (*skip_blanks(rest, '\0') == '\0')
            end = slash;
    }
    while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    if (end == text)
        return true;
    char symbol[48] = "";
    memcpy(symbol, text, min_size((size_t)(end - text), 40));
    return unit_parse(symbol, units, unit, error);
}

bool quantity_parse_in(const char *text, char decimal_mark, Unit bare, UnitSet units,
                       Quantity *quantity, Error *error)
{
    text = skip_blanks(text, '\0');
    Decimal decimal;
    const char *rest = decimal_scan(text, decimal_mark, &decimal);
    if (!rest && text[0] == 'T' && strchr("/ ", text[1])) {
        decimal_scan("1", '.', &decimal);
        rest = text;
    }
    if (!rest)
        return REFUSE(error, "'%.40s' is not a finite number", text);

    rest = skip_blanks(rest, '\0');
    if (*rest && strchr("0123456789,._'", *rest))
        return REFUSE(error, "'%.40s' is not one number; write it like 1234%c5", text,
                      decimal_mark);
    double divisor = 1;
    if (*rest && !parse_suffix(rest, units, &bare, &divisor, error))
        return WITHIN(error, "'%.40s'", text);

    *quantity =
        (Quantity){decimal_value(&decimal, bare.exponent) * bare.factor / divisor, bare.scale};
    if (!isfinite(quantity->number))
        return REFUSE(error, "'%.40s' is not a finite number", text);
    return true;
}

static ShortString with_unit(ShortString number, const char *prefix, const char *symbol)
{
    if (strcmp(symbol, "1") == 0 || symbol[0] == '\0')
        return number;
    ShortString result;
    snprintf(result.text, sizeof result.text, "%.28s%s%s%.12s", number.text,
             symbol[0] == '%' ? "" : " ", prefix, symbol);
    return result;
}

ShortString quantity_exact(Quantity quantity, Dimension dimension)
{
    return with_unit(number_exact(quantity.number), "", unit_symbol(dimension, quantity.scale));
}

static ShortString with_prefix(double value, int digits, const char *symbol)
{
    static const char *const thousands[] = {"", "k", "M", "G", "T", "P"};
    size_t power = 0;
    for (; isfinite(value) && fabs(value) >= 999.5 && power + 1 < COUNT_OF(thousands); power++)
        value /= 1000;
    return with_unit(number_rounded(value, digits), thousands[power], symbol);
}

ShortString format_value(double value, const char *symbol)
{
    if (strcmp(symbol, "W") == 0 || strcmp(symbol, "W/s") == 0 || strcmp(symbol, "J") == 0 ||
        strcmp(symbol, "Wh") == 0)
        return with_prefix(value, 4, symbol);
    if (strcmp(symbol, "s") == 0 && value != 0 && fabs(value) < 1e-3) {
        const bool is_tiny = fabs(value) < 1e-6;
        return with_unit(number_rounded(value * (is_tiny ? 1e9 : 1e6), 4), is_tiny ? "n" : "u",
                         symbol);
    }
    const bool whole = value == floor(value) && fabs(value) < 1e16;
    return with_unit(number_rounded(value, whole ? 16 : 4), "", symbol);
}

ShortString format_bytes(double bytes)
{
    return with_prefix(bytes, 3, "B");
}

ShortString format_duration(double seconds)
{
    if (seconds < 0.995)
        return with_unit(number_rounded(1000 * seconds, seconds < 0.0995 ? 2 : 3), "m", "s");
    if (seconds < 59.5)
        return with_unit(number_rounded(seconds, 2), "", "s");
    if (seconds >= 2 * 86400)
        return with_unit(number_rounded(seconds / 86400, 3), "", "d");
    const bool hours = seconds >= 3599.5;
    const long minor = lround(hours ? seconds / 60 : seconds);
    ShortString result;
    snprintf(result.text, sizeof result.text, hours ? "%d h %d min" : "%d min %d s",
             (int)(minor / 60), (int)(minor % 60));
    return result;
}

ShortString format_brief(double value, const char *symbol)
{
    if (isnan(value))
        return (ShortString){"-"};
    return format_value(strtod(number_rounded(value, 3).text, NULL), symbol);
}
