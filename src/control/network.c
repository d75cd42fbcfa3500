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
static Feed feed_of(const Network *network, size_t first_leaf, size_t end_leaf, bool has_background)
{
    Feed feed = {.has_background = has_background};
    const Group *groups = network->groups;
    while (feed.first < network->group_count && groups[feed.first].bench.leaf < first_leaf)
        feed.first++;
    for (feed.end = feed.first;
         feed.end < network->group_count && groups[feed.end].bench.leaf < end_leaf;)
        feed.end++;
    if (feed.end > feed.first)
        feed.jobs =
            (JobRange){groups[feed.first].bench.jobs.first, groups[feed.end - 1].bench.jobs.end};
    feed.supply = supply_of(&network->fleet, feed.jobs);
    feed.supply.base += has_background ? network->fleet.background : 0;
    if (feed.supply.swing == 0)
        feed.supply.swing = 1; /* nothing swings, and any scale will do */
    return feed;
}

static double peak_of(const Network *network, const Feed *feed)
{
    const double background = feed->has_background ? network->fleet.background : 0;
    return feed->supply.base - background + feed->supply.drawn;
}

static Dimmer dimmer_for(const Network *network, const Controller *controller,
                         const DimmerSettings *settings)
{
    const Feed *feed = &controller->feed;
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
        dimmer.priorities |= UINT64_C(1) << network->groups[i].bench.priority;
    if (isinf(dimmer.fallback))
        dimmer.fallback = safe_slowdown(network, controller);
    return dimmer;
}

static void set_up_controller(Network *network, const Point *point, size_t index)
{
    const Site *site = point->site;
    Controller *controller = &network->controllers[index];
    Feed *feed = &controller->feed;
    *feed = feed_of(network, index, site->count ? site->domains[index].end : 1,
                    index == 0 && site->roots <= 1);

    Settings settings = controller_settings(point, index);
    const double share = peak_of(network, feed) / peak_of(network, &network->whole);
    settings.throttle.cap *= settings.cap_in_percent && share > 0 ? share : 1;
    settings.throttle.band *= settings.band_in_percent && share > 0 ? share : 1;
    controller->cap = settings.throttle.cap;
    controller->delay = settings.throttle.delay;
    controller->sensor = settings.sensor;
    controller->throttle = throttle_over(&settings.throttle, feed->supply.base, feed->supply.swing,
                                         unthrottled_load(network, feed));
    controller->dims = settings.throttle.law == LAW_DIMMER;
    if (controller->dims)
        controller->dimmer = dimmer_for(network, controller, &settings.dimmer);
}

static bool form_groups(Network *network, const Point *point)
{
    Bench *benches = seat_fleet(&network->fleet, point, &network->group_count);
    network->groups = benches ? calloc(network->group_count, sizeof(Group)) : NULL;
    for (size_t i = 0; network->groups && i < network->group_count; i++) {
        const Settings settings = controller_settings(point, benches[i].leaf);
        network->groups[i] = (Group){benches[i], supply_of(&network->fleet, benches[i].jobs),
                                     draw_for(&settings.throttle), 0};
    }
    free(benches);
    return network->groups != NULL;
}

bool network_build(Network *network, const Point *point, Error *error)
{
    *network = (Network){.controller_count = point_controllers(point)};
    if (!fleet_build(&network->fleet, &point->settings, point->roster, error))
        return false;
    network->controllers = calloc(network->controller_count, sizeof(Controller));
    if (!network->controllers || !form_groups(network, point))
        return OUT_OF_MEMORY(error);
    network->whole = feed_of(network, 0, SIZE_MAX, true);
    for (size_t i = 0; i < network->controller_count; i++)
        set_up_controller(network, point, i);
    settle_network(network);
    return true;
}

void network_free(Network *network)
{
    fleet_free(&network->fleet);
    free(network->groups);
    free(network->controllers);
}
