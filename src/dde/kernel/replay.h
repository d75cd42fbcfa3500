/* A stepper for a point that the kernel has solved, which is the context's `kernel_run`. It can
   pause only after the transient and at the end, and takes no samples. */
#pragma once

#include "dde/kernel/kernel_run.h"

extern const Method replay_method;

/* Gives what the kernel sampled. `series` may be NULL. */
void replay_order_parameters(const KernelRun *run, OrderParameters *order, double *series);
