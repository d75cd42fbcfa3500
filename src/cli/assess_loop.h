/* Says which control loop an assessment assumed. */
#pragma once

#include "assess/trial.h"

void print_loop(const Trial *trial);
