#include "request/options.h"

#include "scenario/points_file.h"
#include "scenario/read.h"
#include "sweep/run.h"

char *split_assignment(char *text, const char *option, const char *form, Error *error)
{
    char *equals = strchr(text, '=');
    if (!equals) {
        error_set(error, FAULT_INPUT, "%s takes %s, not '%.80s'", option, form, text);
        return NULL;
    }
    for (char *end = equals; end >= text && (*end == '=' || *end == ' '); end--)
        *end = '\0';
    return equals + 1;
}

bool refuse_option(const char *given, const struct option *known, const char *command, Error *error)
{
    const Phrase name = phrase_format("%.*s", (int)strcspn(given, "="), given);
    Suggestion suggestion = {.word = strncmp(name.text, "--", 2) == 0 ? name.text + 2 : ""};
    for (; known->name; known++)
        suggestion_offer(&suggestion, known->name);
    const Phrase hint = suggestion.best ? phrase_format("did you mean '--%s'?", suggestion.best)
                                        : phrase_format("see 'capsync %s --help'", command);
    return REFUSE(error, "unknown option '%.60s'; %s", name.text, hint.text);
}

bool apply_scenario_option(Scenario *scenario, int option, char *value, Error *error)
{
    if (option == OPTION_POINTS)
        return scenario_read_points(scenario, value, error) || WITHIN(error, "--points");
    if (option != OPTION_SET && option != OPTION_SWEEP)
        return true;
    const bool sets = option == OPTION_SET;
    const char *flag = sets ? "--set" : "--sweep", *key = value;
    value = split_assignment(value, flag, sets ? "KEY=VALUE" : "KEY=VALUES", error);
    if (!value)
        return false;
    return (sets ? scenario_set : scenario_sweep)(scenario, key, value, error) ||
           WITHIN(error, "%s", flag);
}

bool read_threads(const char *text, int *threads, Error *error)
{
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > MAX_THREADS)
        return REFUSE(error, "-j takes a number of threads from 1 to %d, not '%.40s'", MAX_THREADS,
                      text);
    *threads = (int)number;
    return true;
}

bool check_not_input(const Scenario *scenario, const char *path, const char *source, Error *error)
{
    bool is_input = same_file(path, source);
    for (size_t i = 0; i < key_count; i++)
        is_input |= same_file(path, scenario->entries[i].path);
    if (is_input)
        return REFUSE(error, "'%s' is an input of this run; write elsewhere", path);
    return true;
}

bool check_output_name(const char *path, const char *option, Error *error)
{
    return !path || *path || REFUSE(error, "%s needs the name of a file", option);
}
