/* Refuses settings that the dde model cannot solve. */
#pragma once

#include "model/point.h"

bool dde_check(const Point *point, Error *error);
