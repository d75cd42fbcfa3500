#include "dde/grid/block_phases.h"

VECTORISED void block_read_phases(const Block *block, ClockReading now, size_t first, size_t count,
                                  double *x)
{
    const Ticks *due = block->due + first, *compute = block->compute + first;
    const Ticks *comm = block->comm + first;
    /* A wait for a slot is no fixed share of the iteration, so each stage has its own scale. */
    if (block->fleet->cycle > 0) {
        for (size_t i = 0; i < count; i++) {
            const double duty = of_job(block->fleet->duty, block->first + first + i);
            if (due[i] < WAITING)
                x[i] = duty * (1 - (double)(due[i] - now.work) / (double)compute[i]);
            else
                x[i] = 1 - (1 - duty) * (double)(due[i] - WAITING - now.time) / (double)comm[i];
        }
        return;
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const Ticks length = compute[i] + comm[i];
        const Ticks reached =
            (int64_t)due[i] < 0 ? length + (WAITING + now.time) : compute[i] + now.work;
        x[i] = ticks_to_double(reached - due[i]) / ticks_to_double(length);
    }
}

VECTORISED void block_read_phases_f32(const Block *block, ClockReading now, size_t first,
                                      size_t count, float *x)
{
    if (block->fleet->duty.values) {
        double precise[ORDER_BATCH];
        block_read_phases(block, now, first, count, precise);
        for (size_t i = 0; i < count; i++)
            x[i] = (float)precise[i];
        return;
    }
    const Ticks *due = block->due + first;
    const float *rate = block->rate + first, duty = (float)block->fleet->duty.shared;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        /* The bit for WAITING becomes the sign of the ticks that are left. */
        const Ticks marked = due[i] - ((int64_t)due[i] < 0 ? now.time : now.work);
        const double biased = (DoubleBits){.bits = marked | TWO_TO_52_BITS}.value;
        const float left = (float)(biased - __builtin_copysign(0x1p52 - 0.5, biased));
        x[i] = (left < 0 ? 1 : duty) - __builtin_fabsf(left) * rate[i];
    }
}
