/* The options of `capsync run` that ask for a load profile. */
#pragma once

#include "cli/scenario_options.h"
#include "report/load_profile.h"

enum { WRITE_PROFILE = 'P', PROFILE_STEP = 'Q', PROFILE_FORMAT = 'R', POWER_FACTOR = 'T' };

/* Reads one of those from `optarg` into a profile that was zeroed at first. Any other is ignored.
 */
bool read_profile_option(LoadProfile *profile, int option, Error *error);

/* Makes the scenario record what the profile needs. */
bool prepare_profile(LoadProfile *profile, Scenario *scenario, Error *error);

void print_profile(const LoadProfile *profile, const Settings *settings);
