/* What the two Euler programs read: files of raw floats, which baseline.py writes. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 5 };

/* A file of jobs has these columns, one after another. */
typedef struct {
    long count;
    const float *period, *duty, *weight, *jitter, *phase;
} Jobs;

/* The slowdown is gain * (load - setpoint), from `least` to `most`. If `late_level` is not 1, jobs
   draw that share of their swing from the phase `late_from` until they communicate. */
typedef struct {
    float delay, gain, setpoint, least, most, exponent, late_from, late_level;
} Point;

static inline Jobs jobs_in(const float *table, long cells)
{
    const long count = cells / COLUMNS;
    return (Jobs){
        count, table, table + count, table + 2 * count, table + 3 * count, table + 4 * count};
}

/* NULL on any failure. */
static inline float *read_floats(const char *path, long *count)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    fseek(file, 0, SEEK_END);
    *count = ftell(file) / (long)sizeof(float);
    fseek(file, 0, SEEK_SET);
    float *values = *count > 0 ? malloc((size_t)*count * sizeof *values) : NULL;
    if (values && fread(values, sizeof *values, (size_t)*count, file) != (size_t)*count) {
        free(values);
        values = NULL;
    }
    fclose(file);
    return values;
}
