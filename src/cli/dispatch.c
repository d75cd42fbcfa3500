#include "cli/dispatch.h"

#include "api/call.h"
#include "cli/command.h"
#include "text/words.h"

#include <errno.h>
#include <string.h>

static const Command *const commands[] = {&run_command,   &show_command,   &plot_command,
                                          &merge_command, &assess_command, &analyze_command,
                                          &keys_command};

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

static bool run_arguments(int argc, char **argv, Error *error)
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
    const Command *command = find_command(argv[wants_help ? 1 : 0], error);
    if (!command)
        return false;
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        wants_help |= asks_for_help(argv[i]);
    if (wants_help)
        return fputs(command->help, stdout) >= 0;
    return command->main(argc, argv, error);
}

int dispatch(int argc, char **argv)
{
    Error error = {0};
    bool ok = run_arguments(argc - 1, argv + 1, &error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = FAIL(&error, "cannot write to standard output: %s", strerror(errno));
    if (!ok && error.message[0])
        say("%s", error.message);
    return (int)status_of(ok, &error);
}
