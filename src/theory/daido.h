/* The right-hand side of the averaged (Sakaguchi-Daido) model, in cycles and in the frame that
   turns at the mean rate f:

       d theta_i / dt = f_i - f - 2 K f  Re sum over m of conj(r_m,i z_i^m) H_m Z_m
       Z_m = sum over j of w_j c_m,j z_j^m,    z = e^(2 pi i theta)

   c_m and r_m are the coefficients of what a job sends and of its response, from gate.h.
   H_m holds the delay and the sensor at m f, and the closure says when and how Z_m is taken. */
#pragma once

#include "theory/fourier.h"
#include "theory/gate.h"

typedef struct {
    size_t count, harmonics;
    int closure;
    double mean_rate;                       /* at the operating point, in Hz */
    double complex response[MAX_HARMONICS]; /* K H_m: the slowdown for a unit Z_m, over the speed */
    double complex strength[MAX_HARMONICS]; /* the weighted mean of c_m conj(r_m) */
    double strength_bound[MAX_HARMONICS];   /* that of its size */
    double typical_detuning;

    void *memory; /* of all the arrays below */
    double *detuning, *weight;
    double *twist;       /* each job's detuning times the delay */
    PhasorTile *untwist; /* w e^(-2 pi i twist) */
    PhasorTile *rising;  /* z */
    PhasorTile *scratch;
    double complex sums[MAX_HARMONICS]; /* of w z^m, which the field leaves for the order */
    size_t sums_known;

    /* Jobs that share their gates share their coefficients. */
    double complex shared_sent[MAX_HARMONICS], shared_response[MAX_HARMONICS];
    /* Two-level jobs that do not have their duty, that plus the twist, and z at the gate's end. */
    double *duty, *twist_duty;
    PhasorTile *falling;
    /* Any others have tables of w c_m and of r_m. */
    PhasorTile *sent, *responses;
} Daido;

/* `gain` is the slope of the law at the operating point. The caller frees `memory`. */
bool daido_init(Daido *model, const Fleet *fleet, const Settings *settings, SteadyState steady,
                double gain, double integral_rate);

/* Arrays of theta and of velocities are padded to whole tiles. This sets the phasors that
 * daido_field, daido_order and daido_velocity use. */
void daido_set_phases(Daido *model, const double *theta);

/* Z_m now, or under the twisted closure its stand-in for the delayed one. */
void daido_field(Daido *model, const double *theta, double complex *field);

/* r_m for each harmonic, then the twisted order parameter. */
void daido_order(Daido *model, size_t harmonics, double *r);

void daido_velocity(Daido *model, const double complex *field, double *velocity);
