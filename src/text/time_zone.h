/* The zone after a time of day. */
#pragma once

/* Reads "Z", "+01:00", "-0800", "PST", "UTC+1", "+0000 UTC" or "GMT-0800 (Pacific Standard Time)",
   and returns the text after it, or NULL if there is no zone. `offset` is the seconds ahead of UTC.
   It is NaN for a name that is unknown, or that stands for several zones, as CST and IST do. */
const char *time_zone_scan(const char *text, double *offset);
