#include "dde/history.h"

#include "base/array.h"

void history_append(History *history, double until, double load)
{
    if (array_reserve(&history->pieces, &history->capacity, history->count + 1,
                      sizeof(HistoryPiece)))
        history->pieces[history->count++] = (HistoryPiece){.until = until, .load = load};
    else
        history->out_of_memory = true;
}

void history_record(History *history, const Pieces *pieces, double end, double span)
{
    if (pieces->until[pieces->count - 1] < end - span)
        return;
    double from = pieces->from;
    for (size_t i = 0; i < pieces->count && from < end; i++) {
        const double until = lesser(pieces->until[i] - end, 0);
        if (until >= -span)
            history_append(history, until, pieces->load[i]);
        from = pieces->until[i];
    }
}

double history_mean(const History *history, double from, double until, size_t *cursor)
{
    assert(*cursor < history->count);
    const HistoryPiece *piece = history->pieces + *cursor;
    const HistoryPiece *last = history->pieces + history->count - 1;
    while (piece < last && piece->until <= from)
        piece++;
    /* The sum is of changes from the first load, so that a steady history comes back exactly. */
    double mean = piece->load;
    for (; piece < last && piece->until < until; piece++)
        mean += (piece[1].load - piece->load) * (until - piece->until) / (until - from);
    *cursor = (size_t)(piece - history->pieces);
    return mean;
}
