/* The changes that an assessment tries, as `--set` would make them. `now` is a trial of the
   scenario as it stands. Each changes a key wherever it is in use: in domains too. */
#pragma once

#include "assess/trial.h"

typedef void Adjustment(Changes *changes, const Trial *now, double amount);

Adjustment scale_delay; /* by that factor */
Adjustment scale_loop;  /* the delay and the sensor's times */
Adjustment add_delay;   /* in mean periods */
Adjustment scale_gain;  /* or the band, or the dimmer's step */
Adjustment scale_cap;   /* of the domains that saturate, or else of all */
Adjustment set_detuning, set_timetable, set_floor;

/* The changes of an adjustment; empty if it has nothing to change. A gain in Kc would move with
   them, so that is fixed at its present value too. */
Changes adjusted(Adjustment *adjustment, double amount, const Trial *now, const Scenario *scenario);
