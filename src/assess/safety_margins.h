/* How far a fleet is from locking: by the onset theory, and by raising the gain and the delay. */
#pragma once

#include "assess/verdict.h"

typedef struct {
    /* From the onset model; NaN where that does not apply. */
    double critical_gain, critical_frequency, theory_gain, theory_delay;
    bool is_rough, cap_is_idle;
    /* For a scattered fleet: the least factor on the gain, and the least added delay, that was seen
       to end that. INFINITY if none did, up to the last tried. Otherwise NaN. */
    double simulated_gain, simulated_delay;
    double last_gain, last_delay;
} SafetyMargins;

enum { MARGIN_BY_THEORY, MARGIN_BY_GAIN, MARGIN_BY_DELAY, MARGIN_SEARCHES };

/* Fills in one search's part of the margins. The searches may run side by side. */
bool find_margin(SafetyMargins *margins, size_t search, const Classification *now,
                 const Scenario *scenario, Error *error);
