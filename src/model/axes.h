/* The axes that several models share. */
#pragma once

#include "model/model.h"

extern const Axis harmonic_axis;
extern const Axis time_axis;

double count_from_one(const Settings *settings, size_t index);

/* Refuses a run with nothing to measure. */
bool check_sampling(const Settings *settings, Error *error);

bool series_wanted(const Settings *settings);
