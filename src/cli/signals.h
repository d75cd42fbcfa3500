/* The program's signal handlers. The library installs none. */
#pragma once

#include <stdbool.h>

/* Turns a full disk or a file size limit into an error that can be reported, not a crash. */
void survive_failed_writes(void);

/* The stop signals are SIGINT, SIGTERM and SIGUSR1. Until there is something to save, they end the
   program with the status of a stop. */
void exit_on_stop_signals(void);

/* After this a stop signal makes stop_requested true, and ends the program only if it lingers. */
void catch_stop_signals(void);
bool stop_requested(void);

/* Between these two, a thread of its own waits for the stop signals and calls the present handler.
   They go round code that replaces the handlers for a while, as an OpenCL compiler may. */
void begin_signal_watch(void);
void end_signal_watch(void);
