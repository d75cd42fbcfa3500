/* The grid method. The slowdown is constant within a step, and is set by the exact mean load over
   the step one delay before:

       h_k = law(mean of u(t - tau) over step k)

   Events keep their exact times within a step, so it is second order. docs/stepper.md describes it.
 */
#pragma once

#include "dde/stepper.h"

extern const Method grid_method;
