/* An assessment's figures, as a table and in words. */
#pragma once

#include "assess/trial.h"

void print_figures(const Trial *trial);

/* "the ramp is 58 MW/s (limit 10 MW/s)"; empty if none is broken. */
Phrase describe_broken_limits(LimitMeasures measures, const LimitSettings *limits);

/* "throttle.delay=2s, run.seed=3" */
Phrase describe_changes(const Changes *changes);
