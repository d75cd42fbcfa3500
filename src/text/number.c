#include "text/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EXPONENT = 100000, MAX_DIGITS = 780 };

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

static const char *scan_digits(const char *text, uint64_t *digits)
{
    uint64_t value = *digits;
#pragma GCC unroll 4
    for (; is_digit(*text); text++)
        value = 10 * value + (uint64_t)(*text - '0');
    *digits = value;
    return text;
}

/* Any 19 digits fit in 64 bits. */
static bool digits_fit(const char *begin, const char *end)
{
    while (end - begin > 19 && (*begin == '0' || !is_digit(*begin)))
        begin++;
    return end - begin <= 19;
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
    *decimal = (Decimal){.digits = 0};
    decimal->begin = scan_sign(text, &decimal->negative);
    const char *at = scan_digits(decimal->begin, &decimal->digits);
    const bool has_whole_part = at > decimal->begin;
    if (*at == decimal_mark) {
        const char *fraction = at + 1;
        at = scan_digits(fraction, &decimal->digits);
        decimal->exponent = fraction - at;
    }
    if (!has_whole_part && decimal->exponent == 0)
        return NULL;
    decimal->end = at;
    decimal->fits = digits_fit(decimal->begin, at);
    return scan_exponent(at, decimal);
}

/* Digits and a power of ten that are both exact need one operation. Longer digits go through
   128-bit integers: divide to 64 bits, and let a remainder break a tie. With strtod for either
   step, a log of such numbers takes at least 1.3 times as long to analyse. */
static bool convert_quickly(const Decimal *decimal, long exponent, double *value)
{
    enum { MAX_POWER = 22 };
    static const double ten_to[MAX_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const uint64_t digits = decimal->digits;
    if (!decimal->fits || labs(exponent) > MAX_POWER)
        return false;
    if (digits <= UINT64_C(1) << DBL_MANT_DIG) {
        *value =
            exponent < 0 ? (double)digits / ten_to[-exponent] : (double)digits * ten_to[exponent];
        return true;
    }
    if (exponent > 0)
        return false;
    const double two_to = (double)(1 << -exponent);
    const uint64_t five_to = (uint64_t)(ten_to[-exponent] / two_to);
    const int shift = __builtin_clzll(digits) + 62 - __builtin_clzll(five_to); /* quotient < 2^63 */
    if (shift < 0)
        return false;
    __extension__ const unsigned __int128 scaled = (unsigned __int128)digits << shift;
    const uint64_t quotient = (uint64_t)(scaled / five_to);
    const int64_t sticky = (int64_t)(quotient | (quotient * five_to != (uint64_t)scaled));
    *value = (double)sticky / (two_to * (double)(UINT64_C(1) << shift));
    return true;
}

/* strtod sees digits and an exponent but no decimal mark, so the locale has no say. */
static double convert_with_strtod(const Decimal *decimal, long exponent)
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
        value = convert_with_strtod(decimal, decimal->exponent + shift);
    return decimal->negative ? 0 - value : value;
}

ShortString number_rounded(double value, int digits)
{
    ShortString number;
    snprintf(number.text, sizeof number.text, "%.*g", digits, isnan(value) ? NAN : value);
    char *comma = strchr(number.text, ',');
    if (comma)
        *comma = '.';
    return number;
}

ShortString number_exact(double value)
{
    for (int digits = DBL_DIG; digits < DBL_DECIMAL_DIG; digits++) {
        const ShortString number = number_rounded(value, digits);
        Decimal decimal;
        if (!decimal_scan(number.text, '.', &decimal) || decimal_value(&decimal, 0) == value)
            return number;
    }
    return number_rounded(value, DBL_DECIMAL_DIG);
}
