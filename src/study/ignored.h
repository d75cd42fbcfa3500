/* Tells the user of keys and columns that have no effect. */
#pragma once

#include "study/study.h"

/* Call it once validation has found which keys are in use. */
void warn_of_ignored_input(Study *study);
