/* An OpenCL device with one kernel built for it. This folder is the only code that knows OpenCL. */
#pragma once

#include "base/error.h"

typedef struct Device Device;
typedef struct DeviceQueue DeviceQueue;

/* The kernel takes one buffer, and must do nothing with one that is all zeros. */
typedef struct {
    const char *source, *options, *kernel;
    size_t work_items; /* in a work-group */
} DeviceProgram;

/* `name` is a device's number, part of its name, "" for a GPU, or "any" for a GPU if there is one
   and else any device. Where several match, the processes of a node take them in turn. If none
   does, the message lists the devices, or says what to install. It leaves signal handlers as they
   were. */
Device *device_open(const char *name, const DeviceProgram *program, Error *error);
void device_close(Device *device);
const char *device_name(const Device *device);

/* A queue is for one thread. It has a buffer on the device, and one of the same size on the host.
 */
DeviceQueue *device_queue_new(Device *device, size_t bytes, Error *error);
void device_queue_free(DeviceQueue *queue);
char *device_queue_bytes(const DeviceQueue *queue);

/* These copy a range between the two buffers, or run the kernel, and return when that is done. */
bool device_write(DeviceQueue *queue, size_t offset, size_t bytes, Error *error);
bool device_read(DeviceQueue *queue, size_t offset, size_t bytes, Error *error);
bool device_launch(DeviceQueue *queue, size_t work_groups, Error *error);
