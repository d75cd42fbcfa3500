/* The power of one point over its measured time, as grid simulators read it: the mean over each
   step in MW, and with Q = P tan(acos(power factor)) in Mvar. Time starts at 0. */
#pragma once

#include "scenario/settings.h"
#include "store/result.h"

typedef enum { PROFILE_CSV, PROFILE_PSCAD, PROFILE_OPENDSS } ProfileFormat;
extern const char *const profile_format_names[];

typedef struct {
    const char *path; /* NULL for no profile */
    ProfileFormat format;
    double step;         /* 0 for record.power_interval */
    double power_factor; /* above 0 if the site draws reactive power, and below if it gives it */
} LoadProfile;

/* Refuses a step that the settings cannot give. */
bool check_load_profile(const LoadProfile *profile, const Settings *settings, Error *error);

double profile_step(const LoadProfile *profile, const Settings *settings);
size_t profile_rows(const LoadProfile *profile, const Settings *settings);

bool write_load_profile(const LoadProfile *profile, const Result *result, const Settings *settings,
                        Error *error);
