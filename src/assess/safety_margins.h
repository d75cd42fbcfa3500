/* How far a fleet is from locking: by the onset theory, and by moving the gain and the delay. */
#pragma once

#include "assess/verdict.h"

/* One end of the interval in which a scattered fleet stays so. Amounts are factors on the gain, or
   seconds added to the delay. All are NaN if the fleet is not scattered, or has no such key. */
typedef struct {
    double safe;         /* the furthest that was scattered, for every seed */
    Changes changes;     /* which give that */
    double first_unsafe; /* INFINITY if none was, up to the last tried */
    double last_tried;
} SafeEnd;

enum { MORE_GAIN, LESS_GAIN, MORE_DELAY, LESS_DELAY, SAFE_ENDS };

typedef struct {
    /* From the onset model; NaN where that does not apply. */
    double critical_gain, critical_frequency, theory_gain, theory_delay;
    bool is_rough, cap_is_idle;
    SafeEnd ends[SAFE_ENDS];
} SafetyMargins;

/* One for each end, and one for the theory. */
enum { MARGIN_SEARCHES = SAFE_ENDS + 1 };

/* Margins of which nothing is known. */
SafetyMargins no_margins(void);
void margins_free(SafetyMargins *margins);

/* Fills in one search's part of the margins. The searches may run side by side. */
bool find_margin(SafetyMargins *margins, size_t search, const Trial *now, const Scenario *scenario,
                 Error *error);
