#include "control/network.h"

#include "control/steady.h"
#include "fleet/smoother.h"

#include <stdlib.h>

/* Without the background. */
static Supply supply_of(const Fleet *fleet, JobRange jobs)
{
    Supply supply = {0, 0, 0};
    if (jobs.end - jobs.first == fleet->count)
        return (Supply){fleet->base_power - fleet->background, fleet->drawn_swing, fleet->swing};
    for (size_t i = jobs.first; i < jobs.end; i++) {
        supply.base += of_job(fleet->low, i) + job_filler(fleet, i);
        supply.drawn += of_job(fleet->draw, i) * fleet->drawn_swing;
        supply.swing += of_job(fleet->high, i) - of_job(fleet->low, i);
    }
    return supply;
}

/* The groups of the leaves from `first_leaf` up to `end_leaf`. */
static PowerSum feed_of(const ControlTree *tree, size_t first_leaf, size_t end_leaf,
                        bool has_background)
{
    PowerSum feed = {.has_background = has_background};
    const Group *groups = tree->groups;
    while (feed.first < tree->group_count && groups[feed.first].bench.leaf < first_leaf)
        feed.first++;
    for (feed.end = feed.first;
         feed.end < tree->group_count && groups[feed.end].bench.leaf < end_leaf;)
        feed.end++;
    if (feed.end > feed.first)
        feed.jobs =
            (JobRange){groups[feed.first].bench.jobs.first, groups[feed.end - 1].bench.jobs.end};
    feed.supply = supply_of(&tree->fleet, feed.jobs);
    feed.supply.base += has_background ? tree->fleet.background : 0;
    if (feed.supply.swing == 0)
        feed.supply.swing = 1; /* nothing swings, and any scale will do */
    return feed;
}

static double peak_of(const ControlTree *tree, const PowerSum *feed)
{
    const double background = feed->has_background ? tree->fleet.background : 0;
    return feed->supply.base - background + feed->supply.drawn;
}

static Dimmer dimmer_for(const ControlTree *tree, const Controller *controller,
                         const DimmerSettings *settings)
{
    const PowerSum *feed = &controller->feed;
    const double most = controller->throttle.most;
    Dimmer dimmer = {
        .trigger = feed_load(feed, settings->trigger * controller->cap),
        .release = feed_load(feed, settings->release * controller->cap),
        .step = settings->step,
        .most = most,
        .notches_each = ceil(most / settings->step * (1 - 1e-12)),
        .outage_from = settings->outage_at,
        .outage_until = settings->outage_at + settings->outage_length,
        .fallback = settings->fallback,
    };
    for (size_t i = feed->first; i < feed->end; i++)
        dimmer.priorities |= UINT64_C(1) << tree->groups[i].bench.priority;
    if (isinf(dimmer.fallback))
        dimmer.fallback = safe_slowdown(tree, controller);
    return dimmer;
}

static void set_up_controller(ControlTree *tree, const Point *point, size_t index)
{
    const Site *site = point->site;
    Controller *controller = &tree->controllers[index];
    PowerSum *feed = &controller->feed;
    *feed = feed_of(tree, index, site->count ? site->domains[index].end : 1,
                    index == 0 && site->roots <= 1);

    Settings settings = controller_settings(point, index);
    const double share = peak_of(tree, feed) / peak_of(tree, &tree->whole);
    settings.throttle.cap *= settings.cap_in_percent && share > 0 ? share : 1;
    settings.throttle.band *= settings.band_in_percent && share > 0 ? share : 1;
    controller->cap = settings.throttle.cap;
    controller->delay = settings.throttle.delay;
    controller->sensor = settings.sensor;
    controller->throttle = throttle_over(&settings.throttle, feed->supply.base, feed->supply.swing,
                                         unthrottled_load(tree, feed));
    controller->dims = settings.throttle.law == LAW_DIMMER;
    if (controller->dims)
        controller->dimmer = dimmer_for(tree, controller, &settings.dimmer);
}

static bool form_groups(ControlTree *tree, const Point *point)
{
    GroupRange *benches = seat_fleet(&tree->fleet, point, &tree->group_count);
    tree->groups = benches ? calloc(tree->group_count, sizeof(Group)) : NULL;
    for (size_t i = 0; tree->groups && i < tree->group_count; i++) {
        const Settings settings = controller_settings(point, benches[i].leaf);
        tree->groups[i] = (Group){benches[i], supply_of(&tree->fleet, benches[i].jobs),
                                  power_curve_for(&settings.throttle), 0};
    }
    free(benches);
    return tree->groups != NULL;
}

bool control_tree_build(ControlTree *tree, const Point *point, Error *error)
{
    *tree = (ControlTree){.controller_count = point_controllers(point)};
    if (!fleet_build(&tree->fleet, &point->settings, point->job_table, error))
        return false;
    tree->controllers = calloc(tree->controller_count, sizeof(Controller));
    if (!tree->controllers || !form_groups(tree, point))
        return OUT_OF_MEMORY(error);
    tree->whole = feed_of(tree, 0, SIZE_MAX, true);
    for (size_t i = 0; i < tree->controller_count; i++)
        set_up_controller(tree, point, i);
    settle_network(tree);
    return true;
}

void control_tree_free(ControlTree *tree)
{
    fleet_free(&tree->fleet);
    free(tree->groups);
    free(tree->controllers);
}
