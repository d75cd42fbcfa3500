#include "telemetry/timestamp_repair.h"

#include "text/units.h"

enum { MAX_STRAYS = 8 }; /* in a row */
#define HOUR 3600.0
#define MAX_SLIP 0.8 /* of the time that the log spans */

/* Mends the samples in place. Those before `kept` are done, and those from `next` on are not. */
typedef struct {
    Series *series; /* its interval is the clock's tick */
    size_t kept, next;
    size_t run;   /* the first of the kept ones that go on rising to the last */
    double shift; /* to add to the times still to come */
    double span;
    TimestampFaults *faults;
} ClockMender;

static double time_ahead(const ClockMender *mender, size_t ahead)
{
    const size_t i = mender->next + ahead;
    return i < mender->series->count ? mender->series->samples[i].x + mender->shift : NAN;
}

static double last_time(const ClockMender *mender)
{
    return mender->series->samples[mender->kept - 1].x;
}

static void keep_at(ClockMender *mender, double time)
{
    Knot *samples = mender->series->samples;
    samples[mender->kept++] = (Knot){time, samples[mender->next++].y};
}

/* Rows after which the clock goes on as before. They get the times of the readings that are missing
   there, if some are. */
static bool skip_strays(ClockMender *mender)
{
    const double last = last_time(mender), tick = mender->series->interval;
    for (size_t strays = 1; strays <= MAX_STRAYS; strays++) {
        const double wait = time_ahead(mender, strays) - last;
        if (!(wait >= 0 && wait <= mender->series->gap + (double)strays * tick))
            continue;
        mender->faults->strays += strays;
        if (wait < ((double)strays + 0.5) * tick)
            mender->next += strays;
        else
            for (size_t i = 1; i <= strays; i++)
                keep_at(mender, last + wait * (double)i / (double)(strays + 1));
        return true;
    }
    return false;
}

static size_t kept_from(const ClockMender *mender, double time)
{
    const Series kept = {.samples = mender->series->samples, .count = mender->kept};
    return series_seek(&kept, time, mender->run);
}

static bool is_logged(const ClockMender *mender, double time)
{
    const size_t i = kept_from(mender, time);
    if (i == mender->kept)
        return false;
    return mender->series->samples[i].x == time ||
           (i > mender->run && series_step(mender->series, i) <= mender->series->gap);
}

/* Rows that only repeat those kept, as where two exports overlap. */
static bool skip_repeats(ClockMender *mender)
{
    const Knot *samples = mender->series->samples;
    const size_t first = kept_from(mender, time_ahead(mender, 0));
    const size_t count = min_size(mender->kept - first, mender->series->count - mender->next);
    for (size_t i = 0; i < count; i++)
        if (samples[first + i].x != time_ahead(mender, i) ||
            fabs(samples[first + i].y - samples[mender->next + i].y) > 0)
            return false;
    mender->next += count;
    return count > 0;
}

/* Whether the rows up to the next step back go over times that are logged already. */
static bool overlaps(const ClockMender *mender)
{
    for (size_t i = 0; i == 0 || time_ahead(mender, i) >= time_ahead(mender, i - 1); i++)
        if (is_logged(mender, time_ahead(mender, i)))
            return true;
    return false;
}

/* Whether the last kept row came after a gap, or first of all. */
static bool is_last_alone(const ClockMender *mender)
{
    return mender->kept == 1 || series_step(mender->series, mender->kept - 1) > mender->series->gap;
}

/* The next row is well before the last, and the rows after it do not go on from the last either. */
static bool mend_step_back(ClockMender *mender, bool goes_on, Error *error)
{
    const double tick = mender->series->interval, time = time_ahead(mender, 0);
    const double slip = last_time(mender) + tick - time;
    if (goes_on && is_last_alone(mender)) {
        mender->faults->strays++;
        mender->kept--;
        keep_at(mender, time);
    } else if (!overlaps(mender)) {
        mender->faults->was_disordered = true;
        mender->run = mender->kept;
        keep_at(mender, time);
    } else if (!goes_on) {
        mender->faults->strays++;
        mender->next++;
    } else if (slip <= MAX_SLIP * mender->span) {
        mender->faults->longest_slip = greater(mender->faults->longest_slip, slip);
        mender->shift += slip;
        keep_at(mender, time + slip);
    } else {
        return REFUSE(error,
                      "its times start again after %zu readings; if it holds several devices, name "
                      "their column with --device, and if several logs, give each as its own file",
                      mender->kept);
    }
    return true;
}

