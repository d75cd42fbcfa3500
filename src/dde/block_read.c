/* From a job's next event back to its phase. */
#include "dde/block.h"

VECTORISED void block_read(const Block *block, Moment now, size_t first, size_t count, double *x)
{
    const Fleet *fleet = block->plan.fleet;
    const Ticks *due = block->due + first, *compute = block->compute + first;
    const Ticks *comm = block->comm + first;
    /* A wait for a slot is no fixed share of the iteration, so each part has its own scale. */
    if (fleet->cycle > 0) {
        for (size_t i = 0; i < count; i++) {
            const double duty = of_job(fleet->duty, block->plan.first + first + i);
            x[i] = due[i] < WAITING
                       ? duty * (1 - (double)(due[i] - now.work) / (double)compute[i])
                       : 1 - (1 - duty) * (double)(due[i] - WAITING - now.time) / (double)comm[i];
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

VECTORISED void block_glance(const Block *block, Moment now, size_t first, size_t count, float *x)
{
    const PerJob duty = block->plan.fleet->duty;
    const Ticks *due = block->due + first;
    const float *pace = block->pace + first, shared = (float)duty.shared;
    for (size_t i = 0; duty.values && i < count; i += SQUAD) {
        const size_t part = min_size(SQUAD, count - i);
        double exact[SQUAD] = {0};
        block_read(block, now, first + i, part, exact);
        for (size_t k = 0; k < part; k++)
            x[i + k] = (float)exact[k];
    }
    if (duty.values)
        return;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        /* The bit for WAITING becomes the sign of the ticks that are left. */
        const union {
            uint64_t bits;
            double value;
        } planted = {(due[i] - ((int64_t)due[i] < 0 ? now.time : now.work)) | 0x4330000000000000};
        const float left = (float)(planted.value - __builtin_copysign(0x1p52 - 0.5, planted.value));
        x[i] = (left < 0 ? 1 : shared) - __builtin_fabsf(left) * pace[i];
    }
}
