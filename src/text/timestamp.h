/* Dates and times of day, as logs write them. */
#pragma once

#include <stdbool.h>

typedef enum {
    STAMP_NONE,
    STAMP_DATED,       /* seconds since 1970; a time with no zone is taken as UTC */
    STAMP_TIME_OF_DAY, /* seconds since midnight */
} TimestampKind;

typedef struct {
    TimestampKind kind;
    double seconds;
    bool has_unknown_zone; /* which is then taken as UTC */
} Timestamp;

/* Reads the timestamp that `text` starts with, and returns the text after it, or NULL if there is
   none: "2025/12/05 02:37:06.256", "2025-12-05T02:37:06+01:00", "20251205 02:37:06",
   "05.12.2025 02:37", "Fri Dec 5 02:37:06 PST 2025" or "2:37:06 PM". In "05/12/2025" either number
   may be the month, so only the time of day after it counts. */
const char *timestamp_scan(const char *text, Timestamp *stamp);

/* The same, for a text that holds nothing else. */
TimestampKind timestamp_parse(const char *text, double *seconds);

/* Whether a count is so large that it must be of seconds, or less, since 1970. */
static inline bool is_since_1970(double count)
{
    return count > 1e9;
}

/* A count since 1970 shows by its size whether it is of milliseconds, or of less. */
int epoch_exponent(double count);

/* A spreadsheet counts days since 30 December 1899. These are the years from 1982 to 2091. */
static inline bool may_be_serial_day(double count)
{
    return count > 30000 && count < 70000;
}

/* Seconds since 1970 from seconds since the spreadsheets' day 0. They are rounded to milliseconds,
   which is all that a spreadsheet keeps. */
double timestamp_from_serial(double seconds);

/* A time of day, moved by whole days to follow `previous`. */
double timestamp_after(double time_of_day, double previous);
