#include "telemetry/turns.h"

enum { MAX_TURNS = 64, MAX_TURNS_BY_VALUES = 16, MIN_ROUNDS = 32 };

/* Pauses between polls, in mean steps. */
#define CLEAR_PAUSE 1.4
#define FAINT_PAUSE 1.1

bool has_whole_times(const Series *series)
{
    for (size_t i = 0; i < series->count; i++)
        if (series->samples[i].x != floor(series->samples[i].x))
            return false;
    return true;
}

/* The median over several stretches leaves gaps out of the mean step between rows. */
static double mean_step(const Series *series)
{
    enum { STRETCHES = 63 };
    const size_t length = min_size((size_t)2 * MAX_TURNS, series->count - 1);
    double means[STRETCHES];
    for (size_t i = 0; i < STRETCHES; i++) {
        const Knot *first = series->samples + (series->count - 1 - length) * i / (STRETCHES - 1);
        means[i] = (first[length].x - first->x) / (double)length;
    }
    return quantile(means, STRETCHES, 0.5);
}

size_t poll_length(const Series *series, size_t first, double poll_gap)
{
    size_t end = first + 1;
    while (end < series->count && series_step(series, end) <= poll_gap)
        end++;
    return end - first;
}

/* With no index, nvidia-smi still writes the GPUs of one poll in a burst. Whole seconds would look
   like that too, but it never writes those. */
static Turns count_turns(const Series *series, double poll_gap)
{
    size_t rows_in[MAX_TURNS + 1] = {0}, best = 1;
    for (size_t first = 0, length; first < series->count; first += length) {
        length = poll_length(series, first, poll_gap);
        if (length > MAX_TURNS)
            continue;
        rows_in[length] += length;
        best = rows_in[length] > rows_in[best] ? length : best;
    }
    const bool is_usual = rows_in[best] >= 4 * best && 10 * rows_in[best] >= 8 * series->count;
    return is_usual && !has_whole_times(series) ? (Turns){.count = best, .poll_gap = poll_gap}
                                                : ONE_TURN;
}

Turns turns_by_timing(const Series *series)
{
    const double step = series->count > 2 ? mean_step(series) : 0;
    if (step <= 0)
        return ONE_TURN;
    const Turns clear = count_turns(series, CLEAR_PAUSE * step);
    const Turns faint = count_turns(series, FAINT_PAUSE * step);
    /* A coarse timer, or rounding, makes faint patterns of its own, but only short ones. */
    return clear.count == 1 && faint.count >= 4 && step > 5e-3 ? faint : clear;
}

/* The share of the squared changes from row to row that the place in a round accounts for: by a
   steady change at each place, or by all change coming at one. */
static double round_explains(const Series *series, size_t turns)
{
    const size_t count = min_size(series->count, 1 << 14);
    double sums[MAX_TURNS] = {0}, squares[MAX_TURNS] = {0}, total = 0, steady = 0, most = 0,
           greatest = 0;
    for (size_t i = 1; i < count; i++) {
        const double change = series->samples[i].y - series->samples[i - 1].y;
        sums[i % turns] += isnan(change) ? 0 : change;
        squares[i % turns] += isnan(change) ? 0 : square(change);
        greatest = fmax(greatest, square(change));
    }
    for (size_t k = 0; k < turns; k++) {
        total += squares[k];
        steady += square(sums[k]) * (double)turns / (double)count;
        most = greater(most, squares[k]);
    }
    return greater(steady / total, most > 0.8 * total && total > 10 * greatest);
}

/* Devices behind one index share their times. With no index, they at least come in bursts. */
static bool may_hide_devices(const Series *series, bool has_index)
{
    const double step = mean_step(series);
    size_t brief = 0;
    for (size_t i = 1; i < series->count; i++)
        brief += fabs(series_step(series, i)) <= (has_index ? 0 : 0.9 * fabs(step));
    return 4 * brief > series->count;
}

bool may_take_turns(const Series *series, bool has_index)
{
    if (series->count < 2 * MIN_ROUNDS || !may_hide_devices(series, has_index))
        return false;
    for (size_t turns = 2; turns <= min_size(MAX_TURNS_BY_VALUES, series->count / MIN_ROUNDS);
         turns++)
        if (round_explains(series, turns) > 0.4)
            return true;
    return false;
}
