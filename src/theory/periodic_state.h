/* A periodic state of many jobs is a load that reproduces itself:

       u(t) = u_0 + 2 a |c_m| Re(e^(2 pi i f t) + sum over k >= 2 of v_k e^(2 pi i k f t))
       h(t) = law(sensor applied to u(t - tau))
       u(t) = the load of entrainment.h under the drive h

   where c_m is the coefficient of an aligned fleet that nothing throttles. The fundamental's
   equation is divided by a, so that the scattered state is no solution. There is one more unknown
   than there are equations, and the caller adds a linear one. */
#pragma once

#include "model/model.h"
#include "signal/fft.h"
#include "theory/entrainment.h"

enum { LOAD_HARMONICS = 32 };

/* The unknowns: log K, a, log(f T / m) in a unit that suits the spread, u_0, then each v_k. */
enum {
    LOG_GAIN,
    AMPLITUDE,
    LOG_FREQUENCY,
    MEAN_LOAD,
    FIRST_SHAPE,
    UNKNOWNS = FIRST_SHAPE + 2 * (LOAD_HARMONICS - 1)
};

typedef struct {
    double x[UNKNOWNS];
    double origin; /* of entrainment.h */
} PeriodicState;

typedef struct {
    const Settings *settings;
    ThrottledFleet system;
    PeriodTable periods;
    Drive drive;
    Entrainment jobs; /* of the state that was last tried */
    double frequency_unit, aligned_amplitude;
    double *cells; /* what the two transforms read and write */
    double complex *coefficients;
    fftw_plan to_cells, to_coefficients;
    double jacobian[UNKNOWNS - 1][UNKNOWNS]; /* kept from one solution to the next */
    bool has_jacobian;
    size_t evaluations;
} StateSolver;

/* The fleet outlives the solver. NULL if memory is short. */
StateSolver *state_solver_new(const Fleet *fleet, const Settings *settings);
void state_solver_free(StateSolver *solver);

/* In hertz, of the drive. */
double state_frequency(const StateSolver *solver, const PeriodicState *state);

/* The slowdown of a scattered fleet at that gain. */
SteadyState scattered_state(const StateSolver *solver, double gain);

/* Each of these two begins a new family of states, with a guess at one of them. */

/* A small disturbance of the scattered state. False if no harmonic of the jobs is near it. */
bool guess_from_onset(StateSolver *solver, double gain, double frequency, PeriodicState *state);

/* The cycle that identical jobs keep if they are aligned, sought from that frequency. Returns the
   share of the true fleet that could lock to it, or 0 if it repels them. */
double guess_from_aligned(StateSolver *solver, double gain, double frequency, PeriodicState *state);

/* Solves from a guess, by Broyden's method, in the plane through it that has this normal. */
bool solve_state(StateSolver *solver, const double *normal, PeriodicState *state);
