#include "cli/command.h"

#include "text/words.h"

#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

void say(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "capsync: %s\n", line);
}

void say_warnings(const Warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        say("warning: %s", warnings->lines[i]);
}

int next_option(int argc, char **argv, const char *letters, const struct option *options,
                Error *error)
{
    /* A leading colon keeps getopt from printing. */
    const int option = getopt_long(argc, argv, phrase_format(":%s", letters).text, options, NULL);
    if (option != ':' && option != '?')
        return option;
    const char *given = argv[optind - 1];
    if (option == ':') {
        error_set(error, FAULT_INPUT, "%s needs a value", given);
        return OPTION_BAD;
    }
    const char letter[] = {'-', (char)optopt, '\0'};
    const bool is_long = strncmp(given, "--", 2) == 0;
    Suggestion suggestion = {.word = is_long ? given + 2 : ""};
    for (; options->name; options++)
        suggestion_offer(&suggestion, options->name);
    const Phrase hint = suggestion.best ? phrase_format("did you mean '--%s'?", suggestion.best)
                                        : phrase_format("see 'capsync %s --help'", argv[0]);
    error_set(error, FAULT_INPUT, "unknown option '%.60s'; %s", is_long ? given : letter,
              hint.text);
    return OPTION_BAD;
}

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

bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
