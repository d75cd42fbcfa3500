/* Lays out a study's result: the sweep's axes, then each model's variables and their own axes. */
#pragma once

#include "study/study.h"

bool lay_out_result(Study *study, Error *error);
