#include "theory/loop.h"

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
    loop->vectors = array_aligned(loop->vector_count, sizeof(NodeVector));
    if (quadrature->fleet->is_two_level)
        return loop->vectors != NULL;
    loop->gates = malloc((quadrature->fleet->duty.values ? quadrature->count : 1) * sizeof(Gates));
    return loop->vectors && loop->gates;
}

void loop_free(Loop *loop)
{
    free(loop->vectors);
    free(loop->gates);
}

static Gates *gates_of(const Loop *loop, size_t node)
{
    return &loop->gates[loop->quadrature->fleet->duty.values ? node : 0];
}

/* G(0) is the covariance of the two gates. */
static void linearise_stages(Loop *loop, const SteadyState *steady)
{
    loop->static_response = loop->variation = 0;
    for (size_t i = 0; i < loop->quadrature->count; i++) {
        const QuadratureNode *node = &loop->quadrature->items[i];
        Gates *gates = gates_of(loop, i);
        gates_at(gates, node->waveform, node->duty, steady);
        const double mean_response = gate_mean(gates, gates->response);
        double products[MAX_STAGES];
        for (size_t k = 0; k < gates->bounds.count; k++)
            products[k] = gates->sent[k] * (gates->response[k] - mean_response);
        loop->static_response += creal(node->weight) * gate_mean(gates, products);
        loop->variation = greater(loop->variation, gate_variation(gates, gates->sent) *
                                                       gate_variation(gates, gates->response));
        loop->absorbs &= gates_are_one_curve(gates);
    }
}

