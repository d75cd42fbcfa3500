/* Where a scattered fleet of many jobs turns unstable, at any gain and with no averaging. */
#pragma once

#include "model/model.h"

extern const Model onset_model;

/* INFINITY if no gain is critical. It does not depend on the point's own gain. */
bool onset_critical_gain(const Point *point, const Context *context, double *gain, Error *error);
