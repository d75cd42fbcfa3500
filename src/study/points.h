/* Turns a study's keys and axes into the settings of each point. */
#pragma once

#include "study/study.h"

/* Fills in what study_point needs, and the first point. */
bool prepare_points(Study *study, Error *error);

/* Resolves a point and has each model check it. The message says which point it was. */
bool check_point(const Study *study, size_t index, Point *point, Error *error);

/* Turns a gain in Kc into a plain one. */
bool resolve_gain(Point *point, const Context *context, Error *error);
