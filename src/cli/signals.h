/* How the program meets signals. The library has no part in this. */
#pragma once

#include <stdbool.h>

/* Turns a full disk or a file size limit into an error that can be reported, not a crash. */
void survive_failed_writes(void);

/* From here on SIGINT, SIGTERM and SIGUSR1 only make stop_requested true. */
void catch_stop_signals(void);
bool stop_requested(void);
