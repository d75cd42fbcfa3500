#include "text/timestamp.h"

#include "text/number.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { FIRST_YEAR = 1000, SECONDS_A_DAY = 86400 };

/* Moves past `separator`, unless that is 0, and a whole number of `min` to `max` digits. Returns -1
   if either is missing. */
static int take_digits(const char **at, char separator, int min, int max)
{
    if (separator && **at != separator)
        return -1;
    *at += separator != 0;
    int value = 0, count = 0;
    for (; count < max && is_digit((*at)[count]); count++)
        value = 10 * value + ((*at)[count] - '0');
    *at += count;
    return count >= min ? value : -1;
}

static TimestampKind take_date(const char **at, double *midnight)
{
    const size_t digits = count_digits(*at);
    const bool packed = digits == 8, year_last = digits <= 2;
    const char separator = (char)(packed ? 0 : (*at)[digits]);
    if (!packed && separator != '-' && separator != '/' && separator != '.')
        return STAMP_NONE;
    const int first = take_digits(at, 0, 1, 4);
    const int month = take_digits(at, separator, 1, 2);
    const int last = take_digits(at, separator, 1, year_last ? 4 : 2);
    if (month < 1 || last < 1)
        return STAMP_NONE;
    const int year = year_last ? last : first, day = year_last ? first : last;
    if (year_last && (separator != '.' || year < FIRST_YEAR))
        return STAMP_TIME_OF_DAY;
    if (year < FIRST_YEAR || month > 12 || day < 1 || day > 31)
        return STAMP_NONE;
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *midnight = (double)timegm(&date);
    return STAMP_DATED;
}

/* Digits beyond the twelfth are dropped. */
static double take_fraction(const char **at)
{
    double digits = 0, scale = 1;
    if (((*at)[0] != '.' && (*at)[0] != ',') || !is_digit((*at)[1]))
        return 0;
    for (++*at; is_digit(**at); ++*at)
        if (scale < 1e12) {
            digits = 10 * digits + (**at - '0');
            scale *= 10;
        }
    return digits / scale;
}

/* What may follow the seconds: AM or PM, or a zone. */
static bool take_suffix(const char *at, int hour, double *shift)
{
    at += *at == ' ';
    if (*at == '\0')
        return true;
    if (strcasecmp(at, "AM") == 0 || strcasecmp(at, "PM") == 0) {
        *shift = 3600.0 * (hour % 12 - hour + (strchr("Pp", *at) ? 12 : 0));
        return hour >= 1 && hour <= 12;
    }
    if (*at != '+' && *at != '-')
        return strcasecmp(at, "Z") == 0 || strcasecmp(at, "UTC") == 0 || strcasecmp(at, "GMT") == 0;
    const double sign = *at == '+' ? -1 : 1;
    const int hours = take_digits(&at, *at, 2, 2);
    int minutes = 0;
    if (*at)
        minutes = take_digits(&at, *at == ':' ? ':' : 0, 2, 2);
    *shift = sign * (3600.0 * hours + 60.0 * minutes);
    return hours >= 0 && minutes >= 0 && *at == '\0';
}

static TimestampKind parse_digits(const char *text, double *seconds)
{
    if (!is_digit(text[0]) || !text[1])
        return STAMP_NONE;
    TimestampKind stamp = STAMP_TIME_OF_DAY;
    double midnight = 0, shift = 0, fraction = 0;
    if (text[1] != ':' && text[2] != ':') {
        stamp = take_date(&text, &midnight);
        text += *text == ',';
        if (stamp == STAMP_NONE || (*text != ' ' && *text != 'T' && *text != '_'))
            return STAMP_NONE;
        text += 1 + strspn(text + 1, " ");
    }
    const int hour = take_digits(&text, 0, 1, 2);
    const int minute = take_digits(&text, ':', 2, 2);
    int second = 0;
    if (*text == ':') {
        second = take_digits(&text, ':', 2, 2);
        fraction = take_fraction(&text);
    }
    if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || second < 0 || second > 60 ||
        !take_suffix(text, hour, &shift))
        return STAMP_NONE;
    *seconds = (midnight + 3600.0 * hour + 60.0 * minute + second + shift) + fraction;
    return stamp;
}

/* A date that names its month may have its parts in any order, so they are put in the usual one. */
static TimestampKind parse_words(const char *text, double *seconds)
{
    static const char months[] = "janfebmaraprmayjunjulaugsepoctnovdec";
    char time[40] = "", usual[96];
    int year = 0, month = 0, day = 0;
    while (*text) {
        const size_t length = strcspn(text, " ,-/");
        if (memchr(text, ':', length) || (length == 2 && strchr("AP", text[0]) && text[1] == 'M'))
            strncat(time, text, min_size(length, sizeof time - 1 - strlen(time)));
        else if (is_digit(*text) && length == 4)
            year = take_digits(&(const char *){text}, 0, 1, 4);
        else if (is_digit(*text))
            day = take_digits(&(const char *){text}, 0, 1, 4);
        for (int i = 0; i < 12; i++)
            if (strncasecmp(text, &months[3 * (size_t)i], 3) == 0)
                month = i + 1;
        text += max_size(length, 1);
    }
    snprintf(usual, sizeof usual, "%d-%d-%d %s", year, month, day, time);
    return parse_digits(usual, seconds);
}

TimestampKind timestamp_parse(const char *text, double *seconds)
{
    const TimestampKind stamp = parse_digits(text, seconds);
    if (stamp != STAMP_NONE || !strchr(text, ':'))
        return stamp;
    return parse_words(text, seconds);
}

int epoch_exponent(double count)
{
    if (count > 1e17)
        return -9;
    if (count > 1e14)
        return -6;
    return count > 1e11 ? -3 : 0;
}

double timestamp_after(double time_of_day, double previous)
{
    /* A step back of up to two hours is disorder or summer time, and not the next day. */
    const double earliest = previous - 2 * 3600;
    return time_of_day + SECONDS_A_DAY * ceil((earliest - time_of_day) / SECONDS_A_DAY);
}
