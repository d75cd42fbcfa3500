/* The growth rate of each harmonic: the real part of the rightmost root of K L(lambda) = 1 whose
   frequency is nearest to that multiple of the fleet's mean rate. */
#pragma once

#include "theory/nyquist.h"

/* Where no root is within reach, a harmonic decays at least as fast as `rates` says, and `bounded`
   is set. */
bool find_growth_rates(const Loop *loop, double gain, size_t harmonics, const Context *context,
                       double *rates, bool *bounded, Error *error);
