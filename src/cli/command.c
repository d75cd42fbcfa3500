#include "cli/command.h"

#include "text/words.h"

#include <stdarg.h>
#include <string.h>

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
    refuse_option(strncmp(given, "--", 2) == 0 ? given : letter, options, argv[0], error);
    return OPTION_BAD;
}
