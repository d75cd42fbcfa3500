#include "fleet/schedule_check.h"

#include "scenario/keys.h"

bool has_pauses(const Settings *settings, const JobTable *table)
{
    const bool lists_every = table && table->columns[COLUMN_PAUSE_EVERY];
    const bool lists_length = table && table->columns[COLUMN_PAUSE_LENGTH];
    const double every =
        lists_every ? table->summary[COLUMN_PAUSE_EVERY].least : settings->pause.every;
    const double length =
        lists_length ? table->summary[COLUMN_PAUSE_LENGTH].most : settings->pause.length;
    return settings->pause.enabled && isfinite(every) && length > 0;
}

bool has_starts_or_stops(const JobTable *table)
{
    if (!table)
        return false;
    return table->summary[COLUMN_START].most > 0 ||
           (table->columns[COLUMN_STOP] && isfinite(table->summary[COLUMN_STOP].least));
}

static double cell_or(const JobTable *table, JobColumn column, size_t job, double otherwise)
{
    return table && table->columns[column] ? table->columns[column][job] : otherwise;
}

double longest_pause_cycle(const Settings *settings, const JobTable *table)
{
    const PauseSettings *pause = &settings->pause;
    double longest = 0;
    for (size_t i = 0; pause->enabled && i < (table ? table->jobs : 1); i++) {
        double cycle = cell_or(table, COLUMN_PAUSE_EVERY, i, pause->every);
        const double length = cell_or(table, COLUMN_PAUSE_LENGTH, i, pause->length);
        if (cell_or(table, COLUMN_PAUSE_COUNTS_ITERATIONS, i, pause->counts_iterations) != 0)
            cycle = cycle * cell_or(table, COLUMN_PERIOD, i, settings->fleet.period) + length;
        if (isfinite(cycle) && length > 0)
            longest = greater(longest, cycle);
    }
    return longest;
}

bool check_pause(PauseSettings pause, const char *every_name, const char *length_name, Error *error)
{
    if (pause.counts_iterations && pause.every != floor(pause.every))
        return REFUSE(error,
                      "%s (%g) must be a whole number of iterations, or a time with its unit",
                      every_name, pause.every);
    if (!pause.counts_iterations && isfinite(pause.every) && pause.length >= pause.every)
        return REFUSE(error, "%s (%s) must be shorter than %s (%s)", length_name,
                      format_value(pause.length, "s").text, every_name,
                      format_value(pause.every, "s").text);
    return true;
}

bool check_schedule(const Settings *settings, const JobTable *table, Error *error)
{
    const bool lists_every = settings->file_columns & HAS_PAUSE_EVERY;
    const bool lists_length = settings->file_columns & HAS_PAUSE_LENGTH;
    if (settings->pause.enabled && lists_length && !may_pause(settings) &&
        table->summary[COLUMN_PAUSE_LENGTH].most > 0)
        return REFUSE(error, "fleet.file has a pause_length, so give it a pause_every column, or "
                             "set pause.every");
    if (!has_pauses(settings, table) || (lists_every && lists_length))
        return true;
    PauseSettings pause = settings->pause;
    if (lists_every) {
        pause.every = table->shortest_pause_interval;
        pause.counts_iterations = false;
    }
    if (lists_length)
        pause.length = table->summary[COLUMN_PAUSE_LENGTH].most;
    const char *every_name = lists_every ? "a pause_every of fleet.file" : "pause.every";
    if (isinf(pause.length))
        return REFUSE(error, "%s is set, so set pause.length too", every_name);
    return check_pause(pause, every_name,
                       lists_length ? "a pause_length of fleet.file" : "pause.length", error);
}
