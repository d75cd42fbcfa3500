#include "theory/loop.h"

#include "fleet/phase.h"
#include "theory/simd.h"

typedef struct NodeVector {
    Phasors period;
    Phasors weight_over_period;
    Lanes duty;
    Lanes log_variance; /* of the jitter factor */
    Lanes rate_squared;
} NodeVector;

bool loop_init(Loop *loop, const Quadrature *quadrature, double delay, const SensorSettings *sensor)
{
    *loop = (Loop){.quadrature = quadrature,
                   .vector_count = whole_lanes(quadrature->count) / LANES,
                   .delay = delay,
                   .sensor = sensor};
    loop->vectors = lanes_allocate(loop->vector_count, sizeof(NodeVector));
    return loop->vectors != NULL;
}

void loop_linearise(Loop *loop, SteadyState steady)
{
    const double speed = loop->speed = 1 - steady.slowdown;
    loop->through_phases = steady.fraction / speed;
    loop->through_power = steady.gate * steady.slope;
    loop->static_response = loop->mean_rate = loop->fastest_rate = loop->longest_period = 0;
    for (size_t i = 0; i < loop->vector_count * LANES; i++) {
        /* Spare lanes repeat the first node, with no weight. */
        const QuadratureNode *node = &loop->quadrature->items[i < loop->quadrature->count ? i : 0];
        const double complex weight = i < loop->quadrature->count ? node->weight : 0;
        const double complex period = node->period * stretch_at(node->duty, speed);
        const double duty = duty_at(node->duty, speed);
        NodeVector *vector = &loop->vectors[i / LANES];
        const size_t lane = i % LANES;
        vector->period.re[lane] = creal(period);
        vector->period.im[lane] = cimag(period);
        vector->weight_over_period.re[lane] = creal(weight / period);
        vector->weight_over_period.im[lane] = cimag(weight / period);
        vector->duty[lane] = duty;
        vector->log_variance[lane] = log1p(square(node->jitter));
        vector->rate_squared[lane] = 1 / square(cabs(period));

        loop->longest_period =
            greater(loop->longest_period, cimag(period) == 0 ? creal(period) : INFINITY);
        loop->jitters |= node->jitter > 0;
        loop->static_response += creal(weight) * duty * (1 - duty);
        loop->mean_rate += TWO_PI * creal(weight / period);
        loop->fastest_rate = greater(loop->fastest_rate, TWO_PI * creal(1 / period));
    }
}

/* The principal branch of Lambert's W: its series, then Newton's method where that falls short. */
static double complex lambert_w(double complex x)
{
    const double size = fabs(creal(x)) + fabs(cimag(x));
    double complex w = x * (1 - x * (1 - x * (1.5 - x * (8.0 / 3 - x * (125.0 / 24 - x * 10.8)))));
    if (size < 0.02)
        return w;
    if (size > 0.2)
        w = clog(1 + x) * (1 - clog(1 + clog(1 + x)) / (2 + clog(1 + x)));
    for (int i = 0; i < (size > 0.2 ? 5 : 2); i++)
        w -= (w - x * cexp(-w)) / (1 + w);
    return w;
}

/* The log of the mean of e^(-s f) over a log-normal f of mean 1 and log-variance v. This is the
   saddle point of Asmussen, Jensen and Rojas-Nandayapa (2016) with its first correction. */
static double complex jittered_exponent(double complex s, double v)
{
    if (v == 0)
        return -s;
    const double complex w = lambert_w(s * (v * exp(-v / 2)));
    const double norm = square(1 + creal(w)) + square(cimag(w));
    const double complex inverse = conj(1 + w) / norm;
    const double complex logarithm = log(norm) / 2 + I * atan2(cimag(w), 1 + creal(w));
    return -w * (w + 2) / (2 * v) - logarithm / 2 +
           v * w * inverse * inverse * (5.0 / 24 * w * inverse - 1.0 / 8);
}

