#include "text/timestamp.h"

#include "text/number.h"
#include "text/time_zone.h"

#include <ctype.h>
#include <time.h>

enum { FIRST_YEAR = 1000, SECONDS_A_DAY = 86400, SERIAL_DAY_OF_1970 = 25569 };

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

static TimestampKind midnight_of(int year, int month, int day, double *midnight)
{
    if (year < FIRST_YEAR || month < 1 || month > 12 || day < 1 || day > 31)
        return STAMP_NONE;
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *midnight = (double)timegm(&date);
    return STAMP_DATED;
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
    return midnight_of(year, month, day, midnight);
}

/* Digits beyond the twelfth are dropped. A comma before a number that goes on is a delimiter. */
static double take_fraction(const char **at)
{
    const size_t count = **at == '.' || **at == ',' ? count_digits(*at + 1) : 0;
    if (count == 0 ||
        (**at == ',' && count < 3 && (*at)[1 + count] && strchr(".,", (*at)[1 + count])))
        return 0;
    double digits = 0, scale = 1;
    for (size_t i = 1; i <= min_size(count, 12); i++) {
        digits = 10 * digits + ((*at)[i] - '0');
        scale *= 10;
    }
    *at += 1 + count;
    return digits / scale;
}

/* Moves past "AM" or "PM", if one is next, and returns the hour of 24; -1 if there is none such. */
static int take_half_day(const char **at, int hour)
{
    const char *word = *at + (**at == ' ');
    if (strncmp(word, "\u202f", 3) == 0)
        word += 3;
    const bool is_afternoon = strncasecmp(word, "PM", 2) == 0;
    if ((!is_afternoon && strncasecmp(word, "AM", 2) != 0) || isalpha((unsigned char)word[2]))
        return hour;
    *at = word + 2;
    return hour >= 1 && hour <= 12 ? hour % 12 + 12 * is_afternoon : -1;
}

/* Adds a time of day, with its zone, to the stamp. The colons may be left out if it is packed. */
static bool take_time(const char **at, bool may_be_packed, Timestamp *stamp)
{
    const char colon = may_be_packed && count_digits(*at) == 6 ? '\0' : ':';
    int hour = take_digits(at, 0, 1, 2), second = 0;
    const int minute = take_digits(at, colon, 2, 2);
    double fraction = 0, offset = 0;
    if (!colon || (**at == ':' && is_digit((*at)[1]))) {
        second = take_digits(at, colon, 2, 2);
        fraction = take_fraction(at);
    }
    const char *next = *at + (**at == ' ');
    if (*next) {
        hour = take_half_day(at, hour);
        next = time_zone_scan(*at + (**at == ' '), &offset);
        stamp->has_unknown_zone = next && isnan(offset);
        offset = next && !isnan(offset) ? offset : 0;
        *at = next ? next : *at;
    }
    stamp->seconds = (stamp->seconds + 3600.0 * hour + 60.0 * minute + second - offset) + fraction;
    return hour >= 0 && hour <= 24 && minute >= 0 && minute <= 59 && second >= 0 && second <= 60;
}

static bool is_time_of_day(const char *text)
{
    const size_t digits = count_digits(text);
    return digits >= 1 && digits <= 2 && text[digits] == ':';
}

static const char *scan_digits(const char *text, Timestamp *stamp)
{
    *stamp = (Timestamp){.kind = STAMP_TIME_OF_DAY};
    if (!is_digit(*text))
        return NULL;
    if (is_time_of_day(text))
        return take_time(&text, false, stamp) ? text : NULL;
    stamp->kind = take_date(&text, &stamp->seconds);
    text += *text == ',';
    const char joint = *text;
    if (stamp->kind == STAMP_NONE || !joint || !strchr(" T_", joint))
        return NULL;
    text += 1 + strspn(text + 1, " ");
    return take_time(&text, joint != ' ', stamp) ? text : NULL;
}

