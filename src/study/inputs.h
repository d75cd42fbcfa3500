/* Reads and parses what all points of a study share: its files, its curves and its domains. */
#pragma once

#include "study/study.h"

bool read_inputs(Study *study, Error *error);
