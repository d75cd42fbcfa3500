#include "assess/assess.h"

#include "assess/parallel.h"
#include "assess/setup.h"
#include "fleet/schedule_check.h"
#include "scenario/read.h"

enum { FEW_PERIODS = 400 };

static void warn_of_short_run(const Trial *trial, const Scenario *scenario, Warnings *warnings)
{
    const Settings *settings = trial_settings(trial);
    const double periods = settings->run.duration / settings->fleet.period;
    if (periods >= FEW_PERIODS)
        return;
    const bool is_stated = scenario_states(scenario, KEY(run.duration));
    warnings_add(warnings,
                 "only %.0f periods were simulated, as %s; jobs may take longer to lock or to part",
                 periods, is_stated ? "run.duration says" : "background.file ends then");
}

static void warn_of_pauses(const Trial *trial, Warnings *warnings)
{
    const Settings *settings = trial_settings(trial);
    const double cycle = longest_pause_cycle(settings, trial->study->first.job_table);
    const double measured = settings->run.duration - settings->run.transient;
    if (cycle > measured)
        warnings_add(warnings,
                     "a job pauses only every %s, and %s was measured, so the limits may miss its "
                     "pauses; raise run.duration",
                     format_duration(cycle).text, format_duration(measured).text);
    if (trial->is_of_unpaused_jobs)
        warnings_add(warnings,
                     "the verdict and groups are those of the jobs without their pauses, which may "
                     "break the lock or only hide it; the figures and limits are with them");
}

/* A cap needs its delay stated, so only the gain can then be the paper's. */
static void warn_of_default_throttle(const Trial *trial, const Scenario *scenario,
                                     Warnings *warnings)
{
    const Key *const of_loop[] = {KEY(throttle.gain), KEY(throttle.delay)};
    if (!trial_settings(trial)->fleet.file)
        return;
    Phrase defaults = {""};
    for (size_t i = 0; i < COUNT_OF(of_loop); i++)
        if (trial->study->in_use[key_index(of_loop[i])] && !scenario_states(scenario, of_loop[i]))
            phrase_append(&defaults, of_loop[i]->name);
    if (!defaults.text[0])
        return;
    warnings_add(warnings,
                 "your jobs run against the paper's default throttle (%s), so the verdict may not "
                 "hold for yours; %s",
                 defaults.text,
                 scenario_has_cap(scenario) ? "set throttle.band, or try a range with --vary"
                                            : "set throttle.cap, band, delay and power_exponent");
}

static bool take_worst_case(VariedKeys *varied, Scenario *scenario, int threads, Error *error)
{
    if (!vary_run(varied, scenario, threads, error))
        return false;
    Changes worst = varied_changes(varied, varied->worst);
    bool ok = !worst.out_of_memory || OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < worst.count; i++)
        ok = scenario_set(scenario, worst.items[i].key, worst.items[i].value, error);
    changes_free(&worst);
    return ok;
}

bool assess_verdict(Assessment *assessment, Scenario *scenario, int threads, Error *error)
{
    assessment->margins = no_margins();
    if (!scenario_read_inputs(scenario, error))
        return false;
    if (assessment->varied.key_count > 0 &&
        !take_worst_case(&assessment->varied, scenario, threads, error))
        return false;
    if (!classify(&assessment->classification, scenario, threads, error))
        return false;
    const Trial *trial = &assessment->classification.trial;
    for (BlameKind kind = 0; kind < BLAME_KINDS; kind++)
        if (!find_blame(&assessment->blame[kind], kind, trial))
            return OUT_OF_MEMORY(error);

    Warnings *warnings = &assessment->warnings;
    warn_of_ignored_keys(scenario, warnings);
    warn_of_short_run(trial, scenario, warnings);
    warn_of_pauses(trial, warnings);
    warn_of_default_throttle(trial, scenario, warnings);
    for (size_t i = 0; i < trial->study->warnings.count; i++)
        warnings_add(warnings, "%s", trial->study->warnings.lines[i]);
    return true;
}

typedef struct {
    Assessment *assessment;
    const Scenario *scenario;
} MarginSearch;

static bool search_margin(void *context, size_t index, Error *error)
{
    const MarginSearch *search = context;
    Assessment *assessment = search->assessment;
    return find_margin(&assessment->margins, index, &assessment->classification.trial,
                       search->scenario, error);
}

bool assess_margins_and_remedies(Assessment *assessment, const Scenario *scenario, int threads,
                                 Error *error)
{
    if (assessment->varied.key_count > 0)
        return true;
    MarginSearch search = {.assessment = assessment, .scenario = scenario};
    return run_in_parallel(search_margin, &search, MARGIN_SEARCHES, threads, error) &&
           find_remedies(&assessment->remedies, &assessment->classification.trial, scenario,
                         threads, error) &&
           size_storage(&assessment->storage, &assessment->classification, scenario, threads,
                        error);
}

void assessment_free(Assessment *assessment)
{
    varied_keys_free(&assessment->varied);
    classification_free(&assessment->classification);
    margins_free(&assessment->margins);
    remedies_free(&assessment->remedies);
    changes_free(&assessment->storage.changes);
    warnings_free(&assessment->warnings);
}
