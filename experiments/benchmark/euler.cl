/* Euler's method in single precision for like jobs, measuring nothing. A work-group takes a point,
   with the phases in registers. The speed is known one delay ahead, so the work-items meet only
   once in that many steps. Each leaves its count for a step in a byte, and no add is atomic. */
#include "euler_layout.h"

enum {
    WINDOW_STEPS = 64,
    ROW_WORDS = WORK_ITEMS / 4 + 1, /* the odd length spreads the rows over banks */
};

/* Adds four counts at a time. Sixteen words cannot overflow a byte. */
static uint row_total(__local const uint *row)
{
    uint total = 0;
    for (int first = 0; first < WORK_ITEMS / 4; first += 16) {
        uint bytes = 0;
#pragma unroll
        for (int i = 0; i < 16; i++)
            bytes += row[first + i];
        const uint pairs = (bytes & 0x00ff00ff) + (bytes >> 8 & 0x00ff00ff);
        total += (pairs & 0xffff) + (pairs >> 16);
    }
    return total;
}

__kernel __attribute__((reqd_work_group_size(WORK_ITEMS, 1, 1))) void
euler(__global EulerBuffer *buffer)
{
    __local float speeds[MAX_LAG];
    __local uint counts[WINDOW_STEPS * ROW_WORDS];
    const int steps = buffer->steps, item = (int)get_local_id(0);
    if (steps == 0)
        return;
    const EulerPoint point = buffer->points[get_group_id(0)];
    const float duty = buffer->duty, weight = buffer->weight;
    const float8 stride = vload8(item, buffer->stride);
    float8 phase = vload8(item, buffer->start);
    for (int step = item; step < MAX_LAG; step += WORK_ITEMS)
        speeds[step] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int window = min(point.lag, (int)WINDOW_STEPS);
    for (int done = 0; done < steps; done += window) {
        for (int k = 0; k < min(window, steps - done); k++) {
            const int8 computes = phase < duty; /* -1 or 0 */
            const int4 halves = computes.lo + computes.hi;
            ((__local uchar *)(counts + k * ROW_WORDS))[item] =
                (uchar)(0 - halves.x - halves.y - halves.z - halves.w);
            phase += stride * select((float8)1, (float8)speeds[(done + k) % MAX_LAG], computes);
            phase = select(phase, phase - 1, phase >= 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < window) {
            const float load = weight * (float)row_total(counts + item * ROW_WORDS);
            speeds[(done + item + point.lag) % MAX_LAG] =
                1 - clamp(point.gain * (load - point.setpoint), point.least, point.most);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_group_id(0) + 1 == get_num_groups(0))
        vstore8(phase, item, buffer->end);
}
