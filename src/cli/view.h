/* The arguments that `show` and `plot` share: a result file, variables, --at and --mean. */
#pragma once

#include "cli/command.h"
#include "store/slice.h"

enum { OPTION_AT = 'a', OPTION_MEAN = 'm' };

typedef struct {
    struct {
        int option;
        char *argument;
    } requests[MAX_DIMS];
    size_t request_count;

    const char *path;
    Result *result;
    Selection selection;
    const Field *fields[MAX_FIELDS];
    size_t field_count;
} View;

/* Keeps an --at or a --mean until the file is open. */
bool view_note(View *view, int option, char *argument, Error *error);

/* Takes the arguments that are left after the options. The caller closes `result`. */
bool view_open(View *view, int count, char **arguments, Error *error);
