/* Warns, before a run, of settings that are unlikely to be meant. */
#pragma once

#include "model/point.h"

bool dde_warn(const Point *point, Warnings *warnings, Error *error);
