/* The operations in the dde model's table. Each has a file of its own. */
#pragma once

#include "model/model.h"

/* Refuses settings that the model cannot solve. */
bool dde_check(const Point *point, Error *error);

/* Warns, before a run, of settings that are unlikely to be meant. */
bool dde_warn(const Point *point, Warnings *warnings, Error *error);

/* Estimates the time and memory of a run. No result depends on them. */
Cost dde_cost(const Point *point);

/* Drives one run: sets up its state and stepper, and pauses that to intervene and to measure. */
bool dde_simulate(const Point *point, ContinuationState *continuation, const Context *context,
                  ModelOutput *output, Error *error);
