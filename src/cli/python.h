/* Runs the Python package that draws figures. */
#pragma once

#include "base/error.h"

/* Has Python draw into the open file `picture`. The arguments end with NULL. If Python has printed
   why it failed, the error has no message. */
bool run_plots(const char *const *arguments, int picture, Error *error);