/* Takes one row or more. */
static bool mend_next(ClockMender *mender, Error *error)
{
    const double tick = mender->series->interval, gap = mender->series->gap;
    const double time = time_ahead(mender, 0), step = time - last_time(mender);
    const double following = time_ahead(mender, 1) - time;
    const bool goes_on = following >= 0 && following <= gap;
    if (step < 0 && skip_repeats(mender))
        return true;
    if (step < 0 && goes_on && fabs(tick - step - HOUR) <= lesser(gap, HOUR / 12)) {
        mender->faults->fell_back = true;
        mender->shift += HOUR;
        keep_at(mender, time + HOUR);
        return true;
    }
    if (fabs(step) > gap && skip_strays(mender))
        return true;
    if (step < -gap)
        return mend_step_back(mender, goes_on, error);
    mender->faults->was_disordered |= step < 0;
    keep_at(mender, time);
    return true;
}

/* A few readings long before or after all others, as from a clock that is not yet set. */
static void drop_far_ends(Series *series, TimestampFaults *faults)
{
    const double far = greater(HOUR, 1000 * series->interval);
    const size_t few = min_size(MAX_STRAYS, series->count / 8);
    size_t first = 0, end = series->count;
    for (size_t i = 1; i <= few; i++) {
        first = series_step(series, i) > far ? i : first;
        end = series_step(series, series->count - i) > far ? series->count - i : end;
    }
    faults->strays += series->count - (end - first);
    series->count = end - first;
    memmove(series->samples, series->samples + first, series->count * sizeof(Knot));
}

static void reverse(Series *series)
{
    for (Knot *a = series->samples, *b = a + series->count - 1; a < b; a++, b--) {
        const Knot first = *a;
        *a = *b;
        *b = first;
    }
}

bool timestamps_repair(Series *series, TimestampFaults *faults, Error *error)
{
    size_t rises = 0, falls = 0;
    for (size_t i = 1; i < series->count; i++) {
        rises += series_step(series, i) > 0;
        falls += series_step(series, i) < 0;
    }
    if (rises + falls == 0)
        return true;
    if (falls > rises)
        reverse(series);
    series_measure(series, 0);
    /* Rows in no order at all say nothing of the clock. */
    const bool is_shuffled = 10 * min_size(rises, falls) > rises + falls;
    faults->was_disordered |= is_shuffled;
    if (!is_shuffled && min_size(rises, falls) > 0) {
        /* The span leaves out the few times that may be strays. */
        const double span =
            (series_quantile(series, OF_TIME, 0.95) - series_quantile(series, OF_TIME, 0.05)) / 0.9;
        ClockMender mender = {
            .series = series, .kept = 1, .next = 1, .span = span, .faults = faults};
        while (mender.next < series->count)
            if (!mend_next(&mender, error))
                return false;
        series->count = mender.kept;
    }
    if (!series_sort(series))
        return OUT_OF_MEMORY(error);
    drop_far_ends(series, faults);
    return true;
}

static size_t count_at_one_time(const Series *series, size_t first)
{
    size_t end = first;
    while (end < series->count && series->samples[end].x == series->samples[first].x)
        end++;
    return end - first;
}

void timestamps_spread(Series *series)
{
    series_measure(series, 0);
    const double tick = series->interval > 0 ? series->interval : 1;
    Knot *samples = series->samples;
    for (size_t first = 0, length, before = 0; first < series->count; first += length) {
        length = count_at_one_time(series, first);
        const size_t end = first + length;
        const double width = end < series->count ? lesser(series_step(series, end), tick) : tick;
        /* The log may start late in its first tick, and stop early in its last. */
        size_t places = length;
        if (first == 0 || end == series->count)
            places = max_size(length, max_size(before, count_at_one_time(series, end)));
        const size_t skipped = first == 0 ? places - length : 0;
        for (size_t i = 0; length > 1 && i < length; i++)
            samples[first + i].x += width * (double)(skipped + i) / (double)places;
        before = length;
    }
}

void timestamps_warn(const TimestampFaults *faults, const char *path, Warnings *warnings)
{
    if (faults->strays > 0)
        warnings_add(
            warnings,
            "%s: readings with stray times, far from those around them: %zu; each is timed "
            "by its neighbours, or left out",
            path, faults->strays);
    if (faults->fell_back)
        warnings_add(warnings,
                     "%s: its clock falls back an hour, as when summer time ends; an hour is added "
                     "to the later times",
                     path);
    if (faults->longest_slip > 0)
        warnings_add(warnings,
                     "%s: its clock is set back by up to %s, so the later rows are moved to follow "
                     "on; if they are another device's, give them as a file of their own",
                     path, format_value(faults->longest_slip, "s").text);
    if (faults->was_disordered)
        warnings_add(warnings,
                     "%s: its times go back as well as forward, so the rows are sorted; was the "
                     "clock reset?",
                     path);
}
