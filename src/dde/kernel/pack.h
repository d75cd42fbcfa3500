/* Writes a point's input for the kernel. The jobs start as a block of the CPU's does. */
#pragma once

#include "dde/kernel/kernel_run.h"

/* `bytes` has room for the run's `input_bytes`. False if memory is short. */
bool kernel_run_pack(const KernelRun *run, char *bytes);
