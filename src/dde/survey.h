/* Measures the jobs of a paused stepper. Sums run over fixed shares of the fleet in a fixed order,
   so threads do not change them. */
#pragma once

#include "dde/stepper.h"

typedef struct {
    const Stepper *stepper;
    const Problem *problem;
    double steady_speed; /* at the operating point, which defines theta */
} Survey;

/* r[m - 1] for each harmonic m; then, unless `twisted` is NULL, the twisted order parameter. */
void survey_order(const Survey *survey, size_t harmonics, double *r, double *twisted);

/* Weighted means of x, counted from the start of the iteration that was under way at time 0. */
typedef struct {
    double cycles;
    double seconds; /* those cycles would take each job alone */
} Headway;

/* Also stores each job's own x, unless `cycles` is NULL. */
Headway survey_headway(const Survey *survey, double *cycles);
