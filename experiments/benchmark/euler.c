/* The baseline: Euler's method in single precision, measuring nothing, as fast as we can make it.

   Usage: euler JOBS POINTS DURATION STEP PHASES
   The three files hold raw floats. JOBS has the columns of Jobs, one after another, and POINTS a
   Point for each run. PHASES gets each job's phase within its iteration, after the last run. */
#include "euler_input.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LANES = 16, TILE = 1024 };

/* Padded to whole lanes, with jobs that never compute. */
typedef struct {
    long count;
    float *phase, *stride, *duty, *weight;
    float *mean_stride, *jitter, *next_stride;
    uint32_t *random;
} Fleet;

/* What a loop is compiled for, so that it can leave work out. */
typedef struct {
    bool is_uneven, jitters, has_stages;
} Kind;

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Returns the weight that was drawn when the step began. */
ALWAYS_INLINE float step_tile(Fleet fleet, long first, long end, Point point, float speed,
                              Kind kind)
{
    const float shared_duty = fleet.duty[0];
    float load = 0;
#pragma omp simd simdlen(LANES) reduction(+ : load)
    for (long i = first; i < first + (end - first) / LANES * LANES; i++) {
        const float phase = fleet.phase[i], stride = fleet.stride[i];
        const bool computes = phase < (kind.is_uneven ? fleet.duty[i] : shared_duty);
        float level = kind.is_uneven ? fleet.weight[i] : 1;
        if (kind.has_stages)
            level *= phase < point.late_from ? 1 : point.late_level;
        load += computes ? level : 0;
        const float next = phase + stride * (computes ? speed : 1);
        fleet.phase[i] = next >= 1 ? next - 1 : next;
        if (kind.jitters) {
            const float drawn = fleet.next_stride[i];
            fleet.stride[i] = next >= 1 ? drawn : stride;
        }
    }
    return load;
}

/* The sum of four random bytes is normal enough for a baseline. */
static void draw_strides(Fleet fleet)
{
#pragma omp simd
    for (long i = 0; i < fleet.count; i++) {
        const uint32_t bits = fleet.random[i] = fleet.random[i] * 747796405U + 2891336453U;
        const uint32_t sum = (bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24);
        const float z = ((float)sum - 510) / 147.8F;
        fleet.next_stride[i] = fleet.mean_stride[i] * (1 - fleet.jitter[i] * z);
    }
}

/* The speed is known one delay ahead, so each tile takes that many steps while it is in the first
   cache. A delay under half a step acts at the next step. */
ALWAYS_INLINE void integrate(Fleet fleet, Point point, long steps, long lag, float unit,
                             float *speed, float *load, Kind kind)
{
    enum { STEPS_A_DRAW = 100 };
    for (long done = 0, drawn = -STEPS_A_DRAW; done < steps; done += lag) {
        if (kind.jitters && done - drawn >= STEPS_A_DRAW) {
            draw_strides(fleet);
            drawn = done;
        }
        const long window = steps - done < lag ? steps - done : lag;
        for (long first = 0; first < fleet.count; first += TILE) {
            const long end = fleet.count - first < TILE ? fleet.count : first + TILE;
            for (long k = 0; k < window; k++)
                load[k] += step_tile(fleet, first, end, point, speed[k], kind);
        }
        for (long k = 0; k < window; k++) {
            const float share = point.exponent == 0 ? unit : unit * speed[k] * speed[k];
            const float slowdown = point.gain * (load[k] * share - point.setpoint);
            speed[k] = 1 - fmaxf(point.least, fminf(slowdown, point.most));
            load[k] = 0;
        }
    }
}

static Kind start_fleet(Fleet fleet, Jobs jobs, float step)
{
    Kind kind = {0};
    for (long i = 0; i < fleet.count; i++) {
        const bool is_real = i < jobs.count;
        fleet.phase[i] = is_real ? jobs.phase[i] : 0.9999F;
        fleet.stride[i] = fleet.mean_stride[i] = is_real ? step / jobs.period[i] : 0;
        fleet.duty[i] = is_real ? jobs.duty[i] : jobs.duty[0];
        fleet.weight[i] = is_real ? jobs.weight[i] : jobs.weight[0];
        fleet.jitter[i] = is_real ? jobs.jitter[i] : 0;
        fleet.random[i] = (uint32_t)i * 2654435761U;
        kind.is_uneven |= fleet.weight[i] != fleet.weight[0] || fleet.duty[i] != fleet.duty[0];
        kind.jitters |= fleet.jitter[i] > 0;
    }
    return kind;
}

static bool run_point(Fleet fleet, Jobs jobs, Point point, double duration, double step)
{
    const Kind kind = start_fleet(fleet, jobs, (float)step);
    const long steps = lround(duration / step), lag = lround(fmax(point.delay / step, 1));
    float *speed = calloc(2 * (size_t)lag, sizeof *speed);
    if (!speed || (point.exponent != 0 && point.exponent != 2)) {
        free(speed);
        return false;
    }
    float *load = speed + lag, even = jobs.weight[0];
    for (long k = 0; k < lag; k++)
        speed[k] = 1;
    if (kind.is_uneven)
        integrate(fleet, point, steps, lag, 1, speed, load, (Kind){true, true, false});
    else if (kind.jitters)
        integrate(fleet, point, steps, lag, even, speed, load, (Kind){.jitters = true});
    else if (point.late_level != 1)
        integrate(fleet, point, steps, lag, even, speed, load, (Kind){.has_stages = true});
    else
        integrate(fleet, point, steps, lag, even, speed, load, (Kind){0});
    free(speed);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: euler JOBS POINTS DURATION STEP PHASES\n", stderr);
        return 2;
    }
    long cells = 0, numbers = 0;
    float *table = read_floats(argv[1], &cells), *points = read_floats(argv[2], &numbers);
    const long count = cells / COLUMNS, padded = (count + LANES - 1) / LANES * LANES;
    float *memory = aligned_alloc(64, 8 * (size_t)(padded + LANES) * sizeof(float));
    FILE *output = fopen(argv[5], "wb");
    bool ok = table && points && memory && output && count > 0;
    if (ok) {
        const Jobs jobs = jobs_in(table, cells);
        const Fleet fleet = {padded,
                             memory,
                             memory + padded,
                             memory + 2 * padded,
                             memory + 3 * padded,
                             memory + 4 * padded,
                             memory + 5 * padded,
                             memory + 6 * padded,
                             (uint32_t *)(memory + 7 * padded)};
        const long length = sizeof(Point) / sizeof(float);
        for (long first = 0; ok && first + length <= numbers; first += length) {
            Point point;
            memcpy(&point, points + first, sizeof point);
            ok = run_point(fleet, jobs, point, strtod(argv[3], NULL), strtod(argv[4], NULL));
        }
        ok = ok && fwrite(fleet.phase, sizeof(float), (size_t)count, output) == (size_t)count;
    }
    free(table);
    free(points);
    free(memory);
    return (output && fclose(output) != 0) || !ok;
}
