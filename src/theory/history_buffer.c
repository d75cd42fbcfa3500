#include "theory/history_buffer.h"

enum { NODES = 4 };

bool history_buffer_init(HistoryBuffer *history, size_t width, double steps)
{
    *history = (HistoryBuffer){.width = width, .capacity = (size_t)steps + NODES + 1};
    history->rows = calloc(history->capacity * width, sizeof *history->rows);
    return history->rows != NULL;
}

double *history_buffer_append(HistoryBuffer *history)
{
    return history->rows + history->count++ % history->capacity * history->width;
}

void history_buffer_read(const HistoryBuffer *history, double step, const double *lead,
                         double lead_step, double *row)
{
    const double *rows[NODES + 1];
    double at[NODES + 1];
    const size_t end = min_size(max_size((size_t)step + NODES / 2 + 1, NODES), history->count);
    size_t nodes = 0;
    for (size_t k = end - min_size(end, NODES); k < end; k++, nodes++) {
        rows[nodes] = history->rows + k % history->capacity * history->width;
        at[nodes] = (double)k;
    }
    if (lead) {
        rows[nodes] = lead;
        at[nodes++] = lead_step;
    }

    memset(row, 0, history->width * sizeof *row);
    for (size_t i = 0; i < nodes; i++) {
        double weight = 1; /* Lagrange's */
        for (size_t j = 0; j < nodes; j++)
            weight *= j == i ? 1 : (step - at[j]) / (at[i] - at[j]);
        for (size_t column = 0; column < history->width; column++)
            row[column] += weight * rows[i][column];
    }
}
