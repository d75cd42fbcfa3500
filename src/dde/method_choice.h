/* Chooses the method and the step for a point, from its settings alone. Results depend on this
   choice, so it uses none of the estimates in cost.c, which can then be tuned freely. */
#pragma once

#include "dde/stepper.h"

typedef struct {
    const Method *method;
    double step; /* of the grid */
} MethodChoice;

MethodChoice choose_method(const Point *point);

/* The step that `auto` gives the grid, whether or not it then prefers the exact method. */
double auto_step(const Point *point);
