#include "fleet/waveform.h"

/* Shares that were rounded, such as three of 0.333, are scaled to make a whole. */
#define SHARE_TOLERANCE 2e-3

static bool check_lengths(const WaveformSettings *lists, const char *prefix, Error *error)
{
    const size_t count = lists->shares.count;
    if (lists->levels.count != count)
        return REFUSE(error, "%sshares has %zu items, but %slevels has %zu", prefix, count, prefix,
                      lists->levels.count);
    if (lists->susceptibility.count != count && lists->susceptibility.count > 0)
        return REFUSE(error, "%sshares has %zu items, but %ssusceptibility has %zu", prefix, count,
                      prefix, lists->susceptibility.count);
    if (count < 2)
        return REFUSE(error, "%sshares has one item, and an iteration needs two stages or more",
                      prefix);
    return true;
}

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static bool check_values(const WaveformSettings *lists, const char *prefix, Error *error)
{
    const size_t count = lists->shares.count;
    for (size_t k = 0; k < count; k++)
        if (lists->shares.values[k] <= 0)
            return REFUSE(error, "%sshares leave nothing for stage %zu", prefix, k + 1);
    const double total = sum_of(lists->shares.values, count);
    if (fabs(total - 1) > SHARE_TOLERANCE)
        return REFUSE(error, "%sshares sum to %.6g, and must sum to 1", prefix, total);
    const double *levels = lists->levels.values;
    for (size_t k = 1; k < count; k++)
        if (levels[k] != levels[0])
            return true;
    return REFUSE(error, "%slevels are all %g, so the power would never change", prefix, levels[0]);
}

/* False if the stage needs a new clock, and the set is full. */
static bool assign_clock(Stage *stage, ClockSet *clocks)
{
    unsigned clock = 0;
    while (clock < clocks->count && clocks->susceptibility[clock] != stage->susceptibility)
        clock++;
    if (clock == MAX_CLOCKS)
        return false;
    clocks->count = max_size(clocks->count, clock + 1);
    clocks->susceptibility[clock] = stage->susceptibility;
    clocks->peak_level[clock] = greater(clocks->peak_level[clock], stage->level);
    stage->clock = clock;
    return true;
}

bool waveform_from_lists(Waveform *waveform, const WaveformSettings *lists, const char *prefix,
                         ClockSet *clocks, Error *error)
{
    if (!check_lengths(lists, prefix, error) || !check_values(lists, prefix, error))
        return false;
    const size_t count = waveform->count = lists->shares.count;
    const double *shares = lists->shares.values;
    const double leading = sum_of(shares, count - 1), total = leading + shares[count - 1];
    waveform->duty = fabs(total - 1) < ROUNDING_ERROR ? leading : leading / total;
    for (size_t k = 0; k < count; k++) {
        Stage *stage = &waveform->stages[k];
        *stage = (Stage){.share = k + 1 < count ? shares[k] / leading : 1,
                         .end = k + 1 < count ? sum_of(shares, k + 1) / leading : 1,
                         .level = lists->levels.values[k],
                         .susceptibility = lists->levels.values[k] >= 0.5};
        if (lists->susceptibility.count > 0)
            stage->susceptibility = lists->susceptibility.values[k];
        if (!assign_clock(stage, clocks))
            return REFUSE(error,
                          "%ssusceptibility takes the fleet over its limit of %d different values "
                          "besides 0 and 1; round them",
                          prefix, MAX_CLOCKS - FIRST_PARTIAL_CLOCK);
    }
    return true;
}

bool waveform_is_two_level(const Waveform *waveform)
{
    const Stage *stages = waveform->stages;
    return waveform->count == 2 && stages[0].level == 1 && stages[0].clock == WORK_CLOCK &&
           stage_is_wait(&stages[1]);
}

void waveform_end_with_wait(Waveform *waveform)
{
    if (stage_is_wait(last_stage(waveform)))
        return;
    Stage *last = &waveform->stages[waveform->count - 1];
    for (Stage *stage = waveform->stages; stage < last; stage++) {
        stage->share *= waveform->duty;
        stage->end *= waveform->duty;
    }
    last->share = 1 - waveform->duty;
    last->end = waveform->duty = 1;
    waveform->stages[waveform->count++] = two_levels[1];
}

double leading_susceptibility(const Waveform *waveform)
{
    double mean = 0;
    for (const Stage *stage = waveform->stages; stage < last_stage(waveform); stage++)
        mean += stage->share * stage->susceptibility;
    return mean;
}

void waveform_lengthen(Waveform *waveform, double overhead)
{
    const double stretch = 1 + leading_susceptibility(waveform) * overhead;
    double end = 0;
    for (Stage *stage = waveform->stages; stage < last_stage(waveform); stage++) {
        stage->share *= (1 + stage->susceptibility * overhead) / stretch;
        end += stage->share;
        stage->end = stage + 1 < last_stage(waveform) ? end : 1;
    }
}
