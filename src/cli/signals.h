/* How the program meets signals. The library has no part in this. */
#pragma once

#include <stdbool.h>

/* Turns a full disk or a file size limit into an error that can be reported, not a crash. */
void survive_failed_writes(void);

/* The stop signals are SIGINT, SIGTERM and SIGUSR1. Until there is something to save, they end the
   program with the status of a stop. */
void exit_on_stop_signals(void);

/* From here on they make stop_requested true, and end the program only if it lingers. */
void catch_stop_signals(void);
bool stop_requested(void);
