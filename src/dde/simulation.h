/* Drives one run: sets up its state and its stepper, and pauses that to intervene and to measure.
 */
#pragma once

#include "model/model.h"

bool dde_simulate(const Point *point, ContinuationState *continuation, const Context *context,
                  ModelOutput *output, Error *error);
