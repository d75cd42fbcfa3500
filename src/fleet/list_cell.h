/* A list of numbers in one cell of a fleet file: "0.35 0.35 0.3", "0,35 0,35 0,3", "35% 35% 30%"
   or "[0.35, 0.35, 0.3]". */
#pragma once

#include "scenario/keys.h"

/* Each number is in `unit` unless it names its own, and must lie in the range of the list's key.
   The cell is cut up in place. */
bool list_cell_parse(char *cell, const Key *key, Unit unit, NumberList *list, Error *error);
