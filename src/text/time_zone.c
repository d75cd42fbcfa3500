#include "text/time_zone.h"

#include "text/number.h"

#include <ctype.h>

static const struct {
    const char *name;
    double hours;
} zones[] = {
    {"Z", 0},     {"UT", 0},    {"UTC", 0},    {"GMT", 0},     {"WET", 0},   {"WEST", 1},
    {"BST", 1},   {"CET", 1},   {"MEZ", 1},    {"CEST", 2},    {"MESZ", 2},  {"EET", 2},
    {"SAST", 2},  {"EEST", 3},  {"MSK", 3},    {"HKT", 8},     {"SGT", 8},   {"AWST", 8},
    {"JST", 9},   {"KST", 9},   {"ACST", 9.5}, {"ACDT", 10.5}, {"AEST", 10}, {"AEDT", 11},
    {"NZST", 12}, {"NZDT", 13}, {"EDT", -4},   {"EST", -5},    {"MDT", -6},  {"MST", -7},
    {"PDT", -7},  {"PST", -8},  {"AKDT", -8},  {"AKST", -9},   {"HST", -10},
};

static const char *scan_name(const char *text, double *offset)
{
    size_t length = 0;
    while (isalpha((unsigned char)text[length]))
        length++;
    for (size_t i = 0; i < COUNT_OF(zones); i++)
        if (strlen(zones[i].name) == length && strncasecmp(text, zones[i].name, length) == 0) {
            *offset = 3600 * zones[i].hours;
            return text + length;
        }
    *offset = NAN;
    const bool is_abbreviation =
        length >= 3 && length <= 4 && strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == length;
    return is_abbreviation && text[length - 1] == 'T' ? text + length : NULL;
}

static int number_of(const char *digits, size_t count)
{
    return count == 1 ? digits[0] - '0' : 10 * (digits[0] - '0') + (digits[1] - '0');
}

/* "+1", "+01", "+0530" or "+5:30" */
static const char *scan_offset(const char *text, double *offset)
{
    if (*text != '+' && *text != '-')
        return NULL;
    const size_t digits = count_digits(text + 1), hour_digits = digits > 2 ? digits - 2 : digits;
    if (digits == 0 || digits > 4)
        return NULL;
    const int hours = number_of(text + 1, hour_digits);
    const char *end = text + 1 + hour_digits;
    if (*end == ':' && count_digits(end + 1) == 2)
        end++;
    int minutes = 0;
    if (is_digit(*end)) {
        minutes = number_of(end, 2);
        end += 2;
    }
    *offset = (*text == '-' ? -60.0 : 60.0) * (60 * hours + minutes);
    return hours <= 14 && minutes < 60 && minutes % 15 == 0 ? end : NULL;
}

/* A name after an offset only says it again. */
static const char *skip_name(const char *text)
{
    const char *name = text + (*text == ' ');
    if (*name == '(' || *name == '[') {
        const char *end = name + strcspn(name, ")]\n");
        return *end == ')' || *end == ']' ? end + 1 : text;
    }
    const char *end = scan_name(name, &(double){0});
    return end ? end : text;
}

const char *time_zone_scan(const char *text, double *offset)
{
    const char *name_end = scan_name(text, offset);
    if (name_end && *offset != 0)
        return name_end;
    double number;
    const char *end = scan_offset(name_end ? name_end : text, &number);
    if (!end)
        return name_end;
    *offset = number;
    return skip_name(end);
}
