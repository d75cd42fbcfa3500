/* The controllers of one point, and the groups of jobs that they slow. A group runs at the least
   speed that any controller above it allows. Without domains or priorities there is one of each. */
#pragma once

#include "control/dimmer.h"
#include "control/throttle.h"
#include "fleet/grouping.h"

/* The power of some jobs, in watts. */
typedef struct {
    double base;  /* with none computing */
    double drawn; /* what all computing add to that */
    double swing; /* the same without gap filling: their A */
} Supply;

typedef struct {
    GroupRange bench;
    Supply supply;
    PowerCurve draw;
    double steady_slowdown;
} Group;

/* Neighbouring groups whose power is summed. Their load is (power - supply.base) / supply.swing. */
typedef struct {
    size_t first, end; /* of the groups */
    JobRange jobs;
    Supply supply;
    bool has_background;
} PowerSum;

typedef struct {
    PowerSum feed;
    double cap; /* in watts */
    double delay;
    SensorSettings sensor;
    Throttle throttle;
    bool dims; /* with `dimmer`; the throttle then only holds the limit of slowdown */
    Dimmer dimmer;
    double steady_notches;
} Controller;

typedef struct {
    Fleet fleet;
    Group *groups;
    Controller *controllers; /* each before those below it */
    size_t group_count, controller_count;
    PowerSum whole;
} ControlTree;

/* Builds the fleet too, and finds the operating point. */
bool control_tree_build(ControlTree *tree, const Point *point, Error *error);
void control_tree_free(ControlTree *tree);

/* How much of a feed's load a group makes when all its jobs compute at full speed. */
static inline double group_share(const Group *group, const PowerSum *feed)
{
    return group->supply.drawn / feed->supply.swing;
}

static inline double feed_watts(const PowerSum *feed, double load)
{
    return feed->supply.base + feed->supply.swing * load;
}

static inline double feed_load(const PowerSum *feed, double watts)
{
    return (watts - feed->supply.base) / feed->supply.swing;
}
