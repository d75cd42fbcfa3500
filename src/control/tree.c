#include "control/tree.h"

#include "fleet/build.h"
#include "fleet/smoother.h"

/* The range leaves out the background. */
static PowerRange power_range(const Fleet *fleet, JobRange jobs)
{
    if (jobs.end - jobs.first == fleet->count)
        return (PowerRange){.base = fleet->base_power - fleet->background,
                            .net_swing = fleet->net_swing,
                            .swing = fleet->swing};
    PowerRange power = {0};
    for (size_t i = jobs.first; i < jobs.end; i++) {
        power.base += job_base_power(fleet, i);
        power.net_swing += of_job(fleet->net_weight, i) * fleet->net_swing;
        power.swing += of_job(fleet->compute_power, i) - of_job(fleet->comm_power, i);
    }
    return power;
}

/* The groups of the leaves from `first_leaf` up to `end_leaf`. */
static PowerSum sum_over(const ControlTree *tree, size_t first_leaf, size_t end_leaf,
                         bool has_background)
{
    PowerSum sum = {.has_background = has_background};
    for (size_t i = 0; i < tree->group_count; i++) {
        sum.first += tree->groups[i].leaf < first_leaf;
        sum.end += tree->groups[i].leaf < end_leaf;
    }
    if (sum.end > sum.first)
        sum.jobs =
            (JobRange){tree->groups[sum.first].jobs.first, tree->groups[sum.end - 1].jobs.end};
    sum.power = power_range(&tree->fleet, sum.jobs);
    if (has_background)
        sum.power.base += tree->fleet.background;
    if (sum.power.swing == 0)
        sum.power.swing = 1; /* nothing swings, and any scale will do */
    return sum;
}

/* The steady load with every group slowed at least as much as it is so far, and at least as much as
   `throttle` would for this command. With no throttle, the command is the slowdown. */
static double load_under(const ControlTree *tree, const PowerSum *sum, const Throttle *throttle,
                         double command)
{
    double load = 0;
    for (size_t i = sum->first; i < sum->end; i++) {
        const Group *group = &tree->groups[i];
        const double imposed =
            throttle ? throttle_steady_slowdown(throttle, command, group->priority) : command;
        const double speed = 1 - greater(imposed, group->steady_slowdown);
        const MeanLevels means = mean_levels(&tree->fleet, group->jobs, speed);
        load += load_of_gates(&tree->fleet.clocks, means.gate, group->curve, speed,
                              group_share(group, sum));
        load += means.rest_power / sum->power.swing;
    }
    return load;
}

double steady_load(const ControlTree *tree, const PowerSum *sum)
{
    return load_under(tree, sum, NULL, 0);
}

double least_power(const ControlTree *tree, const Controller *controller)
{
    enum { TRIES = 32 };
    double least = controller->unthrottled_load;
    for (int i = 1; i <= TRIES; i++) {
        const double slowdown = controller->throttle.max_slowdown * i / TRIES;
        least = lesser(least, load_under(tree, &controller->sum, NULL, slowdown));
    }
    return load_to_watts(&controller->sum, least);
}

bool cap_is_beyond_reach(const ControlTree *tree, const Controller *controller)
{
    const double steady = load_to_watts(&controller->sum, steady_load(tree, &controller->sum));
    if (!controller->throttle.law->needs_cap || steady <= controller->cap)
        return false;
    return least_power(tree, controller) > controller->cap * (1 + 1e-9);
}

typedef struct {
    const ControlTree *tree;
    const Controller *controller;
} Subtree;

/* The most that any stage draws at this speed, over the net swing. */
static double peak_fraction(const ClockSet *clocks, PowerCurve curve, double speed)
{
    double peak = 0;
    for (size_t c = 0; c < clocks->count; c++)
        peak = greater(peak, clocks->peak_level[c] *
                                 power_fraction(curve, speed_at(clocks->susceptibility[c], speed)));
    return peak;
}

static double peak_over_cap(double slowdown, void *context)
{
    const Subtree *subtree = context;
    const PowerSum *sum = &subtree->controller->sum;
    double watts = sum->power.base;
    for (size_t i = sum->first; i < sum->end; i++) {
        const Group *group = &subtree->tree->groups[i];
        watts += group->power.net_swing *
                 peak_fraction(&subtree->tree->fleet.clocks, group->curve, 1 - slowdown);
    }
    return watts - subtree->controller->cap;
}

