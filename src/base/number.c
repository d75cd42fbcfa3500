#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EXPONENT = 100000, MAX_DIGITS = 780 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *scan_sign(const char *text, bool *negative)
{
    static const char typeset_minus[] = "\xe2\x88\x92";
    *negative = text[0] == '-';
    if (text[0] == '-' || text[0] == '+')
        return text + 1;
    if (text[0] == typeset_minus[0] && strncmp(text, typeset_minus, 3) == 0) {
        *negative = true;
        return text + 3;
    }
    return text;
}

static const char *scan_digits(const char *text, Decimal *decimal)
{
    uint64_t digits = decimal->digits;
    for (; is_digit(*text); text++) {
        if (digits > (UINT64_MAX - 9) / 10)
            decimal->fits = false;
        digits = 10 * digits + (uint64_t)(*text - '0');
    }
    decimal->digits = digits;
    return text;
}

static const char *scan_exponent(const char *text, Decimal *decimal)
{
    if (*text != 'e' && *text != 'E')
        return text;
    bool negative;
    const char *at = scan_sign(text + 1, &negative);
    if (!is_digit(*at))
        return text;
    long exponent = 0;
    for (; is_digit(*at); at++)
        if (exponent < MAX_EXPONENT)
            exponent = 10 * exponent + (*at - '0');
    decimal->exponent += negative ? -exponent : exponent;
    return at;
}

const char *decimal_scan(const char *text, char decimal_mark, Decimal *decimal)
{
    *decimal = (Decimal){.fits = true};
    decimal->begin = scan_sign(text, &decimal->negative);
    const char *at = scan_digits(decimal->begin, decimal);
    const bool has_whole_part = at > decimal->begin;
    if (*at == decimal_mark) {
        const char *fraction = at + 1;
        at = scan_digits(fraction, decimal);
        decimal->exponent = fraction - at;
    }
    if (!has_whole_part && decimal->exponent == 0)
        return NULL;
    decimal->end = at;
    return scan_exponent(at, decimal);
}

/* With a 64-bit significand the digits and the power of ten are both exact, so one operation
   rounds correctly, unless its result lands exactly between two doubles. */
static bool convert_quickly(const Decimal *decimal, long exponent, double *value)
{
    static const long double ten_to[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                         1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                         1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                         1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    if (LDBL_MANT_DIG < 64 || !decimal->fits || labs(exponent) >= (long)COUNT_OF(ten_to))
        return false;
    const long double digits = (long double)decimal->digits;
    const long double wide = exponent < 0 ? digits / ten_to[-exponent] : digits * ten_to[exponent];
    *value = (double)wide;
    const long double mirrored = wide + (wide - *value);
    return mirrored == wide || (double)mirrored != mirrored;
}

static double convert_slowly(const Decimal *decimal, long exponent)
{
    char text[MAX_DIGITS + 32] = "0";
    size_t length = 1;
    for (const char *at = decimal->begin; at < decimal->end; at++) {
        if (!is_digit(*at) || (*at == '0' && length == 1))
            continue;
        if (length < MAX_DIGITS)
            text[length++] = *at;
        else
            exponent++;
    }
    snprintf(text + length, sizeof text - length, "e%ld", exponent);
    return strtod(text, NULL);
}

double decimal_value(const Decimal *decimal, int shift)
{
    double value;
    if (!convert_quickly(decimal, decimal->exponent + shift, &value))
        value = convert_slowly(decimal, decimal->exponent + shift);
    return decimal->negative ? 0 - value : value;
}

Label number_rounded(double value, int digits)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%.*g", digits, isnan(value) ? NAN : value);
    char *comma = strchr(label.text, ',');
    if (comma)
        *comma = '.';
    return label;
}

Label number_exact(double value)
{
    for (int digits = DBL_DIG; digits < DBL_DECIMAL_DIG; digits++) {
        const Label label = number_rounded(value, digits);
        Decimal decimal;
        if (!decimal_scan(label.text, '.', &decimal) || decimal_value(&decimal, 0) == value)
            return label;
    }
    return number_rounded(value, DBL_DECIMAL_DIG);
}
