#include "dde/entry_points.h"

#include "control/tree.h"
#include "scenario/keys.h"

enum { MAX_DOMAINS_NAMED = 3 };

/* A background below this share of the fleet's peak probably lacks its unit. */
#define TINY_BACKGROUND 1e-4

/* Storage that lasts under this many seconds probably lacks its unit. */
#define TINY_STORAGE 1e-3

static void warn_of_cap(const Point *point, const ControlTree *tree, size_t index,
                        Warnings *warnings)
{
    const Controller *controller = &tree->controllers[index];
    const char *remedy = "raise it, or throttle.max_slowdown";
    if (controller->cap <= controller->sum.power.base)
        remedy = "it is exceeded even with no job computing";
    else if (controller->curve.exponent == 0)
        remedy = "with a throttle.power_exponent of 0, slowing saves no power";
    Phrase where = {""};
    if (point->site->count > 0)
        snprintf(where.text, sizeof where.text, " on '%s'", point->site->names[index]);
    warnings_add(warnings, "the cap of %s%s cannot be met: the mean power is %s at least; %s",
                 format_value(controller->cap, "W").text, where.text,
                 format_value(least_power(tree, controller), "W").text, remedy);
}

static void warn_of_tree(const Point *point, const ControlTree *tree, Warnings *warnings)
{
    size_t unmet = 0, empty = 0;
    Phrase names = {""};
    for (size_t i = 0; i < tree->controller_count; i++) {
        const Controller *controller = &tree->controllers[i];
        if (cap_is_beyond_reach(tree, controller) && unmet++ < MAX_DOMAINS_NAMED)
            warn_of_cap(point, tree, i, warnings);
        if (controller->sum.first == controller->sum.end && empty++ < MAX_DOMAINS_NAMED)
            phrase_append(&names, point->site->names[i]);
    }
    if (unmet > MAX_DOMAINS_NAMED)
        warnings_add(warnings, "nor can the caps of %zu more domains", unmet - MAX_DOMAINS_NAMED);
    if (empty > 0)
        warnings_add(warnings, "no job sits in %zu of the domains: %s%s", empty, names.text,
                     empty > MAX_DOMAINS_NAMED ? " and others" : "");
}

bool dde_warn(const Point *point, Warnings *warnings, Error *error)
{
    const Settings *settings = &point->settings;
    const double background = settings->background.mean;
    if (background > 0 &&
        background < TINY_BACKGROUND * fleet_peak_power(point->job_table, &settings->fleet))
        warnings_add(warnings, "the background is only %s; power with no unit is in watts",
                     format_value(background, "W").text);

    if (has_storage(settings) && settings->storage.energy < TINY_STORAGE * settings->storage.power)
        warnings_add(warnings,
                     "the storage holds only %s of its power; energy with no unit is in "
                     "joules",
                     format_value(settings->storage.energy / settings->storage.power, "s").text);

    /* Domains tend to share a mistake, so only the first law with a warning gives it. */
    const size_t before = warnings->count;
    for (size_t i = 0; i < point_controllers(point) && warnings->count == before;
         i = next_unlike_controller(point, i)) {
        const Settings own = controller_settings(point, i);
        if (law_of(&own)->warn)
            law_of(&own)->warn(&own, warnings);
    }
    if (point->site->count == 0 && isinf(settings->throttle.cap))
        return true;
    ControlTree tree;
    const bool ok = control_tree_build(&tree, point, error);
    if (ok)
        warn_of_tree(point, &tree, warnings);
    control_tree_free(&tree);
    return ok;
}
