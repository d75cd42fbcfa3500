#include "dde/kernel/batch.h"

#include "base/machine.h"
#include "dde/kernel/coverage.h"
#include "dde/kernel/pack.h"

/* A launch cannot be interrupted, so each is sized to take about this long. */
#define LAUNCH_SECONDS 0.1

/* The work of the first launch, over all points. Even one core of a CPU does it in that time. */
#define FIRST_LAUNCH_WORK 1e7

enum {
    TABLE_BYTES = MAX_BATCH_POINTS * sizeof(KernelPlaces),
    INTEGRALS_BYTES = WORK_ITEMS * sizeof(PowerIntegrals),
};

_Static_assert(TABLE_BYTES + MAX_KERNEL_POINT_BYTES + INTEGRALS_BYTES <= BATCH_BYTES,
               "an empty batch must have room for any run");

/* The build makes this from solve.cl and all that it includes. */
extern const char kernel_source[];

/* The buffer holds the table, all inputs, all outputs and all integrals, so that one copy each way
   serves every point. */
struct KernelBatch {
    DeviceQueue *queue;
    char *bytes; /* the host's side of the buffer */
    KernelRun *runs[MAX_BATCH_POINTS];
    uint64_t windows_left[MAX_BATCH_POINTS];
    size_t count, input_bytes, output_bytes;
    /* What the next launch may do: over all points, and for any one. Few points leave most of a
       device idle, so the first alone would not bound its time. */
    double launch_work, point_work;
};

Device *kernel_open_device(const char *name, Error *error)
{
    const Phrase options = phrase_format("-DHOST_INPUT_BYTES=%zu", sizeof(KernelInput));
    const DeviceProgram program = {.source = kernel_source,
                                   .options = options.text,
                                   .kernel = "solve",
                                   .work_items = WORK_ITEMS};
    return device_open(name, &program, error);
}

KernelBatch *kernel_batch_new(Device *device, Error *error)
{
    KernelBatch *batch = calloc(1, sizeof *batch);
    if (!batch) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    batch->launch_work = batch->point_work = FIRST_LAUNCH_WORK;
    batch->queue = device_queue_new(device, BATCH_BYTES, error);
    if (!batch->queue) {
        free(batch);
        return NULL;
    }
    batch->bytes = device_queue_bytes(batch->queue);
    return batch;
}

void kernel_batch_free(KernelBatch *batch)
{
    if (batch)
        device_queue_free(batch->queue);
    free(batch);
}

bool kernel_batch_has_room(const KernelBatch *batch, const KernelRun *run)
{
    const size_t bytes = TABLE_BYTES + batch->input_bytes + batch->output_bytes + run->input_bytes +
                         run->output_bytes + (batch->count + 1) * INTEGRALS_BYTES;
    return batch->count < MAX_BATCH_POINTS && bytes <= BATCH_BYTES;
}

static KernelPlaces *places(const KernelBatch *batch)
{
    return (KernelPlaces *)batch->bytes;
}

bool kernel_batch_add(KernelBatch *batch, KernelRun *run)
{
    assert(kernel_batch_has_room(batch, run));
    const size_t input = TABLE_BYTES + batch->input_bytes;
    run->output = malloc(run->output_bytes);
    if (!run->output || !kernel_run_pack(run, batch->bytes + input))
        return false;
    places(batch)[batch->count] = (KernelPlaces){.input = input};
    batch->windows_left[batch->count] = (run->input.run_steps - 1) / run->input.window_steps + 1;
    batch->runs[batch->count++] = run;
    batch->input_bytes += run->input_bytes;
    batch->output_bytes += run->output_bytes;
    return true;
}

static double work_left(const KernelBatch *batch, size_t *points)
{
    double work = 0;
    *points = 0;
    for (size_t i = 0; i < batch->count; i++) {
        work += (double)batch->windows_left[i] * batch->runs[i]->window_work;
        *points += batch->windows_left[i] > 0;
    }
    return work;
}

/* Takes the unfinished points some way on, and sizes the next launch by how long that took. */
static bool launch(KernelBatch *batch, size_t unfinished, Error *error)
{
    const double allowed = lesser(batch->launch_work / (double)unfinished, batch->point_work);
    double total = 0, most = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const double work = batch->runs[i]->window_work;
        const double windows = lesser(ceil(allowed / work), (double)batch->windows_left[i]);
        places(batch)[i].windows = (uint64_t)windows;
        batch->windows_left[i] -= (uint64_t)windows;
        total += windows * work;
        most = greater(most, windows * work);
    }
    const double began = machine_time();
    if (!device_write(batch->queue, 0, batch->count * sizeof(KernelPlaces), error) ||
        !device_launch(batch->queue, batch->count, error))
        return false;
    const double growth = lesser(LAUNCH_SECONDS / (machine_time() - began), 4);
    batch->launch_work = growth * total;
    batch->point_work = growth * most;
    return true;
}

static bool run_to_end(KernelBatch *batch, const Context *context, Error *error)
{
    size_t unfinished;
    const double whole = work_left(batch, &unfinished);
    for (double left = whole; unfinished > 0; left = work_left(batch, &unfinished))
        if (!context_proceed(context, 1 - left / whole, error) || !launch(batch, unfinished, error))
            return false;
    return true;
}

static bool solve_runs(KernelBatch *batch, const Context *context, Error *error)
{
    const size_t outputs = TABLE_BYTES + batch->input_bytes;
    for (size_t i = 0, output = outputs; i < batch->count;
         output += batch->runs[i++]->output_bytes) {
        places(batch)[i].output = output;
        places(batch)[i].integrals = outputs + batch->output_bytes + i * INTEGRALS_BYTES;
    }
    if (!device_write(batch->queue, TABLE_BYTES, batch->input_bytes, error) ||
        !run_to_end(batch, context, error) ||
        !device_read(batch->queue, outputs, batch->output_bytes, error))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        KernelRun *run = batch->runs[i];
        memcpy(run->output, batch->bytes + places(batch)[i].output, run->output_bytes);
        if (((const KernelOutput *)run->output)->steps_done != run->input.run_steps)
            return FAIL(error, "the kernel did not finish a point");
    }
    return true;
}

bool kernel_batch_solve(KernelBatch *batch, const Context *context, Error *error)
{
    const bool ok = batch->count == 0 || solve_runs(batch, context, error);
    batch->count = batch->input_bytes = batch->output_bytes = 0;
    return ok;
}
