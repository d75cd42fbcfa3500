/* The defaults that depend on other keys. */
#pragma once

#include "study/study.h"

/* Also refuses a cap without the keys that must be stated with one. */
bool settle_defaults(Study *study, Error *error);

/* A stored scenario spells those defaults out. Where it says only what they would, this lets them
   follow the other keys again, so that adding a cap to an old file enforces it. */
void loosen_defaults(Scenario *scenario);
