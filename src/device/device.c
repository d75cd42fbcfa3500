#include "device/device.h"

#include "base/machine.h"
#include "device/choice.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>

#define POLL_SECONDS 2e-4

struct Device {
    DeviceChoice choice;
    cl_context context;
    cl_program program;
    char kernel[64];
    size_t work_items;
};

/* The host's side is a mapped buffer, which drivers pin, so that copies go at the bus's speed. */
struct DeviceQueue {
    const Device *device;
    cl_command_queue commands;
    cl_kernel kernel;
    cl_mem buffer, host_buffer;
    char *bytes;
};

static bool explain_build(const Device *device, Error *error)
{
    size_t size = 0;
    opencl.GetProgramBuildInfo(device->program, device->choice.id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                               &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return OUT_OF_MEMORY(error);
    opencl.GetProgramBuildInfo(device->program, device->choice.id, CL_PROGRAM_BUILD_LOG, size, log,
                               NULL);
    error_set(error, FAULT_RUNTIME, "cannot build the kernel: %.800s", log);
    free(log);
    return false;
}

/* Some drivers compile only at the first launch, and only then find that the kernel does not fit.
 */
static bool try_launch(Device *device, Error *error)
{
    enum { BYTES = 4096 };
    DeviceQueue *queue = device_queue_new(device, BYTES, error);
    if (!queue)
        return false;
    assert(queue->bytes);
    memset(queue->bytes, 0, BYTES);
    const bool ok = device_write(queue, 0, BYTES, error) && device_launch(queue, 1, error);
    device_queue_free(queue);
    return ok;
}

static bool build(Device *device, const DeviceProgram *program, Error *error)
{
    cl_int status;
    snprintf(device->kernel, sizeof device->kernel, "%s", program->kernel);
    device->work_items = program->work_items;
    device->context = opencl.CreateContext(NULL, 1, &device->choice.id, NULL, NULL, &status);
    if (!opencl_check(status, "open it", error))
        return false;
    const char *source = program->source;
    device->program = opencl.CreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!opencl_check(status, "load the kernel", error))
        return false;
    status =
        opencl.BuildProgram(device->program, 1, &device->choice.id, program->options, NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        return explain_build(device, error);
    return opencl_check(status, "build the kernel", error) && try_launch(device, error);
}

/* PoCL's compiler installs signal handlers, so those from before are put back. */
Device *device_open(const char *name, const DeviceProgram *program, Error *error)
{
    Device *device = calloc(1, sizeof *device);
    if (!device) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
    struct sigaction handlers[NSIG] = {0};
    pthread_mutex_lock(&opening);
    for (int number = 1; number < SIGRTMIN; number++)
        sigaction(number, NULL, &handlers[number]);
    bool ok = device_choose(name, &device->choice, error);
    if (ok && !build(device, program, error))
        ok = WITHIN(error, "%s", device->choice.name);
    for (int number = 1; number < SIGRTMIN; number++)
        sigaction(number, &handlers[number], NULL);
    pthread_mutex_unlock(&opening);
    if (ok)
        return device;
    device_close(device);
    return NULL;
}

void device_close(Device *device)
{
    if (device && device->program)
        opencl.ReleaseProgram(device->program);
    if (device && device->context)
        opencl.ReleaseContext(device->context);
    free(device);
}

const char *device_name(const Device *device)
{
    return device->choice.name;
}

static bool equip_queue(DeviceQueue *queue, size_t bytes, Error *error)
{
    const Device *device = queue->device;
    cl_int status;
    queue->commands = opencl.CreateCommandQueue(device->context, device->choice.id, 0, &status);
    if (status == CL_SUCCESS)
        queue->kernel = opencl.CreateKernel(device->program, device->kernel, &status);
    if (status == CL_SUCCESS)
        queue->buffer =
            opencl.CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    if (status == CL_SUCCESS)
        queue->host_buffer =
            opencl.CreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status);
    if (status == CL_SUCCESS)
        queue->bytes =
            opencl.EnqueueMapBuffer(queue->commands, queue->host_buffer, CL_TRUE,
                                    CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        status = opencl.SetKernelArg(queue->kernel, 0, sizeof(cl_mem), &queue->buffer);
    return opencl_check(status, "make a queue and its buffers", error);
}

DeviceQueue *device_queue_new(Device *device, size_t bytes, Error *error)
{
    DeviceQueue *queue = calloc(1, sizeof *queue);
    if (!queue) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    queue->device = device;
    if (equip_queue(queue, bytes, error))
        return queue;
    device_queue_free(queue);
    return NULL;
}

void device_queue_free(DeviceQueue *queue)
{
    if (queue->bytes) {
        opencl.EnqueueUnmapMemObject(queue->commands, queue->host_buffer, queue->bytes, 0, NULL,
                                     NULL);
        opencl.Finish(queue->commands);
    }
    if (queue->host_buffer)
        opencl.ReleaseMemObject(queue->host_buffer);
    if (queue->buffer)
        opencl.ReleaseMemObject(queue->buffer);
    if (queue->kernel)
        opencl.ReleaseKernel(queue->kernel);
    if (queue->commands)
        opencl.ReleaseCommandQueue(queue->commands);
    free(queue);
}

char *device_queue_bytes(const DeviceQueue *queue)
{
    return queue->bytes;
}

bool device_write(DeviceQueue *queue, size_t offset, size_t bytes, Error *error)
{
    return opencl_check(opencl.EnqueueWriteBuffer(queue->commands, queue->buffer, CL_TRUE, offset,
                                                  bytes, queue->bytes + offset, 0, NULL, NULL),
                        "copy to the device", error);
}

bool device_read(DeviceQueue *queue, size_t offset, size_t bytes, Error *error)
{
    return opencl_check(opencl.EnqueueReadBuffer(queue->commands, queue->buffer, CL_TRUE, offset,
                                                 bytes, queue->bytes + offset, 0, NULL, NULL),
                        "copy from the device", error);
}

/* A driver's own wait may spin, on a CPU that a worker needs. This sleeps. */
static cl_int wait_for(cl_event event)
{
    for (;;) {
        cl_int progress;
        const cl_int status = opencl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                  sizeof progress, &progress, NULL);
        if (status != CL_SUCCESS)
            return status;
        if (progress <= CL_COMPLETE)
            return progress; /* which is an error if it is negative */
        machine_sleep(POLL_SECONDS);
    }
}

bool device_launch(DeviceQueue *queue, size_t work_groups, Error *error)
{
    const size_t each = queue->device->work_items, all = work_groups * each;
    cl_event event = NULL;
    cl_int status = opencl.EnqueueNDRangeKernel(queue->commands, queue->kernel, 1, NULL, &all,
                                                &each, 0, NULL, &event);
    if (status == CL_SUCCESS)
        status = opencl.Flush(queue->commands);
    if (status == CL_SUCCESS)
        status = wait_for(event);
    if (event)
        opencl.ReleaseEvent(event);
    return opencl_check(status, "run the kernel", error);
}
