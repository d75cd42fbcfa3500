/* The changes that an assessment tries, as `--set` would make them. Each takes the judgement of the
   scenario as it stands, and changes a key wherever it is in use: in domains too. */
#pragma once

#include "assess/verdict.h"

typedef void Adjustment(Changes *changes, const Classification *now, double amount);

Adjustment scale_delay; /* by that factor */
Adjustment scale_loop;  /* the delay and the sensor's times */
Adjustment add_delay;   /* in mean periods */
Adjustment scale_gain;  /* or the band, or the dimmer's step */
Adjustment scale_cap;
Adjustment set_detuning, set_timetable, set_floor;
