#include "telemetry/log_files.h"

#include "base/machine.h"
#include "telemetry/cleaning.h"
#include "telemetry/prometheus.h"
#include "telemetry/table_log.h"
#include "telemetry/tools.h"
#include "text/textfile.h"

#include <string.h>

static Phrase prefix_of(const char *path, bool with_folder)
{
    if (strcmp(path, "-") == 0)
        return (Phrase){"stdin:"};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    if (with_folder || !dot || dot == name)
        return phrase_format("%.300s:", with_folder ? path : name);
    return phrase_format("%.*s:", (int)(dot - name), name);
}

/* Returns the index of the first path whose prefix an earlier one has, or else the count. */
static size_t set_prefixes(const char *const *paths, size_t count, bool with_folder,
                           LogSummary *logs)
{
    for (size_t i = 0; i < count; i++) {
        logs[i].prefix = prefix_of(paths[i], with_folder);
        for (size_t k = 0; k < i; k++)
            if (strcmp(logs[i].prefix.text, logs[k].prefix.text) == 0)
                return i;
    }
    return count;
}

/* The text changes on the way. An error starts with the log's path. */
static bool read_text(Log *log, char *text, Error *error)
{
    const char *path = log->summary->path;
    log->text = text;
    if (is_json(text))
        return prometheus_read_json(log, error) || WITHIN(error, "%s", path);
    if (!check_form(text, error))
        return WITHIN(error, "%s", path);
    if (!added_times_take(text, &log->added))
        return OUT_OF_MEMORY(error);
    log->summary->has_unknown_zone = log->added.has_unknown_zone;
    if (is_exporter_text(text))
        return prometheus_read_text(log, error) || WITHIN(error, "%s", path);
    return table_log_read(log, error);
}

bool read_logs(const char *const *paths, size_t count, const LogOverrides *overrides,
               LogSummary *logs, LoggedDevices *devices, Warnings *warnings, Error *error)
{
    size_t repeated = set_prefixes(paths, count, false, logs);
    if (repeated < count)
        repeated = set_prefixes(paths, count, true, logs);
    if (repeated < count)
        return REFUSE(error, "'%s' is named twice", paths[repeated]);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const bool is_piped = strcmp(paths[i], "-") == 0;
        logs[i].path = is_piped ? "stdin" : paths[i];
        /* A log's readings take about as much memory again as its text. */
        const size_t limit = (size_t)(machine_memory() / 3);
        char *text = textfile_read(is_piped ? "/dev/stdin" : paths[i], limit, LOG_TEXT, error);
        if (!text)
            return false;
        logs[i].bytes = strlen(text);
        Log log = {.overrides = overrides, .summary = &logs[i], .warnings = warnings};
        ok = read_text(&log, text, error);
        free(text);
        if (ok && !clean_log(&log, devices, error))
            ok = WITHIN(error, "%s", logs[i].path);
        free(log.added.of_line);
        devices_free(&log.raw);
    }
    if (ok && !devices_warn_of_copies(devices, warnings))
        return OUT_OF_MEMORY(error);
    return ok;
}
