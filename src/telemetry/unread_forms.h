/* Forms of log that are made for people or for other programs, and are not read. */
#pragma once

#include "base/error.h"

/* Refuses one, with what it is and the command to log with instead. */
bool check_form(const char *text, Error *error);
