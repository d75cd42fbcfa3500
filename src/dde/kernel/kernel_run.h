/* One point on its way through the kernel. The host sets it up, a batch fills in its output, and
   dde_simulate then takes that in place of stepping, so every variable has one definition. */
#pragma once

#include "dde/grid/controller.h"
#include "dde/kernel/layout.h"
#include "dde/measure/order_parameters.h"

typedef struct KernelRun {
    Point point;
    ControlTree tree; /* dde_simulate takes over these two */
    RunState initial;
    GridController controller;
    KernelInput input;
    size_t input_bytes, output_bytes;
    double window_work;
    char *output; /* NULL until the kernel has run */
} KernelRun;

/* For a point that the kernel covers. `before` is the state that a continuation goes on from, or
   NULL, and `history_span` the history that it keeps, or negative. NULL on failure. */
KernelRun *kernel_run_new(const Point *point, const char *before, double history_span,
                          Error *error);
void kernel_run_free(KernelRun *run);

/* A work-item has the slots that are WORK_ITEMS apart, and neighbouring jobs in them. Work-items
   that run together then have jobs far apart in rate, whose edges seldom fall in one step. */
static inline size_t job_slot(const KernelInput *input, size_t job)
{
    const uint32_t each = input->slots / WORK_ITEMS;
    assert(each > 0);
    return (uint32_t)job % each * WORK_ITEMS + (uint32_t)job / each;
}

/* Whether every job has rows of its own in the table of stages. */
static inline bool stages_differ(const Fleet *fleet)
{
    return fleet->duty.values || fleet->waveform.values || fleet->weight.values ||
           fleet->net_weight.values;
}
