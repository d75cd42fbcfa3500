#include "assess/setup.h"

#include "assess/parallel.h"
#include "control/sensor.h"
#include "dde/exact.h"
#include "fleet/schedule_check.h"
#include "signal/limits.h"
#include "study/open.h"
#include "study/points.h"

/* Long enough for growth just past onset, and for a slow loop to go round many times. */
enum { PERIODS = 1000, LOOP_TIMES = 60, MANY_JOBS = 100, MANY_DOMAINS = 8 };

/* Among few jobs one pair can matter, and it takes longer to tell a lock from a slow slip. */
enum { PERIODS_FOR_FEW = 3000, BRIEF_PERIODS = 300, LONGER_BY = 4 };

/* A run should hold this many of every job's pauses, as long as that takes no more periods. */
enum { PAUSE_CYCLES = 4, MOST_PERIODS_FOR_PAUSES = 20000 };

static bool is_ignored(const Key *key)
{
    return key_is_in(key, "start") || key_is_in(key, "kick");
}

void warn_of_ignored_keys(const Scenario *scenario, Warnings *warnings)
{
    for (const Key *key = keys; key < keys + key_count; key++)
        if (is_ignored(key) && scenario_states(scenario, key))
            warnings_add(warnings, "%s is ignored: assess tries a random and an aligned start",
                         key->name);
}

static void choose_time(Changes *changes, const Scenario *scenario, const Key *key, double seconds)
{
    if (!scenario_states(scenario, key))
        changes_add(changes, key->name, "%s", number_exact(seconds).text);
}

static double long_enough(const Point *point, RunLength length)
{
    const Settings *settings = &point->settings;
    const NumberList *band = &settings->limits.band;
    const double periods = settings->fleet.jobs < MANY_JOBS ? PERIODS_FOR_FEW : PERIODS;
    double duration = (length == BRIEF_RUN ? BRIEF_PERIODS : periods) * settings->fleet.period;
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const Settings own = controller_settings(point, i);
        duration = greater(duration,
                           LOOP_TIMES * (own.throttle.delay + sensor_group_delay(&own.sensor, 0)));
    }
    const double spans[] = {settings->limits.window, settings->limits.ramp_time,
                            band->count > 0 ? 1 / band->values[0] : 0};
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        duration = greater(duration, isfinite(spans[i]) ? 10 * spans[i] : 0);
    for (const RuleSettings *rule = settings->limits.rules;
         rule < settings->limits.rules + MAX_RULES; rule++)
        if (rule_is_set(rule))
            duration = greater(duration, 10 * rule->window);
    if (length != BRIEF_RUN)
        duration =
            greater(duration, lesser(PAUSE_CYCLES * longest_pause_cycle(settings, point->job_table),
                                     MOST_PERIODS_FOR_PAUSES * settings->fleet.period));
    if (!settings->background.file)
        return duration;
    const Curve *curve = point->background;
    return lesser(duration, curve->knots[curve->count - 1].x - settings->background.start);
}

Changes longer_runs(const Scenario *scenario, const Settings *present)
{
    Changes changes = {0};
    if (present->fleet.jobs < MANY_JOBS && !present->background.file)
        choose_time(&changes, scenario, KEY(run.duration), LONGER_BY * present->run.duration);
    return changes;
}

static void choose_sampling(Changes *changes, const Scenario *scenario, const Point *point,
                            RunLength length)
{
    const Settings *settings = &point->settings;
    const LimitSettings *limits = &settings->limits;
    const double period = settings->fleet.period;
    const double duration = scenario_states(scenario, KEY(run.duration))
                                ? settings->run.duration
                                : long_enough(point, length);
    double interval = lesser(period / 32, lesser(limits->window, limits->ramp_time) / 4);
    interval = lesser(interval, rules_longest_interval(limits) / 2);
    double segment = greater(64 * period, duration / 16);
    if (limits->band.count == 2 && limits->band.values[1] > 0) {
        interval = lesser(interval, 0.25 / limits->band.values[1]);
        segment = greater(segment, 4 / limits->band.values[limits->band.values[0] == 0]);
    }
    choose_time(changes, scenario, KEY(run.duration), duration);
    choose_time(changes, scenario, KEY(record.power_interval), interval);
    choose_time(changes, scenario, KEY(record.segment), segment);
    /* The swing is worth knowing with no limit on it too. */
    if (scenario_states(scenario, KEY(record.power_interval)))
        interval = settings->record.power_interval;
    if (isinf(limits->window) && isinf(tightest_swing_limit(limits)) && interval <= 5 &&
        duration >= 100 && !scenario_states(scenario, KEY(run.transient)))
        choose_time(changes, scenario, KEY(limits.window), 5);
}

