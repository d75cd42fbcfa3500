/* The OpenCL library, which is loaded only when a device is asked for, so that the program starts
   on a node that has none. */
#pragma once

#include "base/error.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

// clang-format off
#define OPENCL_FUNCTIONS(ROW) \
    ROW(GetPlatformIDs) ROW(GetDeviceIDs) ROW(GetDeviceInfo) \
    ROW(CreateContext) ROW(ReleaseContext) ROW(CreateCommandQueue) ROW(ReleaseCommandQueue) \
    ROW(CreateProgramWithSource) ROW(BuildProgram) ROW(GetProgramBuildInfo) ROW(ReleaseProgram) \
    ROW(CreateKernel) ROW(SetKernelArg) ROW(ReleaseKernel) ROW(CreateBuffer) ROW(ReleaseMemObject) \
    ROW(EnqueueMapBuffer) ROW(EnqueueUnmapMemObject) ROW(EnqueueWriteBuffer) \
    ROW(EnqueueReadBuffer) ROW(EnqueueNDRangeKernel) ROW(Flush) ROW(Finish) ROW(GetEventInfo) \
    ROW(ReleaseEvent)
// clang-format on

#define OPENCL_MEMBER(name) __typeof__(cl##name) *(name);
typedef struct {
    OPENCL_FUNCTIONS(OPENCL_MEMBER)
} OpenCl;

extern OpenCl opencl;

#define WHAT_TO_INSTALL                                                                        \
    "install the card's OpenCL driver and a loader (ocl-icd-libopencl1 on Debian, ocl-icd on " \
    "conda-forge); to try the kernel on the CPU, install PoCL and ask for the device 'any'"

/* Fills in `opencl`. */
bool opencl_load(Error *error);

/* Turns the status of a call that was to do `what` into an error. */
bool opencl_check(cl_int status, const char *what, Error *error);
