/* The arguments that `show` and `plot` share: a result file, variables, --at and --mean. */
#pragma once

#include "cli/command.h"
#include "store/slice.h"

enum { OPTION_AT = 'a', OPTION_MEAN = 'm' };

typedef struct {
    int option;
    char *argument;
} AxisOption;

typedef struct {
    AxisOption axis_options[MAX_DIMS];
    size_t axis_option_count;

    const char *path;
    Result *result;
    Selection selection;
    const Field *fields[MAX_FIELDS];
    size_t field_count;
} View;

/* Keeps an --at or a --mean until the file is open. */
bool view_add_axis_option(View *view, int option, char *argument, Error *error);

/* Takes the arguments that are left after the options. Close the view either way. */
bool view_open(View *view, int count, char **arguments, Error *error);
void view_close(View *view);
