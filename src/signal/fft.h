/* FFTW's plans for real signals, made so that any thread may ask. Only fftw_execute is safe to call
   from two at once, and a measured plan would depend on timing, as would the last bits. */
#pragma once

#include "base/common.h"

#include <complex.h> /* before fftw3.h, so that its complex type is C's */
#include <fftw3.h>

fftw_plan fft_plan_forward(size_t size, double *signal, double complex *spectrum);
fftw_plan fft_plan_backward(size_t size, double complex *spectrum, double *signal);

/* Takes NULL too. */
void fft_plan_free(fftw_plan plan);
