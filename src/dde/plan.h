/* Chooses the method and the step for a point, from its settings alone. */
#pragma once

#include "dde/stepper.h"

typedef struct {
    const Method *method;
    double step;
    Cost cost; /* of the integration */
} Plan;

Plan plan_for(const Point *point);

bool exact_applies(const Point *point);
double shortest_period(const Point *point);

/* Refuses what the chosen method cannot do. */
bool plan_check(const Point *point, Error *error);