/* The place, from 1, of the word's first three letters in a list of such; 0 if they are absent. */
static int name_number(const char *word, const char *names)
{
    for (size_t i = 0; names[3 * i]; i++)
        if (strncasecmp(word, &names[3 * i], 3) == 0)
            return (int)i + 1;
    return 0;
}

static size_t count_letters(const char *text)
{
    size_t count = 0;
    while (isalpha((unsigned char)text[count]) || (unsigned char)text[count] >= 0x80)
        count++;
    return count;
}

typedef struct {
    int year, month, day;
    bool has_time, has_weekday;
} WordyDate;

/* A date that names its month may have its parts in any order. A word before them all is the
   weekday, in whatever language. */
static bool take_part(const char **at, WordyDate *date, Timestamp *stamp)
{
    const size_t digits = count_digits(*at), letters = count_letters(*at);
    if (!date->has_time && is_time_of_day(*at)) {
        date->has_time = true;
        return take_time(at, false, stamp);
    }
    if (digits == 4 && !date->year) {
        date->year = take_digits(at, 0, 4, 4);
    } else if (digits >= 1 && digits <= 2 && !date->day) {
        date->day = take_digits(at, 0, 1, 2);
        *at += count_letters(*at) == 2 ? 2 : 0; /* "5th" */
    } else if (digits == 2 && !date->year) {
        date->year = 2000 + take_digits(at, 0, 2, 2);
    } else if (letters >= 3 && name_number(*at, "janfebmaraprmayjunjulaugsepoctnovdec")) {
        date->has_weekday |= date->month > 0; /* Tuesday is "mar" in French and Spanish */
        date->month = name_number(*at, "janfebmaraprmayjunjulaugsepoctnovdec");
    } else if (letters > 0 && !date->has_weekday && !date->month && !date->day) {
        date->has_weekday = true;
    } else if (letters != 2 || date->has_time) { /* "at" may come before the time */
        return false;
    }
    *at += letters;
    return true;
}

/* With no weekday, as `ts` and syslog write it, a number after the time is the year only if it
   ends the text. */
static bool is_complete(const WordyDate *date, const char *rest)
{
    if (!date->has_time || !date->month || !date->day)
        return false;
    return date->year || count_digits(rest) != 4 || (!date->has_weekday && rest[4]);
}

static const char *scan_words(const char *text, Timestamp *stamp)
{
    *stamp = (Timestamp){.kind = STAMP_TIME_OF_DAY};
    WordyDate date = {0};
    for (const char *next = text; !is_complete(&date, next);
         next = text + strspn(text, " ,-/.:@")) {
        text = next;
        if (!take_part(&text, &date, stamp))
            return NULL;
    }
    double midnight = 0;
    if (date.year)
        stamp->kind = midnight_of(date.year, date.month, date.day, &midnight);
    stamp->seconds += midnight;
    return stamp->kind == STAMP_NONE ? NULL : text;
}

const char *timestamp_scan(const char *text, Timestamp *stamp)
{
    const char *digits = text;
    if (!is_digit(*text) && name_number(text, "montuewedthufrisatsun")) {
        digits += count_letters(digits);
        digits += strspn(digits, ", ");
    }
    const char *end = scan_digits(digits, stamp);
    if (end && !*end)
        return end;
    Timestamp wordy;
    const char *wordy_end = scan_words(text, &wordy);
    if (!wordy_end)
        return end;
    *stamp = wordy;
    return wordy_end;
}

TimestampKind timestamp_parse(const char *text, double *seconds)
{
    Timestamp stamp;
    const char *end = timestamp_scan(text, &stamp);
    if (!end || *end)
        return STAMP_NONE;
    *seconds = stamp.seconds;
    return stamp.kind;
}

double timestamp_from_serial(double seconds)
{
    return round(1000 * (seconds - (double)SERIAL_DAY_OF_1970 * SECONDS_A_DAY)) / 1000;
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
