/* What the models' status variables say of a result, in sentences. */
#pragma once

#include "store/selection.h"

/* Adds those that concern only that variable; with NULL, all those that concern more than one. */
bool list_cautions(const Result *result, const Selection *selection, const char *variable,
                   Warnings *cautions, Error *error);
