#include "dde/check.h"

#include "control/steady.h"
#include "dde/plan.h"
#include "dde/variables.h"
#include "signal/limits.h"

#define MAX_BINS 1e11
#define MAX_SEGMENT 1e8

static bool check_dimmer(const Settings *settings, Error *error)
{
    const DimmerSettings *dimmer = &settings->dimmer;
    if (settings->throttle.law != LAW_DIMMER)
        return true;
    if (settings->sensor.poll == 0)
        return REFUSE(error, "the dimmer acts at each poll, so sensor.poll must be above 0");
    if (dimmer->release > dimmer->trigger)
        return REFUSE(error, "dimmer.release (%g) must not be above dimmer.trigger (%g)",
                      dimmer->release, dimmer->trigger);
    return isinf(dimmer->outage_at) || dimmer->outage_at < settings->run.duration ||
           REFUSE(error, "dimmer.outage_at (%s) is after the end of the run (%s)",
                  format_value(dimmer->outage_at, "s").text,
                  format_value(settings->run.duration, "s").text);
}

static bool check_network(const Point *point, Error *error)
{
    const BackgroundSettings *background = &point->settings.background;
    if (point->site->roots > 1 && (background->power > 0 || background->file))
        return REFUSE(error,
                      "the background adds to the root domain, and there are %zu; give them "
                      "one parent",
                      point->site->roots);
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const Settings settings = controller_settings(point, i);
        if (!check_dimmer(&settings, error))
            return point->site->count > 0 &&
                   WITHIN(error, "domains.%s", point->site->domains[i].row->name);
    }
    return true;
}

static bool check_limits(const Settings *settings, Error *error)
{
    const NumberList *band = &settings->limits.band;
    const double measured = settings->run.duration - settings->run.transient;
    if (!limits_check(&settings->limits, settings->record.power_interval, measured,
                      "lower record.power_interval", error))
        return false;
    if (band->count == 0)
        return true;
    /* A Hann window smears a line over two bins each way. */
    const double finest = band->values[0] > 0 ? band->values[0] : band->values[1];
    const bool segment_binds = settings->record.segment <= measured;
    return lesser(settings->record.segment, measured) * finest >= 2 * (1 - 1e-9) ||
           REFUSE(error, "to resolve the %s of limits.band, %s must be at least %s",
                  format_value(finest, "Hz").text,
                  segment_binds ? "record.segment" : "the time after run.transient",
                  format_value(2 / finest, "s").text);
}

bool dde_check(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    if (!point->job_table && isinf(settings->fleet.cutoff))
        return REFUSE(error, "the dde model needs a fleet.cutoff, or some rates could be negative");
    if (isfinite(settings->kick.at) && settings->kick.at > settings->run.duration)
        return REFUSE(error, "kick.at (%s) is after the end of the run (%s)",
                      format_value(settings->kick.at, "s").text,
                      format_value(settings->run.duration, "s").text);
    if (power_bins(settings) < 1 || power_bins(settings) > MAX_BINS)
        return REFUSE(error, "run.duration must be from 1 to %g times record.power_interval",
                      MAX_BINS);
    if (segment_size(settings) < 4 || segment_size(settings) > MAX_SEGMENT)
        return REFUSE(error, "record.segment must be from 4 to %g times record.power_interval",
                      MAX_SEGMENT);
    return check_sampling(settings, error) && check_network(point, error) &&
           check_limits(settings, error) && plan_check(point, error);
}

bool cap_is_beyond_reach(const ControlTree *tree, const Controller *controller)
{
    const PowerSum *feed = &controller->feed;
    return controller->throttle.is_cap &&
           feed_watts(feed, steady_load(tree, feed)) > controller->cap &&
           least_power(tree, controller) > controller->cap * (1 + 1e-9);
}

static void warn_of_cap(const Point *point, const ControlTree *tree, size_t index,
                        Warnings *warnings)
{
    const Controller *controller = &tree->controllers[index];
    const char *remedy = controller->cap <= controller->feed.supply.base
                             ? "it is exceeded even with no job computing"
                         : controller->throttle.draw.exponent == 0
                             ? "with a throttle.power_exponent of 0, slowing saves no power"
                             : "raise it, or throttle.max_slowdown";
    const bool named = point->site->count > 0;
    warnings_add(warnings, "the cap of %s%s%s%s cannot be met: the mean power is %s at least; %s",
                 format_value(controller->cap, "W").text, named ? " on '" : "",
                 named ? point->site->names[index] : "", named ? "'" : "",
                 format_value(least_power(tree, controller), "W").text, remedy);
}

static void warn_of_settings(const Point *point, Warnings *warnings)
{
    const Settings *settings = &point->settings;
    const double background = settings->background.mean;
    if (background > 0 && background < 1e-4 * fleet_peak_power(point->job_table, &settings->fleet))
        warnings_add(warnings, "the background is only %s; power with no unit is in watts",
                     format_value(background, "W").text);
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const Settings own = controller_settings(point, i);
        if (own.throttle.law == LAW_DIMMER && own.dimmer.outage_at < settings->run.transient) {
            warnings_add(
                warnings,
                "dimmer.outage_at (%s) is within run.transient (%s), which is not measured",
                format_value(own.dimmer.outage_at, "s").text,
                format_value(settings->run.transient, "s").text);
            return;
        }
    }
}

bool dde_warn(const Point *point, Warnings *warnings, Error *error)
{
    enum { MOST_TOLD = 3 };
    warn_of_settings(point, warnings);
    if (point->site->count == 0 && isinf(point->settings.throttle.cap))
        return true;
    ControlTree tree;
    const bool ok = control_tree_build(&tree, point, error);
    size_t unmet = 0, empty = 0;
    Phrase names = {""};
    for (size_t i = 0; ok && i < tree.controller_count; i++) {
        const Controller *controller = &tree.controllers[i];
        if (cap_is_beyond_reach(&tree, controller) && unmet++ < MOST_TOLD)
            warn_of_cap(point, &tree, i, warnings);
        if (controller->feed.first == controller->feed.end && empty++ < MOST_TOLD)
            phrase_append(&names, point->site->names[i]);
    }
    if (unmet > MOST_TOLD)
        warnings_add(warnings, "nor can the caps of %zu more domains", unmet - MOST_TOLD);
    if (empty > 0)
        warnings_add(warnings, "no job sits in %zu of the domains: %s%s", empty, names.text,
                     empty > MOST_TOLD ? " and others" : "");
    control_tree_free(&tree);
    return ok;
}
