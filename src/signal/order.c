#include "signal/order.h"

/* Equal terms round the same way at each add, so a long sum of locked jobs would be off by 1e-6.
   Partial sums of this many jobs keep every sum short. */
enum { PARTIAL_JOBS = 16 * ORDER_LANES };

ALWAYS_INLINE PhasorsF32 plus(PhasorsF32 a, PhasorsF32 b)
{
    return (PhasorsF32){a.re + b.re, a.im + b.im};
}

ALWAYS_INLINE Floats load(const float *values)
{
    Floats lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

ALWAYS_INLINE float total(Floats v)
{
    return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

ALWAYS_INLINE void add_total(double complex *sum, PhasorsF32 lanes)
{
    *sum += total(lanes.re) + total(lanes.im) * I;
}

VECTORISED void phases_to_phasors(float *re, float *im, size_t count)
{
    for (size_t i = 0; i < count; i += ORDER_LANES) {
        const PhasorsF32 z = phasors_at(load(re + i));
        memcpy(re + i, &z.re, sizeof z.re);
        memcpy(im + i, &z.im, sizeof z.im);
    }
}

/* The sums of a batch, lane by lane. */
typedef struct {
    PhasorsF32 twisted, harmonics[MAX_HARMONICS];
} BatchSums;

ALWAYS_INLINE void add_first_four(const PhaseBatch *batch, const PhasorsF32 *phasors, size_t begin,
                                  bool twists, BatchSums *sums)
{
    PhasorsF32 sum[FUSED_HARMONICS] = {{{0}, {0}}}, twisted = {{0}, {0}};
    for (size_t i = begin; i < min_size(begin + PARTIAL_JOBS, batch->count); i += ORDER_LANES) {
        const Floats w = load(batch->weight + i);
        const PhasorsF32 z = phasors[i / ORDER_LANES];
        const PhasorsF32 z2 = phasor_square(z), first = {w * z.re, w * z.im},
                         second = {w * z2.re, w * z2.im};
        sum[0] = plus(sum[0], first);
        sum[1] = plus(sum[1], second);
        sum[2] = plus(sum[2], phasor_product(first, z2));
        sum[3] = plus(sum[3], phasor_product(second, z2));
        if (twists) {
            const PhasorsF32 twist = {load(batch->twist_re + i), load(batch->twist_im + i)};
            twisted = plus(twisted, phasor_product(first, twist));
        }
    }
    for (size_t m = 0; m < FUSED_HARMONICS; m++)
        sums->harmonics[m] = plus(sums->harmonics[m], sum[m]);
    sums->twisted = plus(sums->twisted, twisted);
}

ALWAYS_INLINE void add_the_rest(const PhaseBatch *batch, const PhasorsF32 *phasors, size_t begin,
                                size_t harmonics, BatchSums *sums)
{
    PhasorsF32 sum[MAX_HARMONICS];
    memset(sum, 0, harmonics * sizeof *sum);
    for (size_t i = begin; i < min_size(begin + PARTIAL_JOBS, batch->count); i += ORDER_LANES) {
        const Floats w = load(batch->weight + i);
        const PhasorsF32 z = phasors[i / ORDER_LANES], z4 = phasor_square(phasor_square(z));
        PhasorsF32 term = {w * z4.re, w * z4.im};
        for (size_t m = FUSED_HARMONICS; m < harmonics; m++) {
            term = phasor_product(term, z);
            sum[m] = plus(sum[m], term);
        }
    }
    for (size_t m = FUSED_HARMONICS; m < harmonics; m++)
        sums->harmonics[m] = plus(sums->harmonics[m], sum[m]);
}

VECTORISED void order_add(const PhaseBatch *batch, size_t harmonics, OrderSums *sums)
{
    /* A phasor is a long chain of operations. A loop of their own lets the CPU overlap many. */
    PhasorsF32 phasors[ORDER_BATCH / ORDER_LANES];
    for (size_t i = 0; i < batch->count; i += ORDER_LANES)
        phasors[i / ORDER_LANES] = phasors_at(load(batch->theta + i) - 0.5F);
    const size_t summed = max_size(harmonics, FUSED_HARMONICS);
    BatchSums lanes;
    lanes.twisted = (PhasorsF32){{0}, {0}};
    memset(lanes.harmonics, 0, summed * sizeof *lanes.harmonics);
    for (size_t begin = 0; begin < batch->count; begin += PARTIAL_JOBS) {
        if (batch->twist_re)
            add_first_four(batch, phasors, begin, true, &lanes);
        else
            add_first_four(batch, phasors, begin, false, &lanes);
        if (harmonics > FUSED_HARMONICS)
            add_the_rest(batch, phasors, begin, harmonics, &lanes);
    }
    for (size_t m = 0; m < summed; m++)
        add_total(&sums->harmonics[m], lanes.harmonics[m]);
    add_total(&sums->twisted, lanes.twisted);
}
