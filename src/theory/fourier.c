#include "theory/fourier.h"

#include "scenario/settings.h"

/* This many vectors are handled together, so that their chains of products overlap. */
enum { TILE = 32 };

VECTORISED void fourier_phasors(const double *phase, const double *shift, size_t count, Phasors *z)
{
    for (size_t first = 0; first < count; first += LANES) {
        Lanes cycles = {0};
        if (first + LANES <= count)
            cycles = lanes_load(phase + first);
        else
            for (size_t lane = 0; first + lane < count; lane++)
                cycles[lane] = phase[first + lane];
        z[first / LANES] = phasors_at(shift ? cycles - lanes_load(shift + first) : cycles);
    }
}

VECTORISED void fourier_analyse(const Phasors *z, const double *weight, size_t count,
                                size_t harmonics, double complex *sums)
{
    const size_t vectors = whole_lanes(count) / LANES;
    Phasors totals[MAX_HARMONICS], terms[TILE];
    memset(totals, 0, harmonics * sizeof *totals);
    for (size_t first = 0; first < vectors; first += TILE) {
        const size_t size = min_size(TILE, vectors - first);
        for (size_t i = 0; i < size; i++)
            terms[i] = (Phasors){lanes_load(weight + (first + i) * LANES), {0}};
        for (size_t m = 0; m < harmonics; m++) {
            Phasors total = totals[m];
            for (size_t i = 0; i < size; i++) {
                const Phasors term = phasors_times(terms[i], z[first + i]);
                terms[i].re = term.re;
                terms[i].im = term.im;
                total = phasors_plus(total, term);
            }
            totals[m].re = total.re;
            totals[m].im = total.im;
        }
    }
    for (size_t m = 0; m < harmonics; m++)
        sums[m] = phasors_sum(totals[m]);
}

VECTORISED void fourier_synthesise(const Phasors *z, size_t count,
                                   const double complex *coefficients, size_t harmonics,
                                   double *values)
{
    const size_t vectors = whole_lanes(count) / LANES;
    for (size_t first = 0; first < vectors; first += TILE) {
        const size_t size = min_size(TILE, vectors - first);
        Phasors partial[TILE];
        memset(partial, 0, size * sizeof *partial);
        for (size_t m = harmonics; m-- > 0;) { /* Horner's rule */
            const Phasors coefficient = phasors_of(coefficients[m]);
            for (size_t i = 0; i < size; i++) {
                const Phasors next =
                    phasors_times(phasors_plus(partial[i], coefficient), z[first + i]);
                partial[i].re = next.re;
                partial[i].im = next.im;
            }
        }
        for (size_t i = 0; i < size; i++)
            lanes_store(values + (first + i) * LANES,
                        lanes_load(values + (first + i) * LANES) + partial[i].re);
    }
}

VECTORISED void fourier_analyse_each(const Phasors *z, const Phasors *factors, size_t count,
                                     size_t harmonics, double complex *sums)
{
    Phasors totals[MAX_HARMONICS];
    memset(totals, 0, harmonics * sizeof *totals);
    for (size_t i = 0; i < whole_lanes(count) / LANES; i++) {
        Phasors power = z[i];
        for (size_t m = 0; m < harmonics; m++) {
            totals[m] = phasors_plus(totals[m], phasors_times(factors[i * harmonics + m], power));
            power = phasors_times(power, z[i]);
        }
    }
    for (size_t m = 0; m < harmonics; m++)
        sums[m] = phasors_sum(totals[m]);
}

VECTORISED void fourier_synthesise_each(const Phasors *z, const Phasors *factors, size_t count,
                                        const double complex *coefficients, size_t harmonics,
                                        double *values)
{
    for (size_t i = 0; i < whole_lanes(count) / LANES; i++) {
        Phasors partial = {{0}, {0}};
        for (size_t m = harmonics; m-- > 0;) {
            const Phasors term =
                phasors_times(factors[i * harmonics + m], phasors_of(coefficients[m]));
            partial = phasors_times(phasors_plus(partial, term), z[i]);
        }
        lanes_store(values + i * LANES, lanes_load(values + i * LANES) + partial.re);
    }
}
