/* One run of the dde model, as dde.c drives it and report.c reads it. */
#pragma once

#include "dde/survey.h"
#include "signal/order.h"

/* The state between two points of a continuation. */
typedef struct {
    double *phases; /* x, unwrapped */
    Past past;      /* in watts, as the swing may change on the way */
    double elapsed;
} State;

typedef struct {
    const Settings *settings;
    Output *output;
    Fleet fleet;
    State state;  /* at time 0, with the past as a load */
    State legacy; /* at the end, if it is handed on */
    Meter meter;
    Problem problem;
    Stepper *stepper;
    Survey survey;
    bool kick_pending;
    Track tracks[MAX_HARMONICS], twisted;
    Headway headway; /* over the measured time */
} Simulation;

/* Fills in the output of a finished run. */
void report_simulation(const Simulation *sim);
