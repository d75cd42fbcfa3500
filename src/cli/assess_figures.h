/* An assessment's figures, as a table. */
#pragma once

#include "assess/trial.h"

void print_figures(const Trial *trial);
