/* Which points the kernel can solve. It accepts only what it knows: a key, a law or a column of a
   fleet file that is added to the model sends a point to the CPU until it is listed in coverage.c.
 */
#pragma once

#include "model/point.h"

/* No point takes more of a device's memory. */
enum { MAX_KERNEL_POINT_BYTES = 1 << 25 };

#define TOO_LARGE_FOR_KERNEL "the point is too large for the kernel"

/* If it is false, `why` names what the kernel lacks. */
bool kernel_covers(const Point *point, Phrase *why);

/* The steps in the kernel's windows, and about how many operations one takes. */
size_t kernel_window_steps(double lag, size_t clocks);
double kernel_window_work(const Point *point, double step);
