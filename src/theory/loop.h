/* The feedback loop, linearised about a steady state. A disturbance e^(lambda t) sustains itself
   where K L(lambda) = 1, with

       L = e^(-lambda tau) F(lambda) (q(s) G(lambda) / s - u q'(s))
       G = sum of w (1 - e^(-lambda C)) (1 - e^(-lambda M)) / (lambda T (1 - e^(-lambda T)))

   where F is the response of the sensor and of any integral in the law, and each exponential in G
   is averaged over the jitter. C, M and T = C + M are at the steady speed s.

   That is the two-level case. With the gates of gate.h, let D_j be the drop in what is sent at the
   end b_j of stage j, and R_k the response from a_k to b_k. With E(t) = e^(-lambda t), the product
   in G's numerator is in general

       sum over j and k of D_j R_k ( [k <= j] (E(b_j - b_k) - E(b_j - a_k)) (1 - E(T))
                                     + (E(T - b_k) - E(T - a_k)) E(b_j) ) */
#pragma once

#include "control/sensor.h"
#include "theory/gate.h"
#include "theory/quadrature.h"

typedef struct {
    const Quadrature *quadrature;
    struct NodeVector *vectors; /* the nodes at the steady speed, a vector at a time */
    size_t vector_count;
    Gates *gates; /* of each node, or of all if they share one; NULL for a two-level fleet */
    bool jitters;
    bool absorbs; /* each job's gates are one curve, so Im G is never positive on the axis; and
                     no integral adds a lag */
    double delay;
    const SensorSettings *sensor;
    double integral_rate; /* of the law */
    double speed;
    double through_phases;  /* q / s */
    double through_power;   /* u q' */
    double variation;       /* the greatest product of the variations of a job's two gates */
    double static_response; /* G(0) */
    double mean_rate, fastest_rate; /* angular */
    double longest_period;          /* INFINITY if any is complex */
} Loop;

/* False if memory is short. Free the loop either way. */
bool loop_init(Loop *loop, const Quadrature *quadrature, double delay,
               const SensorSettings *sensor);
void loop_free(Loop *loop);

void loop_linearise(Loop *loop, SteadyState steady);

typedef struct {
    double complex undelayed; /* L without its delay and sensor */
    double bound;             /* of |q G / s| nearby, wherever the stages end */
    double clearance;         /* from lambda to the nearest pole */
} LoopResponse;

/* lambda must not be 0. */
LoopResponse loop_response(const Loop *loop, double complex lambda);

/* F(lambda) */
static inline double complex loop_filter(const Loop *loop, double complex lambda)
{
    return sensor_response(loop->sensor, lambda) * integral_response(loop->integral_rate, lambda);
}

/* A bound on |F| at this angular frequency and all above. */
static inline double loop_filter_bound(const Loop *loop, double frequency)
{
    return sensor_gain_bound(loop->sensor, frequency) *
           cabs(integral_response(loop->integral_rate, I * frequency));
}

/* What the delay and the sensor make of a response. */
static inline double complex loop_sensed(const Loop *loop, double complex lambda,
                                         double complex response)
{
    return response * cexp(-lambda * loop->delay) * loop_filter(loop, lambda);
}

/* The delay and the sensor together turn L by no more than this times the frequency. */
static inline double loop_group_delay(const Loop *loop)
{
    return loop->delay + sensor_group_delay(loop->sensor, 0);
}

/* L(lambda) */
double complex loop_gain(const Loop *loop, double complex lambda);

/* About where harmonic m of a node has its pole; NaN if jitter puts it out of reach. */
double complex loop_pole(const Loop *loop, size_t node, size_t harmonic);
