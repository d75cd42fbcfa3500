/* Reasons why a key has no effect at a point. Each returns NULL if it does not hold. */
#pragma once

#include "scenario/settings.h"

typedef const char *UnusedReason(const Settings *s);

UnusedReason file_lists_jobs, file_has_duty, file_has_compute_power, file_has_comm_power,
    file_has_jitter, law_is_not_cap, gain_is_not_used, start_is_not_aligned, no_kick, no_timetable,
    method_has_no_step, power_ignores_speed, law_is_not_dimmer, no_outage, no_background_file,
    policy_is_none, no_clock_is_read, file_gives_curve;
