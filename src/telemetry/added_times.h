/* Times that a script added to the output of a tool that writes none: before each line, as `ts`
   does, or on a line of their own before each poll, as `date` does. */
#pragma once

#include "base/common.h"

#define ADDED_TIMES "the times added to its lines"

typedef struct {
    double *of_line; /* by its number from 1; NULL if the log has none. For the caller to free */
    size_t count;
    bool are_shared; /* by several lines each */
    bool has_unknown_zone;
} AddedTimes;

/* Blanks them out of the text, which leaves what the tool wrote. A line before the first time gets
   NaN. False if memory is short. */
bool added_times_take(char *text, AddedTimes *times);
