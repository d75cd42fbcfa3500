/* The exact method goes from one event to the next. The load u changes only when a stage or a rest
   ends, or a job stops, and the slowdown

       h(t) = law(u(t - tau))

   changes one delay later. Between those times both are constant, so nothing is approximated. */
#pragma once

#include "dde/stepper.h"

extern const Method exact_method;

/* Whether the method covers the point. */
bool exact_applies(const Point *point);
