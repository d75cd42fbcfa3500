/* The recent past of a few numbers, sampled at every step, and read back at any time between. */
#pragma once

#include "base/common.h"

typedef struct {
    double *rows; /* a ring */
    size_t width, capacity;
    size_t count; /* rows so far; row k is at step k */
} HistoryBuffer;

/* The buffer reaches back `steps` from its newest row. The caller frees `rows`. */
bool history_buffer_init(HistoryBuffer *history, size_t width, double steps);

/* The place to write the next row. */
double *history_buffer_append(HistoryBuffer *history);

/* Interpolates by a cubic at a step number from 0 on. `lead`, unless NULL, is one more row, at
   `lead_step` beyond the newest, for reading past it. */
void history_buffer_read(const HistoryBuffer *history, double step, const double *lead,
                         double lead_step, double *row);
