/* Where the default record.power_interval or record.segment could not measure the limits, it gives
   way to a value that can, with a margin of at least two. */
#pragma once

#include "study/study.h"

bool fit_record_to_limits(Study *study, Error *error);
