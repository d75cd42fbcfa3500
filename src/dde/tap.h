/* The places where power is summed and measured: at each controller, then for the whole fleet if
   that has several roots, then for the jobs alone if a background varies. */
#pragma once

#include "control/network.h"
#include "dde/meter.h"

typedef struct {
    PowerSum feed;
    Meter meter;
    Past past;      /* its load before time 0 */
    Past legacy;    /* and at the end of the run, in a continuation */
    double notches; /* of its controller's dimmer: at time 0, and then as the run goes on */
} Tap;

typedef struct {
    Tap *items;
    size_t count;
    Tap *whole, *jobs_alone; /* either may be another's too */
} Taps;

/* With meters that keep totals, and no pasts. False if memory is short. */
bool taps_start(Taps *taps, const ControlTree *tree, const Settings *settings);
void taps_free(Taps *taps);
