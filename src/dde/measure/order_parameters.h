/* The order parameters of a paused stepper, for the fleet and for each domain:

       r_m     = | sum of w_i exp(2 pi i m theta_i) |
       twisted = | sum of w_i exp(2 pi i (theta_i - tau / T_i)) |

   Jobs at rest are left out, and the weights of the others are scaled to sum to 1.
   Sums run over fixed parts of the fleet in a fixed order, so threads do not change them. */
#pragma once

#include "dde/stepper.h"
#include "signal/phasors_f32.h"
#include "signal/running_stats.h"

typedef struct {
    const Stepper *stepper;
    size_t harmonics;
    float *twist_re, *twist_im; /* exp(-2 pi i tau / T_i), for each job */
    double floor;
    RunningStats r[MAX_HARMONICS], twisted;

    /* For each domain and harmonic, the sum within one sample, and the total of r over samples. */
    double complex *domain_sums;
    double *domain_totals;
    double *domain_weights; /* for each domain, that of its iterating jobs within one sample */
} OrderParameters;

/* False if memory is short; free them either way. */
bool order_parameters_init(OrderParameters *order, const Stepper *stepper);
void order_parameters_free(OrderParameters *order);

/* The cycles by which the twisted sum turns a job. */
static inline float job_twist(const Fleet *fleet, size_t job, double delay)
{
    return within_cycle(-delay / fleet->period.values[job]);
}

/* For two-level jobs that share a duty, at a steady speed. */
ThetaMap shared_theta_map(const Fleet *fleet, double speed);

/* Takes them now: into r[m - 1], or if that is NULL into the statistics, with that weight. */
void order_parameters_sample(OrderParameters *order, double *r, double weight);

/* Whether they vary so much that one sample a period would leave a visible error in their means. */
bool order_varies_much(const OrderParameters *order);
