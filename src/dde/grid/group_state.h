/* A group of jobs that share a speed, over the present window. */
#pragma once

#include "dde/grid/block.h"

_Static_assert((int)MAX_WINDOW <= (int)MAX_PIECES, "a probe takes a window at once");

typedef struct {
    StageClocks clocks;
    Edges *edges;
    /* One for each step. A load of 1 is all its jobs at the level 1 and full speed. */
    _Alignas(CACHE_LINE) Pieces pieces;
    double (*later_means)[MAX_WINDOW]; /* see channel_means */
    WeightSums weights;                /* with those drawn at the start of the window */
    double events_a_step;              /* about */
    double per_weight;                 /* 1 / weights.all */

    /* Only predictor_corrector.c uses these. */
    double explicit_slowdown; /* what the explicit controllers command */
    double carried_error;     /* slowdown that the last step should have had, and did not */
} GroupState;

/* A channel's mean over each step: as a load at full speed, or in watts for jobs at rest. The work
   clock's lie in the pieces, until they are turned into the whole load there. */
static inline double *channel_means(GroupState *group, size_t channel)
{
    return channel == WORK_CLOCK ? group->pieces.load : group->later_means[channel - 1];
}

/* What a weight of 1 stands for in those means. */
static inline double channel_unit(const GroupState *group, const Fleet *fleet, size_t channel)
{
    return channel == rest_channel(fleet) ? fleet->schedule.power_range / FULL_WEIGHT
                                          : group->per_weight;
}

/* The load of the stages on the other clocks in one step, at that speed. */
static inline double later_load(const GroupState *group, const Fleet *fleet, PowerCurve curve,
                                size_t step, double speed)
{
    double load = 0;
    for (size_t c = WALL_CLOCK; c < fleet->clocks.count; c++)
        if (group->later_means[c - 1][step] != 0)
            load += group->later_means[c - 1][step] *
                    power_fraction(curve, speed_at(fleet->clocks.susceptibility[c], speed));
    return load;
}

static inline double rest_watts(const GroupState *group, const Fleet *fleet, size_t step)
{
    return group->later_means[rest_channel(fleet) - 1][step];
}