/* A verdict rests on time averages, which do not need the finer steps of auto. */
static void choose_method(Changes *changes, const Scenario *scenario, const Point *point)
{
    if (scenario_states(scenario, KEY(run.method)))
        return;
    const bool is_exact = point->settings.fleet.jobs < MANY_JOBS && exact_applies(point) &&
                          !scenario_states(scenario, KEY(run.step));
    changes_add(changes, "run.method", is_exact ? "exact" : "grid");
    const double steps = point->site->count < MANY_DOMAINS ? 128 : 64;
    if (!is_exact)
        choose_time(
            changes, scenario, KEY(run.step),
            lesser(point->settings.fleet.period / steps, point_shortest_period(point) / 16));
}

static bool choose_keys(Changes *changes, const Scenario *scenario, Point point, RunLength length,
                        Error *error)
{
    if (has_starts_or_stops(point.job_table))
        return REFUSE(error, "assess judges a steady set of jobs, but in fleet.file some start or "
                             "stop; remove those columns and assess each set that runs together, "
                             "or use 'capsync run'");
    const bool in_critical = !isnan(point.gain_in_critical);
    const Context context = assess_context();
    if (!resolve_gain(&point, &context, error))
        return false;
    if (in_critical)
        changes_add(changes, "throttle.gain", "%s",
                    number_rounded(point.settings.throttle.gain, 4).text);
    choose_sampling(changes, scenario, &point, length);
    choose_method(changes, scenario, &point);
    changes_add(changes, "models", "dde");
    changes_add(changes, "record",
                "{phases: false, job_power: false, spectrum: true, series: false}");
    return true;
}

static Scenario *without_start(const Scenario *scenario, Error *error)
{
    Scenario *copy = scenario_copy(scenario), *defaults = scenario_new();
    for (size_t i = 0; copy && defaults && i < key_count; i++)
        if (is_ignored(&keys[i])) {
            entry_free(&copy->entries[i]);
            copy->entries[i] = defaults->entries[i];
        }
    if (!copy || !defaults) {
        scenario_free(copy);
        copy = NULL;
        (void)OUT_OF_MEMORY(error);
    }
    scenario_free(defaults);
    return copy;
}

Scenario *assessed_scenario(const Scenario *scenario, RunLength length, Error *error)
{
    if (scenario->axis_count > 0) {
        error_set(error, FAULT_INPUT,
                  "assess takes one point, but %s is swept; give it a value "
                  "with --set",
                  scenario->axes[scenario->axis_count - 1].key->name);
        return NULL;
    }
    /* The onset model has no checks of its own, so this study only resolves the keys. */
    Changes resolving = {0}, changes = {0};
    changes_add(&resolving, "models", "onset");
    if (!scenario_states(scenario, KEY(run.duration)))
        changes_add(&resolving, "run.duration", "1 ns");
    Scenario *plain = without_start(scenario, error);
    Scenario *resolved = plain ? scenario_changed(plain, &resolving, error) : NULL;
    Study *study = resolved ? study_open(resolved, error) : NULL;
    Scenario *assessed = study && choose_keys(&changes, plain, study->first, length, error)
                             ? scenario_changed(plain, &changes, error)
                             : NULL;
    study_free(study);
    scenario_free(plain);
    changes_free(&resolving);
    changes_free(&changes);
    return assessed;
}

bool solve_assessed_run(Variant *variant, const Scenario *scenario, const Changes *changes,
                        RunChoice run, Error *error)
{
    *variant = (Variant){0};
    Changes own = {0};
    changes_add(&own, "run.seed", "%lld", (long long)run.seed);
    changes_add(&own, "start.phases", "%s", run.is_aligned ? "aligned" : "random");
    changes_add(&own, "record.series", "%s", run.keeps_series ? "true" : "false");
    Scenario *changed = scenario_changed(scenario, changes, error);
    Scenario *assessed = changed ? assessed_scenario(changed, FULL_RUN, error) : NULL;
    const bool ok = assessed && variant_solve(variant, assessed, &own, error);
    scenario_free(assessed);
    scenario_free(changed);
    changes_free(&own);
    return ok;
}
