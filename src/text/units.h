/* Numbers with units: "250 ms", "48 MW", "0.75 T", "T/256", "80%". */
#pragma once

#include "base/error.h"
#include "text/number.h"

typedef enum {
    UNITLESS,
    SECONDS,
    WATTS,
    HERTZ,
    WATTS_A_SECOND,
    BYTES,
    VOLTS,
    HENRIES,
    JOULES
} Dimension;

/* What a number is a multiple of. All but SCALE_SI are resolved at each point of a sweep. */
typedef enum { SCALE_SI, SCALE_PERIOD, SCALE_PERCENT, SCALE_CRITICAL } Scale;

enum {
    IN_PERIODS = 1 << SCALE_PERIOD,
    IN_PERCENT = 1 << SCALE_PERCENT,
    IN_CRITICAL_GAINS = 1 << SCALE_CRITICAL,
};

/* The units that something may be given in. */
typedef struct {
    Dimension dimension;
    unsigned scales; /* IN_PERIODS and so on */
} UnitSet;

typedef struct {
    double number;
    Scale scale;
} Quantity;

typedef struct {
    Scale scale;
    int exponent;  /* of the prefix */
    double factor; /* 60 for minutes */
} Unit;

/* Zero is the same in any unit. */
static inline bool quantity_equal(Quantity a, Quantity b)
{
    return a.number == b.number && (a.scale == b.scale || a.number == 0);
}

#define SI_UNIT ((Unit){.scale = SCALE_SI, .factor = 1})

/* Each is false if the set has no such unit; unit_parse says which it has. */
bool unit_find(const char *symbol, UnitSet units, Unit *unit);
bool unit_parse(const char *symbol, UnitSet units, Unit *unit, Error *error);

/* The set and scale that `symbol`, as written by unit_symbol, stands for. */
UnitSet unit_set_of(const char *symbol, Scale *scale);

const char *unit_symbol(Dimension dimension, Scale scale);

/* "mW" */
ShortString format_unit(Unit unit, Dimension dimension);

/* "s, ms, min, h, d or T" */
ShortString unit_set_text(UnitSet units);

/* Reads a finite number. Without a unit of its own it is in `bare`. */
bool quantity_parse_in(const char *text, char decimal_mark, Unit bare, UnitSet units,
                       Quantity *quantity, Error *error);

static inline bool quantity_parse(const char *text, UnitSet units, Quantity *quantity, Error *error)
{
    return quantity_parse_in(text, '.', SI_UNIT, units, quantity, error);
}

/* Text that quantity_parse reads back unchanged. */
ShortString quantity_exact(Quantity quantity, Dimension dimension);

/* For people: "1.234 MW", "3 min 20 s", "1.5 GB". */
ShortString format_value(double value, const char *symbol);
ShortString format_brief(double value, const char *symbol); /* three digits; "-" for NaN */
ShortString format_duration(double seconds);
ShortString format_bytes(double bytes);
