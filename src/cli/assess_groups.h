/* Jobs and locked groups, in words. */
#pragma once

#include "assess/trial.h"

/* A sentence for each of the worst groups. */
void print_groups(const Trial *trial);
