/* The reference workload as a compiled model for dede, of the R package deSolve. The last state is
   the integral of the load, so that the delayed load is one lagged derivative. */
#include <math.h>

#define DUTY 0.7
#define GAIN 0.5
#define DELAY 0.75

#pragma GCC visibility push(default)
typedef void (*Routine)(void);
Routine R_GetCCallable(const char *package, const char *name);

void derivatives(const int *count, const double *time, const double *state, double *change,
                 const double *outputs, const int *sizes);

/* R passes the jobs' rates after the outputs, of which there are none. */
void derivatives(const int *count, const double *time, const double *state, double *change,
                 const double *outputs, const int *sizes)
{
    typedef void Lagged(double time, int *which, int count, double *values);
    static Lagged *lagged_derivative;
    if (!lagged_derivative)
        lagged_derivative = (Lagged *)R_GetCCallable("deSolve", "lagderiv");
    int jobs = *count - 1;
    double load = DUTY;
    if (*time > DELAY)
        lagged_derivative(*time - DELAY, &jobs, 1, &load);
    const double speed = 1 - fmax(-0.9, fmin(GAIN * (load - DUTY), 0.9)),
                 *rates = outputs + sizes[0];
    int computing = 0;
    for (int i = 0; i < jobs; i++) {
        const int gate = state[i] - floor(state[i]) < DUTY;
        change[i] = rates[i] * (gate ? speed : 1.0);
        computing += gate;
    }
    change[jobs] = (double)computing / jobs;
}
