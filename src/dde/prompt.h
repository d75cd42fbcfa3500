/* Controllers whose delay is shorter than the step, so that a step's load sets its own speed. */
#pragma once

#include "dde/pacer.h"

/* The load is not known when the step opens. Predict it from the level then, and repay the error in
   the next step. The work clock is then never off by more than one step's error, which keeps the
   method second order. */
void predict_slowdowns(Pacer *pacer);

/* Once each team's piece holds the step's mean gate. */
void correct_slowdowns(Pacer *pacer);
