/* Finds the device that a name stands for. */
#pragma once

#include "device/opencl.h"

typedef struct {
    cl_device_id id;
    char name[128];
    bool is_gpu;
} DeviceChoice;

/* device.h says what `name` may be. */
bool device_choose(const char *name, DeviceChoice *choice, Error *error);
