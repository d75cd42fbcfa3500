/* Lays out a study's result: the sweep's axes, then each model's variables and their own axes. */
#pragma once

#include "study/study.h"

bool arrange_layout(Study *study, Error *error);
