/* Finds the points of an earlier result that a study would only solve again. */
#pragma once

#include "sweep/sweep_output.h"

/* Refuses a file that differs from the study in more than its sweep. */
bool reuse_check(const Study *study, const char *path, Error *error);

bool reuse_points(SweepOutput *output, const char *path, CancelCallback cancel, Error *error);
