/* What no theory here covers. */
#pragma once

#include "fleet/smoother.h"
#include "model/point.h"

static inline const char *beyond_theory(const Point *point)
{
    const Settings *settings = &point->settings;
    if (point->site->count > 1)
        return "it knows one controller, and not several domains; use the dde model";
    if (settings->throttle.law == LAW_DIMMER)
        return "the dimmer moves in steps, which have no gain; use the dde model";
    if (smoother_is_on(&settings->smoother))
        return "it does not cover gap filling; use the dde model";
    return settings->background.file ? "it needs a constant background; use the dde model" : NULL;
}