void loop_linearise(Loop *loop, SteadyState steady)
{
    const double speed = loop->speed = 1 - steady.slowdown;
    loop->through_phases = steady_fraction(&steady) / speed;
    loop->through_power = direct_gain(&steady, 1);
    loop->absorbs = loop->integral_rate == 0;
    loop->variation = 4;
    loop->static_response = loop->mean_rate = loop->fastest_rate = loop->longest_period = 0;
    for (size_t i = 0; i < loop->vector_count * LANES; i++) {
        /* Spare lanes repeat the first node, with no weight. */
        const QuadratureNode *node = &loop->quadrature->items[i < loop->quadrature->count ? i : 0];
        const double complex weight = i < loop->quadrature->count ? node->weight : 0;
        const double stretch = stretch_at(node->waveform, node->duty, speed);
        const double complex period = node->period * stretch;
        const double duty = steady_share(two_levels, node->duty, speed, stretch);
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
    if (loop->gates)
        linearise_stages(loop, &steady);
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

/* The two parts of G that differ between waveforms. */
typedef struct {
    Phasors numerator;
    Phasors below; /* 1 - E(T) */
} Fraction;

/* `whole` is lambda T, and `exponent` is -log E(T). */
ALWAYS_INLINE Fraction two_level_fraction(const Loop *loop, const NodeVector *vector, Phasors whole,
                                          Phasors exponent, bool is_small)
{
    Phasors compute = phasors_scaled(whole, vector->duty);
    Phasors comm = phasors_scaled(whole, 1 - vector->duty);
    if (loop->jitters) {
        jitter_exponents(&compute, &vector->log_variance);
        jitter_exponents(&comm, &vector->log_variance);
    }
    const Phasors after_compute = decay(compute, is_small), after_comm = decay(comm, is_small);
    return (Fraction){.numerator = phasors_times(one_less(after_compute), one_less(after_comm)),
                      .below = one_less(loop->jitters ? decay(exponent, false)
                                                      : phasors_times(after_compute, after_comm))};
}

/* E, over that share of an iteration. */
static double complex mean_decay(double complex whole, double share, double log_variance)
{
    return cexp(jittered_exponent(whole * share, log_variance));
}

/* The sum over k <= j of R_k (E(b_j - b_k) - E(b_j - a_k)): how late stage j ends, through the work
   lost within its own iteration. With no jitter it follows from `before`, that of stage j - 1. */
static double complex lateness(const Gates *gates, size_t j, double complex whole,
                               double log_variance, double complex before)
{
    const double *theta = gates->bounds.theta, *response = gates->response;
    if (log_variance == 0)
        return response[j] + (before - response[j]) * cexp(-whole * (theta[j + 1] - theta[j]));
    double complex sum = response[j];
    for (size_t k = 0; k <= j; k++) {
        const double drop = (k > 0 ? response[k - 1] : 0) - response[k];
        if (drop != 0)
            sum += drop * mean_decay(whole, theta[j + 1] - theta[k], log_variance);
    }
    return sum;
}

static double complex staged_numerator(const Gates *gates, double complex whole,
                                       double log_variance, double complex below)
{
    const size_t count = gates->bounds.count;
    double complex late = 0, within = 0, passed_on = 0;
    for (size_t j = 0; j < count; j++) {
        const double drop = gates->sent[j] - gates->sent[(j + 1) % count];
        late = lateness(gates, j, whole, log_variance, late);
        within += drop * late;
        if (drop != 0)
            passed_on += drop * mean_decay(whole, gates->bounds.theta[j + 1], log_variance);
    }
    return within * below + late * passed_on;
}

/* Far to the left of the axis E would overflow, so it is held to the limit of lanes_exp. */
#define MAX_EXPONENT 300

static void staged_fraction(const Loop *loop, const NodeVector *vector, const Phasors *whole,
                            Fraction *fraction)
{
    const size_t first = (size_t)(vector - loop->vectors) * LANES;
    for (size_t lane = 0; lane < LANES; lane++) {
        const double complex own = greater(whole->re[lane], -MAX_EXPONENT) + I * whole->im[lane];
        const double log_variance = vector->log_variance[lane];
        const double complex below = 1 - mean_decay(own, 1, log_variance);
        double complex numerator = 0;
        if (first + lane < loop->quadrature->count)
            numerator = staged_numerator(gates_of(loop, first + lane), own, log_variance, below);
        fraction->numerator.re[lane] = creal(numerator);
        fraction->numerator.im[lane] = cimag(numerator);
        fraction->below.re[lane] = creal(below);
        fraction->below.im[lane] = cimag(below);
    }
}

/* Between resonances G may be real but for the quadrature's error. A lag of this angle keeps that
   error from reading as a crossing of the real axis. */
#define LAG_AGAINST_ROUNDING 1e-6

VECTORISED LoopResponse loop_response(const Loop *loop, double complex lambda)
{
    Phasors sum = {{0}, {0}}, bound = {{0}, {0}};
    const bool is_small =
        !loop->jitters && fabs(creal(lambda)) * loop->longest_period < SMALL_EXPONENT;
    Lanes nearest = (Lanes){0} + INFINITY;
    for (const NodeVector *vector = loop->vectors; vector < loop->vectors + loop->vector_count;
         vector++) {
        const Phasors unjittered = phasors_times(phasors_of(lambda), vector->period);
        Phasors whole = unjittered;
        if (loop->jitters)
            jitter_exponents(&whole, &vector->log_variance);
        Fraction fraction;
        if (loop->gates) {
            Fraction staged;
            staged_fraction(loop, vector, &(Phasors){unjittered.re, unjittered.im}, &staged);
            fraction = staged;
        } else {
            fraction = two_level_fraction(loop, vector, unjittered, whole, is_small);
        }
        const Phasors below = fraction.below;
        const Phasors resonance = phasors_scaled(
            phasors_times(vector->weight_over_period, (Phasors){below.re, -below.im}),
            1 / phasors_norm(below));
        bound = phasors_plus(bound, resonance);
        sum = phasors_plus(sum, phasors_times(resonance, fraction.numerator));

        const Lanes harmonic = lanes_greater(lanes_round(whole.im * (1 / TWO_PI)), (Lanes){0} + 1);
        whole.im -= TWO_PI * harmonic;
        nearest = lanes_lesser(nearest, phasors_norm(whole) * vector->rate_squared);
    }
    if (!loop->absorbs)
        sum = phasors_times(sum, phasors_of(1 - I * LAG_AGAINST_ROUNDING));
    return (LoopResponse){
        .undelayed = loop->through_phases * phasors_sum(sum) / lambda - loop->through_power,
        .bound = loop->through_phases * loop->variation * cabs(phasors_sum(bound) / lambda),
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
    return holds ? s / (job->period * stretch_at(job->waveform, job->duty, loop->speed)) : NAN;
}
