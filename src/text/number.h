/* Decimal numbers to and from text: correctly rounded, and the same in every locale. */
#pragma once

#include "base/common.h"

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline size_t count_digits(const char *text)
{
    size_t count = 0;
    while (is_digit(text[count]))
        count++;
    return count;
}

/* A number as written, so that a unit's prefix can shift its exponent before it is rounded:
   "250 ms" and "0.25 s" are then the same double. */
typedef struct {
    const char *begin, *end; /* the digits, with the decimal mark among them */
    uint64_t digits;         /* those digits as an integer, if it fits */
    bool fits;
    bool negative;
    long exponent; /* the number is digits * 10^exponent */
} Decimal;

/* Reads the number that `text` starts with. Returns the text after it, or NULL if there is none. */
const char *decimal_scan(const char *text, char decimal_mark, Decimal *decimal);

/* The double nearest to the number times 10^shift. */
double decimal_value(const Decimal *decimal, int shift);

/* Returned by value, so that it can stand among printf's arguments. */
typedef struct {
    char text[48];
} ShortString;

/* The fewest digits that read back as the same double. */
ShortString number_exact(double value);

/* At most that many significant digits. */
ShortString number_rounded(double value, int digits);
