#include "control/steady.h"

#include "base/roots.h"

typedef struct {
    const ControlTree *tree;
    const Controller *controller;
} Trial;

static double group_load(const ControlTree *tree, const Group *group, const PowerSum *feed,
                         double slowdown)
{
    const double speed = 1 - slowdown;
    return group_share(group, feed) * mean_gate(&tree->fleet, group->bench.jobs, speed) *
           power_fraction(group->draw, speed);
}

/* With every group slowed by at least `slowdown`, on top of what the operating point has so far. */
static double load_at(const ControlTree *tree, const PowerSum *feed, double slowdown)
{
    double load = 0;
    for (const Group *group = tree->groups + feed->first; group < tree->groups + feed->end; group++)
        load += group_load(tree, group, feed, greater(slowdown, group->steady_slowdown));
    return load;
}

double unthrottled_load(const ControlTree *tree, const PowerSum *feed)
{
    double load = 0;
    for (size_t i = feed->first; i < feed->end; i++)
        load += group_load(tree, &tree->groups[i], feed, 0);
    return load;
}

double steady_load(const ControlTree *tree, const PowerSum *feed)
{
    return load_at(tree, feed, 0);
}

double least_power(const ControlTree *tree, const Controller *controller)
{
    enum { TRIES = 32 };
    double least = unthrottled_load(tree, &controller->feed);
    for (int i = 1; i <= TRIES; i++)
        least =
            lesser(least, load_at(tree, &controller->feed, controller->throttle.most * i / TRIES));
    return feed_watts(&controller->feed, least);
}

static double peak_over_cap(double slowdown, void *context)
{
    const Trial *trial = context;
    const PowerSum *feed = &trial->controller->feed;
    double watts = feed->supply.base;
    for (size_t i = feed->first; i < feed->end; i++) {
        const Group *group = &trial->tree->groups[i];
        watts += group->supply.drawn * power_fraction(group->draw, 1 - slowdown);
    }
    return watts - trial->controller->cap;
}

double safe_slowdown(const ControlTree *tree, const Controller *controller)
{
    Trial trial = {tree, controller};
    const double most = controller->throttle.most;
    if (peak_over_cap(0, &trial) <= 0)
        return 0;
    return peak_over_cap(most, &trial) >= 0 ? most : solve_root(peak_over_cap, &trial, 0, most);
}

static double steady_excess(double slowdown, void *context)
{
    const Trial *trial = context;
    const double load = load_at(trial->tree, &trial->controller->feed, slowdown);
    return throttle_slowdown(&trial->controller->throttle, load) - slowdown;
}

static double dimmed(const Controller *controller, const Group *group, double notches)
{
    return greater(group->steady_slowdown,
                   dimmer_slowdown(&controller->dimmer, notches, group->bench.priority));
}

/* The fewest that bring the load down to the trigger. */
static double steady_notches(const ControlTree *tree, const Controller *controller)
{
    const PowerSum *feed = &controller->feed;
    double too_few = -1, enough = dimmer_most_notches(&controller->dimmer);
    while (enough - too_few > 1) {
        const double notches = too_few < 0 ? 0 : floor((too_few + enough) / 2);
        double load = 0;
        for (size_t i = feed->first; i < feed->end; i++)
            load += group_load(tree, &tree->groups[i], feed,
                               dimmed(controller, &tree->groups[i], notches));
        *(load > controller->dimmer.trigger ? &too_few : &enough) = notches;
    }
    return enough;
}

/* From the leaves up. Where a parent slows jobs more than their own domain does, that domain eases
   off, which changes nothing for them. */
void settle_network(ControlTree *tree)
{
    for (size_t index = tree->controller_count; index-- > 0;) {
        Controller *controller = &tree->controllers[index];
        Trial trial = {tree, controller};
        double slowdown = 0;
        if (controller->dims)
            controller->steady_notches = steady_notches(tree, controller);
        else
            slowdown = least_steady_slowdown(steady_excess, &trial, controller->throttle.most);
        for (size_t i = controller->feed.first; i < controller->feed.end; i++) {
            Group *group = &tree->groups[i];
            group->steady_slowdown = controller->dims
                                         ? dimmed(controller, group, controller->steady_notches)
                                         : greater(group->steady_slowdown, slowdown);
        }
    }
}
