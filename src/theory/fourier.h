/* The two sums that make the averaged model cost jobs times harmonics, not jobs squared. Arrays
   hold `count` jobs and are padded with zeros to whole lanes. */
#pragma once

#include "theory/simd.h"

/* z = e^(2 pi i (phase - shift)); `shift` may be NULL. Unlike the rest, `phase` needs no
   padding. */
void fourier_phasors(const double *phase, const double *shift, size_t count, Phasors *z);

/* sums[m - 1] = the sum over jobs of weight z^m. */
void fourier_analyse(const Phasors *z, const double *weight, size_t count, size_t harmonics,
                     double complex *sums);

/* Adds to each job's value the real part of the sum over m of coefficients[m - 1] z^m. */
void fourier_synthesise(const Phasors *z, size_t count, const double complex *coefficients,
                        size_t harmonics, double *values);

/* The same two with each job's own factor on z^m, which for the first includes its weight. A vector
   of jobs has its `harmonics` factors side by side. */
void fourier_analyse_each(const Phasors *z, const Phasors *factors, size_t count, size_t harmonics,
                          double complex *sums);
void fourier_synthesise_each(const Phasors *z, const Phasors *factors, size_t count,
                             const double complex *coefficients, size_t harmonics, double *values);