static void jitter_exponents(Phasors *s, const Lanes *log_variance)
{
    for (int lane = 0; lane < LANES; lane++) {
        const double complex exponent =
            jittered_exponent(s->re[lane] + I * s->im[lane], (*log_variance)[lane]);
        s->re[lane] = -creal(exponent);
        s->im[lane] = -cimag(exponent);
    }
}

/* Along the growth floor the real part is below this, and four terms of its series are enough. */
#define SMALL_EXPONENT 0.01

/* e^(-s) */
ALWAYS_INLINE Phasors decay(Phasors s, bool is_small)
{
    const Lanes x = s.re;
    const Lanes size =
        is_small ? 1 - x * (1 - x * (0.5 - x * (1.0 / 6 - x * (1.0 / 24)))) : lanes_exp(-x);
    return phasors_scaled(phasors_at(s.im * (-1 / TWO_PI)), size);
}

ALWAYS_INLINE Phasors one_less(Phasors a)
{
    return (Phasors){1 - a.re, -a.im};
}

VECTORISED LoopResponse loop_response(const Loop *loop, double complex lambda)
{
    Phasors sum = {{0}, {0}}, bound = {{0}, {0}};
    const bool is_small =
        !loop->jitters && fabs(creal(lambda)) * loop->longest_period < SMALL_EXPONENT;
    Lanes nearest = (Lanes){0} + INFINITY;
    for (const NodeVector *vector = loop->vectors; vector < loop->vectors + loop->vector_count;
         vector++) {
        Phasors whole = phasors_times(phasors_of(lambda), vector->period);
        Phasors compute = phasors_scaled(whole, vector->duty);
        Phasors comm = phasors_scaled(whole, 1 - vector->duty);
        if (loop->jitters) {
            jitter_exponents(&whole, &vector->log_variance);
            jitter_exponents(&compute, &vector->log_variance);
            jitter_exponents(&comm, &vector->log_variance);
        }
        const Phasors after_compute = decay(compute, is_small), after_comm = decay(comm, is_small);
        const Phasors below = one_less(loop->jitters ? decay(whole, false)
                                                     : phasors_times(after_compute, after_comm));
        const Phasors resonance = phasors_scaled(
            phasors_times(vector->weight_over_period, (Phasors){below.re, -below.im}),
            1 / phasors_norm(below));
        bound = phasors_plus(bound, resonance);
        sum = phasors_plus(sum, phasors_times(resonance, phasors_times(one_less(after_compute),
                                                                       one_less(after_comm))));

        const Lanes harmonic = lanes_greater(lanes_round(whole.im * (1 / TWO_PI)), (Lanes){0} + 1);
        whole.im -= TWO_PI * harmonic;
        nearest = lanes_lesser(nearest, phasors_norm(whole) * vector->rate_squared);
    }
    return (LoopResponse){
        .undelayed = loop->through_phases * phasors_sum(sum) / lambda - loop->through_power,
        .bound = loop->through_phases * 4 * cabs(phasors_sum(bound) / lambda),
        .clearance = sqrt(lesser(lesser(nearest[0], nearest[1]), lesser(nearest[2], nearest[3]))),
    };
}

double complex loop_gain(const Loop *loop, double complex lambda)
{
    return loop_sensed(loop, lambda, loop_response(loop, lambda).undelayed);
}

double complex loop_pole(const Loop *loop, size_t node, size_t harmonic)
{
    const QuadratureNode *job = &loop->quadrature->items[node];
    const double complex resonant = TWO_PI * I * (double)harmonic;
    const double v = log1p(square(job->jitter));
    /* Newton's method on the exponent, whose slope at the saddle is -W / (v s). */
    double complex s = resonant, excess = 0;
    for (int i = 0; v > 0 && i < 30; i++) {
        excess = jittered_exponent(s, v) + resonant;
        s += excess * v * s / lambert_w(s * (v * exp(-v / 2)));
    }
    /* Far to the left the saddle point no longer holds. */
    const bool holds = cabs(excess) < 1e-9 && creal(s) <= 0 && -creal(s) < cimag(s);
    return holds ? s / (job->period * stretch_at(job->duty, loop->speed)) : NAN;
}
