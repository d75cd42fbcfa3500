#include "dde/entry_points.h"

#include "dde/exact.h"
#include "dde/grid/step_size.h"
#include "dde/measure/output_variables.h"
#include "dde/method_choice.h"
#include "fleet/ramps.h"
#include "fleet/smoother.h"
#include "scenario/keys.h"

#define MAX_BINS 1e11
#define MAX_ITERATIONS 1e9 /* a job's iterations are counted in 32 bits */

static bool check_controllers(const Point *point, Error *error)
{
    const BackgroundSettings *background = &point->settings.background;
    if (point->site->roots > 1 && (background->power > 0 || background->file))
        return REFUSE(error,
                      "the background adds to the root domain, and there are %zu; give them "
                      "one parent",
                      point->site->roots);
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const Settings settings = controller_settings(point, i);
        if (!law_of(&settings)->check || law_of(&settings)->check(&settings, error))
            continue;
        if (point->site->count > 0)
            error_prefix(error, "domains.%s", point->site->domains[i].row->name);
        return false;
    }
    return true;
}

static bool check_limits(const Settings *settings, Error *error)
{
    const double measured = settings->run.duration - settings->run.transient;
    if (!limits_check(&settings->limits, settings->record.power_interval, measured,
                      "lower record.power_interval", error))
        return false;
    const double needed = limits_shortest_segment(&settings->limits);
    const bool segment_binds = settings->record.segment <= measured;
    if (lesser(settings->record.segment, measured) < needed * (1 - 1e-9))
        return REFUSE(error, "to resolve the %s of limits.band, %s must be at least %s",
                      format_value(2 / needed, "Hz").text,
                      segment_binds ? "record.segment" : "the time after run.transient",
                      format_value(needed, "s").text);
    return true;
}

static bool check_storage(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    if (has_storage(settings) && isinf(settings->storage.energy))
        return REFUSE(error, "storage.power needs a storage.energy, such as 50 kWh");
    if (!throttle_senses_storage(settings))
        return true;
    if (point->site->roots > 1)
        return REFUSE(error, "storage.throttle_senses is grid, but no one domain holds the whole "
                             "site; give the roots one parent");
    if (controller_settings(point, 0).throttle.delay == 0)
        return REFUSE(error, "storage.throttle_senses is grid, so the site's throttle.delay must "
                             "be above 0");
    return true;
}

static bool check_ramps(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    if (smoother_ramps(&settings->smoother) && point->job_table &&
        settings->fleet.jobs > MAX_RAMPED_JOBS)
        return REFUSE(error, "with smoother.hold or a ramp, fleet.file may list %d jobs at most",
                      MAX_RAMPED_JOBS);
    return true;
}

/* With no job running, the measures would have nothing to compare with. */
static bool check_jobs_run(const Point *point, Error *error)
{
    const JobTable *table = point->job_table;
    const RunSettings *run = &point->settings.run;
    if (table && table->summary[COLUMN_START].least >= run->duration)
        return REFUSE(error, "no job of fleet.file starts before the end of the run (%s)",
                      format_value(run->duration, "s").text);
    if (table && table->columns[COLUMN_STOP] && table->summary[COLUMN_STOP].most <= run->transient)
        return REFUSE(
            error, "every job of fleet.file stops within run.transient (%s), which is not measured",
            format_value(run->transient, "s").text);
    return true;
}

static bool check_method(const Point *point, Error *error)
{
    const RunSettings *run = &point->settings.run;
    if (run->method == METHOD_EXACT && !exact_applies(point))
        return REFUSE(error,
                      "run.method exact needs a proportional law, a throttle.power_exponent "
                      "of 0 and no sensor keys, "
                      "domains, priorities, gap filling, storage or background.file; use auto");
    const double iterations = run->duration / point_shortest_period(point);
    if (iterations > MAX_ITERATIONS)
        return REFUSE(error, "run.duration is %.3g iterations of the fastest job; the limit is %g",
                      iterations, MAX_ITERATIONS);
    const MethodChoice choice = choose_method(point);
    return choice.method == &exact_method || grid_check_step(point, choice.step, error);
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
    if (segment_size(settings) < MIN_SEGMENT || segment_size(settings) > MAX_SEGMENT)
        return REFUSE(error, "record.segment must be from 4 to %g times record.power_interval",
                      MAX_SEGMENT);
    if (!check_sampling(settings, error) || !check_controllers(point, error) ||
        !check_limits(settings, error) || !check_jobs_run(point, error) ||
        !check_storage(point, error) || !check_ramps(point, error))
        return false;
    return check_method(point, error);
}
