/* What pauses, starts and stops take from the measured time of some jobs. The measures that compare
   work with time are corrected by these. */
#pragma once

#include "control/tree.h"

typedef struct {
    /* The weighted shares of the time spent iterating: at the operating point, and by the same jobs
       alone and unthrottled. */
    double iterating, iterating_alone;
    double rest_power;   /* the watts that jobs at rest add to their base power */
    double dummy_change; /* and to the dummy power that they would draw at the level 0 */
} RestMeans;

#define EVERY_PRIORITY UINT32_MAX

/* The means over the jobs that have that rank of priority. */
RestMeans rest_means(const ControlTree *tree, unsigned priority);
