/* The baseline on an OpenCL device, for up to 1,024 like jobs with no jitter under the linear law.

   Usage: euler_device JOBS POINTS DURATION STEP PHASES DEVICE
   The first five are those of euler.c. */
#include "euler_input.h"
#include "euler_layout.h"

#include "device/device.h"

extern const char euler_source[];

static void describe_jobs(EulerBuffer *buffer, Jobs jobs, double duration, double step)
{
    buffer->steps = (int)lround(duration / step);
    buffer->duty = jobs.duty[0];
    buffer->weight = jobs.weight[0];
    for (long i = 0; i < SLOTS; i++) {
        buffer->stride[i] = i < jobs.count ? (float)step / jobs.period[i] : 0;
        buffer->start[i] = i < jobs.count ? jobs.phase[i] : 0.9999F;
    }
}

static bool run_points(DeviceQueue *queue, const Point *points, size_t count, double step,
                       Error *error)
{
    EulerBuffer *buffer = (EulerBuffer *)device_queue_bytes(queue);
    for (size_t first = 0; first < count; first += LAUNCH_POINTS) {
        const size_t launched = min_size(count - first, LAUNCH_POINTS);
        for (size_t i = 0; i < launched; i++) {
            const Point *point = &points[first + i];
            const int lag = (int)lround(fmax(point->delay / step, 1));
            if (lag > MAX_LAG)
                return REFUSE(error, "a delay is over %d steps", MAX_LAG);
            buffer->points[i] =
                (EulerPoint){lag, point->gain, point->setpoint, point->least, point->most};
        }
        if (!device_write(queue, 0, sizeof *buffer, error) ||
            !device_launch(queue, launched, error))
            return false;
    }
    return device_read(queue, 0, sizeof *buffer, error);
}

static bool write_phases(const char *path, const float *phases, size_t count, Error *error)
{
    FILE *file = fopen(path, "wb");
    const bool is_written = file && fwrite(phases, sizeof *phases, count, file) == count;
    return (file && fclose(file) == 0 && is_written) || FAIL(error, "cannot write %s", path);
}

static bool solve(char **argv, Jobs jobs, const Point *points, size_t count, Error *error)
{
    const DeviceProgram program = {.source = euler_source,
                                   .options = "-cl-fast-relaxed-math",
                                   .kernel = "euler",
                                   .work_items = WORK_ITEMS};
    Device *device = device_open(argv[6], &program, error);
    DeviceQueue *queue = device ? device_queue_new(device, sizeof(EulerBuffer), error) : NULL;
    bool ok = queue != NULL;
    if (ok) {
        EulerBuffer *buffer = (EulerBuffer *)device_queue_bytes(queue);
        const double step = strtod(argv[4], NULL);
        describe_jobs(buffer, jobs, strtod(argv[3], NULL), step);
        ok = run_points(queue, points, count, step, error) &&
             write_phases(argv[5], buffer->end, (size_t)jobs.count, error);
        device_queue_free(queue);
    }
    device_close(device);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 7) {
        fputs("usage: euler_device JOBS POINTS DURATION STEP PHASES DEVICE\n", stderr);
        return 2;
    }
    long cells = 0, numbers = 0;
    float *table = read_floats(argv[1], &cells), *points = read_floats(argv[2], &numbers);
    const size_t count = (size_t)numbers * sizeof(float) / sizeof(Point);
    Error error;
    bool ok = (table && points && cells >= COLUMNS && cells <= COLUMNS * SLOTS) ||
              REFUSE(&error, "cannot read the points, or from 1 to %d jobs", SLOTS);
    ok = ok && solve(argv, jobs_in(table, cells), (const Point *)points, count, &error);
    if (!ok)
        fprintf(stderr, "euler_device: %s\n", error.message);
    free(table);
    free(points);
    return !ok;
}
