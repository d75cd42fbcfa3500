#include "theory/fourier.h"

#include "base/elementary.h"
#include "scenario/settings.h"

ALWAYS_INLINE void set_tile(PhasorTile *restrict z, const double *restrict cycles)
{
    for (size_t i = 0; i < TILE_JOBS; i++) {
        const Phasor own = phasor_at(cycles[i]);
        z->re[i] = own.re;
        z->im[i] = own.im;
    }
}

VECTORISED void fourier_phasors(const double *phase, const double *shift, size_t count,
                                PhasorTile *z)
{
    for (size_t first = 0; first < count; first += TILE_JOBS, z++) {
        double shifted[TILE_JOBS];
        for (size_t i = 0; shift && i < TILE_JOBS; i++)
            shifted[i] = phase[first + i] - shift[first + i];
        set_tile(z, shift ? shifted : phase + first);
    }
}

/* Halving the tile again and again fixes the order of the sum. */
ALWAYS_INLINE double complex tile_sum(PhasorTile *tile)
{
#pragma GCC unroll 5
    for (size_t half = TILE_JOBS / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++) {
            tile->re[i] += tile->re[half + i];
            tile->im[i] += tile->im[half + i];
        }
    return tile->re[0] + tile->im[0] * I;
}

/* On the unit circle z^(m+1) = 2 Re(z) z^m - z^(m-1), which takes half the products. */
VECTORISED void fourier_analyse(const PhasorTile *z, const double *weight, size_t count,
                                size_t harmonics, double complex *sums)
{
    PhasorTile totals[MAX_HARMONICS];
    memset(totals, 0, harmonics * sizeof *totals);
    for (const PhasorTile *end = z + tiles_for(count); z < end; z++, weight += TILE_JOBS) {
        PhasorTile term, before;
#pragma GCC unroll 16
        for (size_t i = 0; i < TILE_JOBS; i++) {
            before.re[i] = weight[i];
            before.im[i] = 0;
            term.re[i] = weight[i] * z->re[i];
            term.im[i] = weight[i] * z->im[i];
        }
        for (size_t m = 0; m < harmonics; m++)
#pragma GCC unroll 16
            for (size_t i = 0; i < TILE_JOBS; i++) {
                const double re = term.re[i], im = term.im[i];
                totals[m].re[i] += re;
                totals[m].im[i] += im;
                term.re[i] = 2 * z->re[i] * re - before.re[i];
                term.im[i] = 2 * z->re[i] * im - before.im[i];
                before.re[i] = re;
                before.im[i] = im;
            }
    }
    for (size_t m = 0; m < harmonics; m++)
        sums[m] = tile_sum(&totals[m]);
}

/* Clenshaw's method, which is Horner's rule for that recurrence. */
VECTORISED void fourier_synthesise(const PhasorTile *z, size_t count,
                                   const double complex *coefficients, size_t harmonics,
                                   const double *base, double *values)
{
    for (size_t first = 0; first < count; first += TILE_JOBS, z++) {
        PhasorTile partial, after;
        for (size_t i = 0; i < TILE_JOBS; i++) {
            partial.re[i] = creal(coefficients[harmonics - 1]);
            partial.im[i] = cimag(coefficients[harmonics - 1]);
            after.re[i] = after.im[i] = 0;
        }
        for (size_t m = harmonics - 1; m-- > 0;)
            for (size_t i = 0; i < TILE_JOBS; i++) {
                const double re = partial.re[i], im = partial.im[i];
                partial.re[i] = 2 * z->re[i] * re + (creal(coefficients[m]) - after.re[i]);
                partial.im[i] = 2 * z->re[i] * im + (cimag(coefficients[m]) - after.im[i]);
                after.re[i] = re;
                after.im[i] = im;
            }
#pragma omp simd
        for (size_t i = 0; i < TILE_JOBS; i++)
            values[first + i] = base[first + i] +
                                (partial.re[i] * z->re[i] - partial.im[i] * z->im[i] - after.re[i]);
    }
}

ALWAYS_INLINE Phasor phasor_of(const PhasorTile *tile, size_t job)
{
    return (Phasor){tile->re[job], tile->im[job]};
}

ALWAYS_INLINE Phasor times(Phasor a, Phasor b)
{
    return (Phasor){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

VECTORISED void fourier_analyse_each(const PhasorTile *z, const PhasorTile *factors, size_t count,
                                     size_t harmonics, double complex *sums)
{
    PhasorTile totals[MAX_HARMONICS];
    memset(totals, 0, harmonics * sizeof *totals);
    for (const PhasorTile *end = z + tiles_for(count); z < end; z++) {
        PhasorTile power = *z;
        for (size_t m = 0; m < harmonics; m++, factors++)
            for (size_t i = 0; i < TILE_JOBS; i++) {
                const Phasor term = times(phasor_of(factors, i), phasor_of(&power, i));
                const Phasor next = times(phasor_of(&power, i), phasor_of(z, i));
                totals[m].re[i] += term.re;
                totals[m].im[i] += term.im;
                power.re[i] = next.re;
                power.im[i] = next.im;
            }
    }
    for (size_t m = 0; m < harmonics; m++)
        sums[m] = tile_sum(&totals[m]);
}

VECTORISED void fourier_synthesise_each(const PhasorTile *z, const PhasorTile *factors,
                                        size_t count, const double complex *coefficients,
                                        size_t harmonics, const double *base, double *values)
{
    for (size_t first = 0; first < count; first += TILE_JOBS, z++, factors += harmonics) {
        PhasorTile partial = {{0}, {0}};
        for (size_t m = harmonics; m-- > 0;) { /* Horner's rule */
            const Phasor coefficient = {creal(coefficients[m]), cimag(coefficients[m])};
            for (size_t i = 0; i < TILE_JOBS; i++) {
                const Phasor term = times(phasor_of(&factors[m], i), coefficient);
                const Phasor sum = {partial.re[i] + term.re, partial.im[i] + term.im};
                const Phasor next = times(sum, phasor_of(z, i));
                partial.re[i] = next.re;
                partial.im[i] = next.im;
            }
        }
        for (size_t i = 0; i < TILE_JOBS; i++)
            values[first + i] = base[first + i] + partial.re[i];
    }
}
