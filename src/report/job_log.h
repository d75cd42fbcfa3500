/* The power of each job in a result of one point, as a log that `analyze` reads. */
#pragma once

#include "store/result.h"

bool write_job_log(const Result *result, const char *path, Error *error);
