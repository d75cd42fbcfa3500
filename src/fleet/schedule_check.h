/* Whether jobs pause, start or stop, and refusals of what cannot be. */
#pragma once

#include "fleet/job_table.h"

/* `table` may be NULL. A file may have those columns and leave them empty. */
bool has_pauses(const Settings *settings, const JobTable *table);
bool has_starts_or_stops(const JobTable *table);

/* The longest time from one pause to the next, at full speed; 0 if no job pauses. Without a fleet
   file it is that of a job at the mean period. It visits every job of a file. */
double longest_pause_cycle(const Settings *settings, const JobTable *table);

/* One job's pauses. The message calls the two values by those names. */
bool check_pause(PauseSettings pause, const char *every_name, const char *length_name,
                 Error *error);

/* What the keys and a fleet file say together, in a time that does not grow with the fleet. `table`
   may be NULL. */
bool check_schedule(const Settings *settings, const JobTable *table, Error *error);
