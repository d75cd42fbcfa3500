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
