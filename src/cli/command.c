#include "cli/command.h"

#include "api/handles.h"
#include "text/words.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

static const Command *const commands[] = {&run_command,   &show_command,   &plot_command,
                                          &merge_command, &assess_command, &analyze_command,
                                          &keys_command};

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
    char quiet_letters[32];
    snprintf(quiet_letters, sizeof quiet_letters, ":%s", letters);
    const int option = getopt_long(argc, argv, quiet_letters, options, NULL);
    if (option != ':' && option != '?')
        return option;
    const char *given = argv[optind - 1];
    if (option == ':') {
        error_set(error, FAULT_INPUT, "%s needs a value", given);
        return OPTION_BAD;
    }
    char hint[64], letter[] = {'-', (char)optopt, '\0'};
    snprintf(hint, sizeof hint, "see 'capsync %s --help'", argv[0]);
    const bool is_long = strncmp(given, "--", 2) == 0;
    Suggestion suggestion = {.word = is_long ? given + 2 : ""};
    for (; options->name; options++)
        suggestion_offer(&suggestion, options->name);
    if (suggestion.best)
        snprintf(hint, sizeof hint, "did you mean '--%s'?", suggestion.best);
    error_set(error, FAULT_INPUT, "unknown option '%.60s'; %s", is_long ? given : letter, hint);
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

static void print_usage(FILE *stream)
{
    fputs("Usage: capsync COMMAND [OPTION]...\n"
          "Will AI training jobs behind a shared power cap fall into step?\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nEach command has --help. For a first picture:\n"
          "  capsync run --sweep throttle.delay=0:1.5T:31 --sweep throttle.gain=0:2:21 -o map.h5\n"
          "  capsync plot map.h5\n",
          stream);
}

static const Command *find_command(const char *name, Error *error)
{
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
        suggestion_offer(&suggestion, commands[i]->name);
    }
    error_set(error, FAULT_INPUT, "unknown command '%.60s'%s", name,
              suggestion_phrase(&suggestion, "see 'capsync --help'").text);
    return NULL;
}

static bool asks_for_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static bool obey(int argc, char **argv, Error *error)
{
    if (argc == 0) {
        print_usage(stderr);
        error->fault = FAULT_INPUT;
        return false;
    }
    if (strcmp(argv[0], "--version") == 0)
        return printf("capsync %s\n", CAPSYNC_VERSION) > 0;
    bool wants_help = asks_for_help(argv[0]) || strcmp(argv[0], "help") == 0;
    if (wants_help && argc == 1) {
        print_usage(stdout);
        return true;
    }
    const Command *command = find_command(argv[wants_help], error);
    if (!command)
        return false;
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        wants_help |= asks_for_help(argv[i]);
    return wants_help ? fputs(command->help, stdout) >= 0 : command->main(argc, argv, error);
}

int dispatch(int argc, char **argv)
{
    Error error = {FAULT_NONE, ""};
    bool ok = obey(argc - 1, argv + 1, &error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = FAIL(&error, "cannot write to standard output: %s", strerror(errno));
    if (!ok && error.message[0])
        say("%s", error.message);
    return (int)status_of(ok, &error);
}
