/* What the dde model refuses, and what it warns of. */
#pragma once

#include "control/network.h"

bool dde_check(const Point *point, Error *error);
bool dde_warn(const Point *point, Warnings *warnings, Error *error);

/* Whether no slowdown that the controller may choose brings the mean power under its cap. */
bool cap_is_beyond_reach(const ControlTree *tree, const Controller *controller);
