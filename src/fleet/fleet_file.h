/* Reads the rows of a fleet file. */
#pragma once

#include "fleet/job_table.h"

/* `name` is what messages call the text. */
bool job_table_parse(JobTable *table, const char *text, const char *name, Warnings *warnings,
                     Error *error);
