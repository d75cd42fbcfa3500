/* One run of the dde model, as dde.c drives it and report.c reads it. */
#pragma once

#include "dde/survey.h"
#include "signal/order.h"

typedef struct {
    const Settings *settings;
    ModelOutput *output;
    ControlTree tree;
    Taps taps;
    double *phases;       /* x at time 0, unwrapped */
    double *final_phases; /* if they are handed on */
    Problem problem;
    Stepper *stepper;
    Survey survey;
    bool kick_pending;
    size_t job_power_rows; /* recorded so far */
    RunningStats tracks[MAX_HARMONICS], twisted;
    Headway headway; /* over the measured time */
} Simulation;

/* Fills in the output of a finished run. False if memory is short. */
bool report_simulation(const Simulation *sim);
