/* An assessment, for people or for programs. */
#pragma once

#include "assess/assess.h"

void print_assessment(const Assessment *assessment);
void print_assessment_json(const Assessment *assessment);
