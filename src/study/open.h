/* Makes a study of a scenario. */
#pragma once

#include "study/study.h"

/* Takes over the scenario, even on failure. NULL, with the error left as it is, for a scenario of
   NULL. Its time does not grow with the number of points. */
Study *study_open(Scenario *scenario, Error *error);
