#include "cli/run_profile.h"

#include "scenario/read.h"
#include "study/open.h"

bool read_profile_option(LoadProfile *profile, int option, Error *error)
{
    Quantity given;
    if (option == WRITE_PROFILE) {
        profile->path = optarg;
    } else if (option == PROFILE_FORMAT) {
        const int format = word_index(optarg, profile_format_names);
        if (format < 0)
            return REFUSE(error, "--profile-format takes csv, pscad or opendss, not '%.40s'",
                          optarg);
        profile->format = (ProfileFormat)format;
    } else if (option == PROFILE_STEP) {
        if (!quantity_parse(optarg, (UnitSet){SECONDS}, &given, error))
            return WITHIN(error, "--profile-step");
        if (given.number < 1e-6 || given.number > 1e9)
            return REFUSE(error, "--profile-step must be from 1 us to 1e9 s");
        profile->step = given.number;
    } else if (option == POWER_FACTOR) {
        if (!quantity_parse(optarg, (UnitSet){UNITLESS}, &given, error))
            return WITHIN(error, "--power-factor");
        if (fabs(given.number) < 0.01 || fabs(given.number) > 1)
            return REFUSE(error, "--power-factor must be from 0.01 to 1, with a minus if it leads");
        profile->power_factor = given.number;
    }
    return true;
}

/* Unless they are stated, the interval of power divides the step, and the integration's step is no
   longer than that. */
static bool fit_record_to_step(Scenario *scenario, double step, Error *error)
{
    Scenario *copy = scenario_copy(scenario);
    if (!copy)
        return OUT_OF_MEMORY(error);
    Study *study = study_open(copy, error);
    if (!study)
        return false;
    const double interval =
        step / ceil_tolerant(step / study->first.settings.record.power_interval);
    const bool is_coarse =
        study->first.settings.run.step > step && study->first.settings.run.method != METHOD_EXACT;
    study_free(study);
    if (!scenario_states(scenario, KEY(record.power_interval)) &&
        !scenario_set(scenario, "record.power_interval", number_exact(interval).text, error))
        return false;
    if (is_coarse && !scenario_states(scenario, KEY(run.step)))
        return scenario_set(scenario, "run.step", number_exact(step).text, error);
    return true;
}

bool prepare_profile(LoadProfile *profile, Scenario *scenario, Error *error)
{
    if (!profile->path &&
        (profile->step > 0 || profile->power_factor != 0 || profile->format != PROFILE_CSV))
        return REFUSE(
            error, "--profile-step, --profile-format and --power-factor go with --write-profile");
    if (!profile->path)
        return true;
    if (profile->power_factor == 0)
        profile->power_factor = 1;
    if (!scenario_set(scenario, "record.series", "true", error))
        return false;
    return profile->step == 0 || fit_record_to_step(scenario, profile->step, error);
}

void print_profile(const LoadProfile *profile, const Settings *settings)
{
    const size_t rows = profile_rows(profile, settings);
    const ShortString step = number_rounded(profile_step(profile, settings), 12);
    printf("Wrote %zu steps of %s s to %s, at a power factor of %g\n", rows, step.text,
           profile->path, profile->power_factor);
    if (profile->format == PROFILE_OPENDSS)
        printf("In OpenDSS, with this file for FILE, and a load of kW=1000 kvar=1000:\n"
               "  New LoadShape.site npts=%zu sinterval=%s mult=(file=FILE, col=1) "
               "qmult=(file=FILE, col=2)\n",
               rows, step.text);
}
