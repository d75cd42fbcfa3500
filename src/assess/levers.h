/* The changes that an assessment tries, as `--set` would make them. Each takes the judgement of the
   scenario as it stands, and changes a key wherever it is in use: in domains too. */
#pragma once

#include "assess/verdict.h"

typedef void Lever(Changes *changes, const Judgement *now, double amount);

Lever scale_delay; /* by that factor */
Lever scale_loop;  /* the delay and the sensor's times */
Lever add_delay;   /* in mean periods */
Lever scale_gain;  /* or the band, or the dimmer's step */
Lever scale_cap;
Lever set_detuning, set_timetable, set_floor;