static double safe_slowdown(Subtree subtree, double limit)
{
    if (peak_over_cap(0, &subtree) <= 0)
        return 0;
    if (peak_over_cap(limit, &subtree) >= 0)
        return limit;
    return solve_root(peak_over_cap, &subtree, 0, limit);
}

static double peak_of_jobs(const ControlTree *tree, const PowerSum *sum)
{
    const double background = sum->has_background ? tree->fleet.background : 0;
    return sum->power.base - background + sum->power.net_swing;
}

/* No group is slowed yet when this runs. */
static void set_up_controller(ControlTree *tree, const Point *point, size_t index)
{
    const Site *site = point->site;
    const PowerSum sum = sum_over(tree, index, site->count ? site->domains[index].end : 1,
                                  index == 0 && site->roots <= 1);

    /* A percentage in a domain is of that domain's own peak. */
    Settings settings = controller_settings(point, index);
    const double share = peak_of_jobs(tree, &sum) / peak_of_jobs(tree, &tree->whole);
    if (settings.cap_in_percent && share > 0)
        settings.throttle.cap *= share;
    if (settings.band_in_percent && share > 0)
        settings.throttle.band *= share;

    Controller *controller = &tree->controllers[index];
    *controller = (Controller){.sum = sum,
                               .cap = settings.throttle.cap,
                               .delay = settings.throttle.delay,
                               .sensor = settings.sensor,
                               .curve = power_curve_for(&settings),
                               .unthrottled_load = steady_load(tree, &sum)};
    Plant plant = {
        .base_power = sum.power.base,
        .swing = sum.power.swing,
        .unthrottled_load = controller->unthrottled_load,
        .safe_slowdown = safe_slowdown((Subtree){tree, controller}, settings.throttle.max_slowdown),
    };
    for (size_t i = sum.first; i < sum.end; i++)
        plant.priorities |= UINT64_C(1) << tree->groups[i].priority;
    controller->throttle = throttle_for(&settings, &plant);
}

static double subtree_load_at(double command, void *context)
{
    const Subtree *subtree = context;
    return load_under(subtree->tree, &subtree->controller->sum, &subtree->controller->throttle,
                      command);
}

/* This goes from the leaves up. Where a parent slows jobs more than their own domain does, that
   domain eases off, which changes nothing for them. */
static void find_operating_point(ControlTree *tree)
{
    for (size_t index = tree->controller_count; index-- > 0;) {
        Controller *controller = &tree->controllers[index];
        const Throttle *throttle = &controller->throttle;
        const double command =
            throttle->law->steady_command(throttle, subtree_load_at, &(Subtree){tree, controller});
        controller->steady_command = command;
        for (size_t i = controller->sum.first; i < controller->sum.end; i++) {
            Group *group = &tree->groups[i];
            group->steady_slowdown =
                greater(group->steady_slowdown,
                        throttle_steady_slowdown(throttle, command, group->priority));
        }
    }
}

static bool form_groups(ControlTree *tree, const Point *point)
{
    GroupRange *ranges =
        group_jobs(&tree->fleet, point->site, point->job_table, &tree->group_count);
    if (!ranges)
        return false;
    tree->groups = calloc(tree->group_count, sizeof(Group));
    for (size_t i = 0; tree->groups && i < tree->group_count; i++) {
        const Settings settings = controller_settings(point, ranges[i].leaf);
        tree->groups[i] = (Group){.jobs = ranges[i].jobs,
                                  .leaf = ranges[i].leaf,
                                  .priority = ranges[i].priority,
                                  .power = power_range(&tree->fleet, ranges[i].jobs),
                                  .curve = power_curve_for(&settings)};
    }
    free(ranges);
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
    tree->whole = sum_over(tree, 0, SIZE_MAX, true);
    for (size_t i = 0; i < tree->controller_count; i++)
        set_up_controller(tree, point, i);
    find_operating_point(tree);
    return true;
}

void control_tree_free(ControlTree *tree)
{
    fleet_free(&tree->fleet);
    free(tree->groups);
    free(tree->controllers);
}
