/* Takes the place of this folder's other files in a build without OpenCL's headers. No device
   opens, so nothing else here is ever called. */
#include "device/device.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

Device *device_open(const char *name, const DeviceProgram *program, Error *error)
{
    error_set(error, FAULT_INPUT,
              "this build has no OpenCL; install its headers (opencl-c-headers on Debian, "
              "opencl-headers on conda-forge) and build again");
    return NULL;
}

void device_close(Device *device)
{
}

const char *device_name(const Device *device)
{
    abort();
}

DeviceQueue *device_queue_new(Device *device, size_t bytes, Error *error)
{
    abort();
}

void device_queue_free(DeviceQueue *queue)
{
    abort();
}

char *device_queue_bytes(const DeviceQueue *queue)
{
    abort();
}

bool device_write(DeviceQueue *queue, size_t offset, size_t bytes, Error *error)
{
    abort();
}

bool device_read(DeviceQueue *queue, size_t offset, size_t bytes, Error *error)
{
    abort();
}

bool device_launch(DeviceQueue *queue, size_t work_groups, Error *error)
{
    abort();
}
// NOLINTEND(misc-unused-parameters)
