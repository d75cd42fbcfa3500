/* What every public function does on entry and on leaving. */
#pragma once

#include "base/error.h"

#include <capsync/capsync.h>

/* This thread's error, cleared for a new call. */
Error *begin_call(void);

capsync_status status_of(bool ok, const Error *error);

/* Refuses a null argument. */
bool require(const void *argument, const char *name, Error *error);
