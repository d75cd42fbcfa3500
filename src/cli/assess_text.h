/* An assessment, for people. */
#pragma once

#include "assess/assess.h"

void print_assessment(const Assessment *assessment);
