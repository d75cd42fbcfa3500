/* Prints slices of a result in full. */
#pragma once

#include "store/slice.h"

/* One row for each combination of the slices' axes, aligned for people or as CSV. */
bool print_table(const Layout *layout, const Slice *slices, size_t count, bool as_csv,
                 Error *error);
