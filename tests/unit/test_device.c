/* A device that fails, through the library. tests/cli/test_gpu.py checks the kernel's results. */
#include "support.h"

#include "device/opencl.h"

#include <stdatomic.h>

static OpenCl real;
static atomic_int reads_left;

static cl_int read_or_fail(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *bytes, cl_uint waits, const cl_event *events,
                           cl_event *event)
{
    if (reads_left-- <= 0)
        return CL_OUT_OF_RESOURCES;
    return real.EnqueueReadBuffer(queue, buffer, blocks, offset, size, bytes, waits, events, event);
}

static cl_mem only_small_buffers(cl_context context, cl_mem_flags flags, size_t size, void *bytes,
                                 cl_int *status)
{
    if (size < 1000000)
        return real.CreateBuffer(context, flags, size, bytes, status);
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

static void load_opencl(void)
{
    Error error;
    cr_assert(opencl_load(&error), "%s", error.message);
    real = opencl;
}

/* There are more points than two batches hold. */
static void expect_the_cpus_phases(const char *warning)
{
    capsync_scenario *scenario =
        scenario_with("fleet.jobs=3 run.duration=2T run.method=grid record.phases=true");
    cr_assert_eq(capsync_scenario_sweep(scenario, "run.seed", "1:2100:2100"), CAPSYNC_OK);
    capsync_result *results[2];
    for (int on_cpu = 0; on_cpu < 2; on_cpu++) {
        const char *path = scratch_file("");
        const capsync_status status = on_cpu
                                          ? capsync_run(scenario, path, 2, NULL, NULL)
                                          : capsync_run_gpu(scenario, path, "any", 2, NULL, NULL);
        cr_assert_eq(status, CAPSYNC_OK, "%s", capsync_message());
        cr_expect(on_cpu || strstr(capsync_message(), warning), "%s", capsync_message());
        results[on_cpu] = capsync_result_open(path);
    }
    cr_expect(same_bits(results[0], results[1], "dde_phase"));
    capsync_result_free(results[0]);
    capsync_result_free(results[1]);
    capsync_scenario_free(scenario);
}

Test(device, that_fails_midway_loses_no_point, .init = load_opencl)
{
    reads_left = 1;
    opencl.EnqueueReadBuffer = read_or_fail;
    expect_the_cpus_phases("on the CPU: the device failed: cannot copy from the device");
}

Test(device, that_is_out_of_memory_leaves_all_to_the_cpu, .init = load_opencl)
{
    opencl.CreateBuffer = only_small_buffers;
    expect_the_cpus_phases("2100 points on the CPU: the device failed");
}
