/* Reads each log, under a label that tells it from the others. */
#include "base/machine.h"
#include "telemetry/analysis.h"
#include "text/textfile.h"

#include <stdlib.h>
#include <string.h>

static Phrase label_of(const char *path, bool with_folder)
{
    if (strcmp(path, "-") == 0)
        return (Phrase){"stdin"};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path,
               *dot = strrchr(name, '.');
    const char *start = with_folder ? path : name;
    Phrase label;
    snprintf(label.text, sizeof label.text, "%.*s",
             (int)min_size(
                 dot && dot > name && !with_folder ? (size_t)(dot - start) : strlen(start), 300),
             start);
    return label;
}

static bool any_alike(const Inquiry *inquiry, bool with_folder, size_t *which)
{
    for (size_t i = 0; i < inquiry->path_count; i++) {
        const Phrase label = label_of(inquiry->paths[ *which = i], with_folder);
        for (size_t k = 0; k < i; k++)
            if (strcmp(label.text, label_of(inquiry->paths[k], with_folder).text) == 0)
                return true;
    }
    return false;
}

static bool read_one(Analysis *analysis, const Inquiry *inquiry, bool with_folder, Error *error)
{
    const size_t index = analysis->log_count++, before = analysis->devices.count;
    const char *path = inquiry->paths[index];
    const bool is_piped = strcmp(path, "-") == 0;
    LogFacts *facts = &analysis->logs[index];
    facts->path = is_piped ? "stdin" : path;
    /* Its readings take about as much memory again. */
    char *text =
        textfile_read_log(is_piped ? "/dev/stdin" : path, (size_t)(machine_memory() / 3), error);
    const bool ok = text && log_read(text, label_of(path, with_folder).text, &inquiry->overrides,
                                     &analysis->devices, facts, &analysis->warnings, error);
    facts->bytes = text ? strlen(text) : 0;
    free(text);
    for (size_t i = before; i < analysis->devices.count; i++)
        analysis->devices.items[i].log = index;
    analysis->has_times &= facts->has_times;
    return ok;
}

bool read_logs(Analysis *analysis, const Inquiry *inquiry, Error *error)
{
    size_t which;
    const bool with_folder = any_alike(inquiry, false, &which);
    if (with_folder && any_alike(inquiry, true, &which))
        return REFUSE(error, "'%s' is named twice", inquiry->paths[which]);
    analysis->logs = calloc(inquiry->path_count, sizeof *analysis->logs);
    if (!analysis->logs)
        return OUT_OF_MEMORY(error);
    analysis->has_times = true;
    while (analysis->log_count < inquiry->path_count)
        if (!read_one(analysis, inquiry, with_folder, error))
            return false;
    return true;
}
