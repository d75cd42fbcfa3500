/* The controllers of one point, and the groups of jobs that they slow. Without domains or
   priorities there is one of each.

       power at a controller = its base power + sum over its groups of net swing * level * q(s_k)
                               + what jobs at rest add to it
       slowdown of a group   = the greatest that any controller above it commands */
#pragma once

#include "control/operating_point.h"
#include "fleet/grouping.h"
#include "model/point.h"

/* The power of some jobs, in watts. */
typedef struct {
    double base;      /* with none computing */
    double net_swing; /* what all computing add to that */
    double swing;     /* their A, which is the net swing without gap filling */
} PowerRange;

/* Jobs that always share a speed. */
typedef struct {
    JobRange jobs;
    size_t leaf; /* the controller of their own domain */
    unsigned priority;
    PowerRange power;
    PowerCurve curve;
    double steady_slowdown;
} Group;

/* Neighbouring groups whose power P is summed. Their load is (P - power.base) / power.swing. */
typedef struct {
    size_t first, end; /* of the groups */
    JobRange jobs;
    PowerRange power;
    bool has_background;
} PowerSum;

typedef struct {
    PowerSum sum;
    double cap; /* in watts */
    double delay;
    SensorSettings sensor;
    PowerCurve curve; /* by its own keys; each of its groups follows the keys of its leaf */
    Throttle throttle;
    double unthrottled_load, steady_command;
} Controller;

typedef struct {
    Fleet fleet;
    Group *groups;
    Controller *controllers; /* each before those below it */
    size_t group_count, controller_count;
    PowerSum whole;
} ControlTree;

/* Builds the fleet too, and finds the operating point. Free the tree even on failure. */
bool control_tree_build(ControlTree *tree, const Point *point, Error *error);
void control_tree_free(ControlTree *tree);

/* The load at the operating point. */
double steady_load(const ControlTree *tree, const PowerSum *sum);

/* The least mean power, in watts, that a controller can bring about. */
double least_power(const ControlTree *tree, const Controller *controller);

/* Whether no slowdown that the controller may choose brings the mean power under its cap. */
bool cap_is_beyond_reach(const ControlTree *tree, const Controller *controller);

/* The cap on the whole site's power; INFINITY with none, or with several roots. */
static inline double site_cap(const ControlTree *tree)
{
    return tree->controllers->sum.has_background ? tree->controllers->cap : INFINITY;
}

/* How much of a sum's load a group makes when all its jobs compute at full speed. */
static inline double group_share(const Group *group, const PowerSum *sum)
{
    return group->power.net_swing / sum->power.swing;
}

static inline double load_to_watts(const PowerSum *sum, double load)
{
    return sum->power.base + sum->power.swing * load;
}

static inline double watts_to_load(const PowerSum *sum, double watts)
{
    return (watts - sum->power.base) / sum->power.swing;
}
