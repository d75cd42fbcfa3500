/* Where a scattered fleet of many jobs turns unstable, at any gain and with no averaging: the
   least gain K for which K L(i omega) = 1 has a solution, with the L of loop.h. */
#pragma once

#include "model/model.h"

extern const Model onset_model;

/* The bits of onset_status. */
enum {
    ONSET_FLOORED = 1 << 1,
    ONSET_IDLE = 1 << 2,
    ONSET_SATURATED = 1 << 3,
    ONSET_NEVER_CRITICAL = 1 << 4,
    ONSET_RUNAWAY = 1 << 5,
    ONSET_DIRECT = 1 << 6,
    ONSET_FEW_JOBS = 1 << 7,
    ONSET_BOUNDED = 1 << 8,
    ONSET_ALIASED = 1 << 9,
};

typedef struct {
    double gain;      /* INFINITY if none is critical */
    double frequency; /* in hertz; 0 for a static runaway, and INFINITY for the direct loop */
    bool is_aliased;
} CriticalPoint;

/* The onset model must apply to the point. */
bool onset_critical_point(const Point *point, const Context *context, CriticalPoint *critical,
                          Error *error);

/* INFINITY if no gain is critical. It does not depend on the point's own gain. */
bool onset_critical_gain(const Point *point, const Context *context, double *gain, Error *error);
