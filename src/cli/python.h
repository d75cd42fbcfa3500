/* Runs the Python package that draws figures. */
#pragma once

#include "base/error.h"

/* Replaces this process with the package, given these arguments up to a NULL. It returns only if
   there is no such package, or no Python that can run it. */
bool exec_plots(const char *const *arguments, Error *error);
