/* Points that the kernel solves together, a work-group each. A batch belongs to one thread, and
   several batches can share a device. */
#pragma once

#include "dde/kernel/kernel_run.h"
#include "device/device.h"

/* A batch takes this much of the device's memory, and as much of the host's. */
enum { BATCH_BYTES = 1 << 26, MAX_BATCH_POINTS = 1024 };

typedef struct KernelBatch KernelBatch;

/* Opens a device as device_open does, with the kernel built for it. */
Device *kernel_open_device(const char *name, Error *error);

KernelBatch *kernel_batch_new(Device *device, Error *error);
void kernel_batch_free(KernelBatch *batch);

/* An empty batch has room for any run. */
bool kernel_batch_has_room(const KernelBatch *batch, const KernelRun *run);

/* The run stays the caller's. False if memory is short. */
bool kernel_batch_add(KernelBatch *batch, KernelRun *run);

/* Gives every run its output, and empties the batch. The context can stop it between launches. */
bool kernel_batch_solve(KernelBatch *batch, const Context *context, Error *error);
