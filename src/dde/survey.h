/* Measures the jobs of a paused stepper. Sums run over fixed shares of the fleet in a fixed order,
   so threads do not change them. */
#pragma once

#include "dde/stepper.h"

#include <complex.h>

typedef struct {
    const Stepper *stepper;
    const Problem *problem;
    float *twist_re, *twist_im;  /* e^(-2 pi i delay / period), for each job */
    double complex *domain_sums; /* room for each domain's harmonics */
} Survey;

/* False if memory is short. */
bool survey_start(Survey *survey, const Stepper *stepper, const Problem *problem,
                  size_t domain_sums);
void survey_free(Survey *survey);

/* r[m - 1] for each harmonic m; then, unless `twisted` is NULL, the twisted order parameter. Unless
   `domain_r` is NULL, it adds each domain's r to it. */
void survey_order(const Survey *survey, size_t harmonics, double *r, double *twisted,
                  double *domain_r);

/* Weighted means of x, counted from the start of the iteration that was under way at time 0. */
typedef struct {
    double cycles;
    double seconds; /* those cycles would take each job alone */
    /* The time that they compute for at full speed, weighted by the swing that a job draws, and by
       its dummy work. Only with gap filling. */
    double drawn, filled;
    double by_priority[MAX_PRIORITIES]; /* the parts of `seconds` */
} Headway;

/* Also stores each job's own x, unless `cycles` is NULL. */
Headway survey_headway(const Survey *survey, double *cycles);

/* Each job's power now, in watts, in the order that the user lists them. */
void survey_power(const Survey *survey, double *power);

Headway headway_since(Headway now, const Headway *then);
