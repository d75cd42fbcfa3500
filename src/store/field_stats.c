#include "store/field_stats.h"

enum { CHUNK = 4096 };

bool gather_stats(const Result *result, const Field *field, const Selection *selection,
                  FieldStats *stats, Error *error)
{
    const Hyperslab slab = selection_hyperslab(selection, &result->layout, field);
    const size_t width = field->own_rank ? slab.length[slab.rank - 1] : 1;
    assert(width > 0);
    size_t dims[MAX_RANK];
    field_dims(&result->layout, field, dims);
    *stats = (FieldStats){.width = width};
    for (size_t i = 0; i < width; i++)
        stats->min[i] = stats->max[i] = NAN;
    for (size_t first = 0; first < hyperslab_size(&slab); first += CHUNK) {
        double values[CHUNK];
        const size_t count = min_size(CHUNK, hyperslab_size(&slab) - first);
        if (!result_read(result, field, &slab, first, count, values, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            if (selection_place(selection, dims, &slab, first + i) == NOT_KEPT)
                continue;
            const size_t column = (first + i) % width;
            stats->counts[column]++;
            stats->min[column] = fmin(stats->min[column], values[i]);
            stats->max[column] = fmax(stats->max[column], values[i]);
            if (field->metadata.type == CELL_INTEGER)
                for (unsigned bits = (unsigned)values[i] & INT32_MAX; bits; bits &= bits - 1)
                    stats->with_bit[__builtin_ctz(bits)]++;
        }
    }
    return true;
}
