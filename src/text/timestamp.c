#include "text/timestamp.h"

#include "text/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Moves past a whole number of `least` to `most` digits; -1 if there is none. */
static int take_digits(const char **at, int least, int most)
{
    int value = 0, count = 0;
    for (; count < most && is_digit((*at)[count]); count++)
        value = 10 * value + ((*at)[count] - '0');
    *at += count;
    return count >= least ? value : -1;
}

static bool take(const char **at, char wanted)
{
    const bool found = **at == wanted;
    *at += found;
    return found;
}

/* Counted from March, so that a leap day ends its year. timegm would take a lock for every row. */
static double days_since_1970(int year, int month, int day)
{
    year -= month <= 2;
    const int day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    const int leap_days = year / 4 - year / 100 + year / 400;
    return 365.0 * year + leap_days + day_of_year - 719468;
}

static Stamp take_date(const char **at, double *days)
{
    size_t digits = 0;
    while (is_digit((*at)[digits]))
        digits++;
    const char joint = (*at)[digits];
    int part[3] = {take_digits(at, 1, 4), -1, -1};
    const bool packed = digits == 8, year_last = digits <= 2;
    if (!packed && (!joint || !strchr("-/.", joint)))
        return STAMP_NONE;
    for (int i = 1; i < 3 && (packed || take(at, joint)); i++)
        part[i] = take_digits(at, 1, i == 2 && year_last ? 4 : 2);
    if (part[1] < 1 || part[2] < 1)
        return STAMP_NONE;
    if (year_last && (joint != '.' || part[2] < 1000))
        return STAMP_TIME_OF_DAY;
    const int year = part[year_last ? 2 : 0], day = part[year_last ? 0 : 2];
    if (year < 1000 || part[1] > 12 || day < 1 || day > 31)
        return STAMP_NONE;
    *days = days_since_1970(year, part[1], day);
    return STAMP_DATED;
}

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
    take(&at, ' ');
    if (*at == '\0')
        return true;
    if (strcasecmp(at, "AM") == 0 || strcasecmp(at, "PM") == 0) {
        *shift = 3600.0 * (hour % 12 - hour + (strchr("Pp", *at) ? 12 : 0));
        return hour >= 1 && hour <= 12;
    }
    if (*at != '+' && *at != '-')
        return strcasecmp(at, "Z") == 0 || strcasecmp(at, "UTC") == 0 || strcasecmp(at, "GMT") == 0;
    const double sign = *at++ == '+' ? -1 : 1;
    const int hours = take_digits(&at, 2, 2);
    const int minutes = take(&at, ':') || *at ? take_digits(&at, 2, 2) : 0;
    *shift = sign * (3600.0 * hours + 60.0 * minutes);
    return hours >= 0 && minutes >= 0 && *at == '\0';
}

static Stamp parse_digits(const char *text, double *seconds)
{
    if (!is_digit(text[0]) || !text[1])
        return STAMP_NONE;
    Stamp stamp = STAMP_TIME_OF_DAY;
    double days = 0, shift = 0;
    if (text[1] != ':' && text[2] != ':') {
        stamp = take_date(&text, &days);
        take(&text, ',');
        if (stamp == STAMP_NONE || !(take(&text, ' ') || take(&text, 'T') || take(&text, '_')))
            return STAMP_NONE;
        while (take(&text, ' '))
            ;
    }
    const int hour = take_digits(&text, 1, 2);
    const int minute = take(&text, ':') ? take_digits(&text, 2, 2) : -1;
    const bool has_seconds = take(&text, ':');
    const int second = has_seconds ? take_digits(&text, 2, 2) : 0;
    const double fraction = has_seconds ? take_fraction(&text) : 0;
    if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || second < 0 || second > 60 ||
        !take_suffix(text, hour, &shift))
        return STAMP_NONE;
    *seconds = (days * SECONDS_A_DAY + 3600.0 * hour + 60.0 * minute + second + shift) + fraction;
    return stamp;
}

/* A date that names its month may have its parts in any order, so they are put in the usual one. */
static Stamp parse_words(const char *text, double *seconds)
{
    static const char months[] = "janfebmaraprmayjunjulaugsepoctnovdec";
    char time[40] = "", usual[96];
    int year = 0, month = 0, day = 0;
    for (size_t length; *(text += strspn(text, " ,-/")); text += length) {
        length = strcspn(text, " ,-/");
        const char *digits = text;
        if (memchr(text, ':', length) || (length == 2 && strchr("AP", text[0]) && text[1] == 'M'))
            strncat(time, text, min_size(length, sizeof time - 1 - strlen(time)));
        else if (is_digit(*text))
            *(length == 4 ? &year : &day) = take_digits(&digits, 1, 4);
        for (size_t i = 0; length >= 3 && i < 12; i++)
            month = strncasecmp(text, months + 3 * i, 3) == 0 ? (int)i + 1 : month;
    }
    snprintf(usual, sizeof usual, "%d-%d-%d %s", year, month, day, time);
    return parse_digits(usual, seconds);
}

Stamp timestamp_parse(const char *text, double *seconds)
{
    const Stamp stamp = parse_digits(text, seconds);
    return stamp == STAMP_NONE && strchr(text, ':') ? parse_words(text, seconds) : stamp;
}

double timestamp_after(double time_of_day, double previous)
{
    /* A step back of up to two hours is disorder or summer time, and not the next day. */
    return time_of_day + SECONDS_A_DAY * ceil((previous - 7200 - time_of_day) / SECONDS_A_DAY);
}
