/* Estimates the time and memory of a run. No result depends on them. */
#pragma once

#include "model/model.h"

Cost dde_cost(const Point *point);
