/* The programs' side of --gpu. */
#pragma once

#include "sweep/run.h"

/* Opens the device, and answers the stop signals meanwhile. */
Device *open_gpu(const char *name, Error *error);

void print_placements(const Placements *placements, const char *device);

/* For --dry-run, which opens no device. */
void print_expected_placements(const Study *study, Shard shard);
