/* What the commands share: their table entry, options, and messages. */
#pragma once

#include "request/options.h"

typedef struct {
    const char *name;
    const char *summary;
    const char *help;
    /* `argv[0]` is the command's name. On false the caller prints the error, if it has a
       message. */
    bool (*main)(int argc, char **argv, Error *error);
} Command;

extern const Command run_command, show_command, plot_command, merge_command, assess_command,
    analyze_command, keys_command;

/* The MPI program calls this first, to give `run` its workers on other ranks. */
struct RemoteWorkers;
void run_with_remote_workers(struct RemoteWorkers *others);

enum { OPTION_END = -1, OPTION_BAD = '?' };

/* getopt_long, with its messages in `error`. */
int next_option(int argc, char **argv, const char *letters, const struct option *options,
                Error *error);

void say_warnings(const Warnings *warnings);

/* Prints a line on standard error, after "capsync: ". */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
