/* The two sums that make the averaged model cost jobs times harmonics, not jobs squared. Arrays
   hold `count` jobs and are padded with zeros to whole tiles. */
#pragma once

#include "base/common.h"

#include <complex.h>

/* This many jobs are handled together, so that their chains of products overlap. */
enum { TILE_JOBS = 16 };

typedef struct {
    _Alignas(CACHE_LINE) double re[TILE_JOBS], im[TILE_JOBS];
} PhasorTile;

static inline size_t tiles_for(size_t jobs)
{
    return (jobs + TILE_JOBS - 1) / TILE_JOBS;
}

/* z = e^(2 pi i (phase - shift)); `shift` may be NULL. */
void fourier_phasors(const double *phase, const double *shift, size_t count, PhasorTile *z);

/* sums[m - 1] = the sum over jobs of weight z^m. */
void fourier_analyse(const PhasorTile *z, const double *weight, size_t count, size_t harmonics,
                     double complex *sums);

/* values = base + the real part of the sum over m of coefficients[m - 1] z^m. They may be one. */
void fourier_synthesise(const PhasorTile *z, size_t count, const double complex *coefficients,
                        size_t harmonics, const double *base, double *values);

/* The same two with each job's own factor on z^m, which for the first includes its weight. A tile
   of jobs has its `harmonics` factors side by side. */
void fourier_analyse_each(const PhasorTile *z, const PhasorTile *factors, size_t count,
                          size_t harmonics, double complex *sums);
void fourier_synthesise_each(const PhasorTile *z, const PhasorTile *factors, size_t count,
                             const double complex *coefficients, size_t harmonics,
                             const double *base, double *values);
