/* The baseline: the reference workload by fixed-step Euler, as fast as we can make it.

   Usage: euler JOBS PERIODS DELAY STEPS PHASES
   STEPS are in each period. It writes each job's final phase, as raw doubles, to the file PHASES.
 */
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DUTY 0.7
#define GAIN 0.5

enum { TILE = 1024 };

/* One step of a tile of jobs. Returns how many were computing when it began. */
static long step_tile(long jobs, double *restrict phase, const double *restrict stride,
                      double speed)
{
    long computing = 0;
    for (long i = 0; i < jobs; i++) {
        const int gate = phase[i] - floor(phase[i]) < DUTY;
        phase[i] = fma(stride[i], gate ? speed : 1.0, phase[i]);
        computing += gate;
    }
    return computing;
}

/* The speed is known one delay ahead, so each tile takes that many steps while it is in the first
   cache. A delay under half a step acts at the next step. */
static void integrate(long jobs, long steps, long lag, double *phase, const double *stride,
                      double *speed, long *computing)
{
    for (long k = 0; k < lag; k++)
        speed[k] = 1;
    for (long done = 0; done < steps; done += lag) {
        const long window = steps - done < lag ? steps - done : lag;
        for (long first = 0; first < jobs; first += TILE)
            for (long k = 0; k < window; k++)
                computing[k] += step_tile(jobs - first < TILE ? jobs - first : TILE, phase + first,
                                          stride + first, speed[k]);
        for (long k = 0; k < window; k++) {
            const double slowdown = GAIN * ((double)computing[k] / (double)jobs - DUTY);
            speed[k] = 1 - fmax(-0.9, fmin(slowdown, 0.9));
            computing[k] = 0;
        }
    }
}

static double *aligned_doubles(long count)
{
    return aligned_alloc(64, ((size_t)count / 8 + 1) * 64);
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: euler JOBS PERIODS DELAY STEPS PHASES\n", stderr);
        return 2;
    }
    const long jobs = strtol(argv[1], NULL, 10);
    const double steps_a_period = strtod(argv[4], NULL);
    const long steps = lround(strtod(argv[2], NULL) * steps_a_period);
    const long lag = lround(fmax(strtod(argv[3], NULL) * steps_a_period, 1));
    double *phase = aligned_doubles(jobs), *stride = aligned_doubles(jobs);
    double *speed = aligned_doubles(lag);
    long *computing = calloc((size_t)lag, sizeof *computing);
    FILE *output = fopen(argv[5], "wb");
    int status = 1;
    if (phase && stride && speed && computing && output) {
        for (long i = 0; i < jobs; i++) {
            const double quantile = ((double)i + 0.5) / (double)jobs;
            const double golden = 0.6180339887498949 * (double)i;
            stride[i] = (1 + 0.01 * gsl_cdf_ugaussian_Pinv(quantile)) / steps_a_period;
            phase[i] = 0.9 * (golden - floor(golden));
        }
        integrate(jobs, steps, lag, phase, stride, speed, computing);
        status = fwrite(phase, sizeof *phase, (size_t)jobs, output) != (size_t)jobs;
    }
    free(phase);
    free(stride);
    free(speed);
    free(computing);
    return (output && fclose(output) != 0) || status;
}
