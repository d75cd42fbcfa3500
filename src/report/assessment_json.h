/* An assessment, for programs. */
#pragma once

#include "assess/assess.h"

#include <stdio.h>

bool write_assessment_json(FILE *stream, const Assessment *assessment, Error *error);
