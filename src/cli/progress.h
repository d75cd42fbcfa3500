/* Shows a run's progress on standard error: a bar on a terminal, a line now and then in a log. */
#pragma once

#include "sweep/run.h"

typedef struct {
    bool quiet, on_terminal;
    bool bar_drawn, told_of_resume;
    double began, next_line;
    size_t failures_told;
} Display;

Display display_start(bool quiet);

/* For RunOptions.report. It also stops the run when a signal has asked for that. */
bool display_report(const Progress *progress, void *display);

/* Clears the bar. */
void display_end(Display *display);
