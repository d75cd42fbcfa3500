#include "telemetry/log_files.h"

#include "base/machine.h"
#include "telemetry/cleaning.h"
#include "telemetry/log.h"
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
static size_t set_prefixes(char *const *paths, size_t count, bool with_folder, LogSummary *logs)
{
    for (size_t i = 0; i < count; i++) {
        logs[i].prefix = prefix_of(paths[i], with_folder);
        for (size_t k = 0; k < i; k++)
            if (strcmp(logs[i].prefix.text, logs[k].prefix.text) == 0)
                return i;
    }
    return count;
}

bool read_logs(char *const *paths, size_t count, const LogOverrides *overrides, LogSummary *logs,
               Devices *devices, Warnings *warnings, Error *error)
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
        Devices raw = {0};
        ok = log_read(text, overrides, &raw, &logs[i], warnings, error);
        free(text);
        if (ok && !clean_log(&raw, overrides, devices, &logs[i], warnings, error))
            ok = WITHIN(error, "%s", logs[i].path);
        devices_free(&raw);
    }
    return ok;
}
