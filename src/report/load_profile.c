#include "report/load_profile.h"

#include "dde/measure/output_variables.h"
#include "store/output_file.h"
#include "store/slice.h"
#include "text/units.h"

const char *const profile_format_names[] = {"csv", "pscad", "opendss", NULL};

static double first_bin(const Settings *settings)
{
    return ceil_tolerant(settings->run.transient / settings->record.power_interval);
}

double profile_step(const LoadProfile *profile, const Settings *settings)
{
    return profile->step > 0 ? profile->step : settings->record.power_interval;
}

static double bins_a_step(const LoadProfile *profile, const Settings *settings)
{
    return profile_step(profile, settings) / settings->record.power_interval;
}

size_t profile_rows(const LoadProfile *profile, const Settings *settings)
{
    const double bins = greater(power_bins(settings) - first_bin(settings), 0);
    return (size_t)(bins / round(bins_a_step(profile, settings)));
}

bool check_load_profile(const LoadProfile *profile, const Settings *settings, Error *error)
{
    const double bins = bins_a_step(profile, settings);
    if (fabs(bins - round(bins)) > 1e-9 * bins)
        return REFUSE(error,
                      "--profile-step (%s) must be a whole multiple of record.power_interval (%s)",
                      format_value(profile->step, "s").text,
                      format_value(settings->record.power_interval, "s").text);
    if (profile_rows(profile, settings) < 2)
        return REFUSE(error, "the %s after run.transient hold under two steps of the profile",
                      format_value(settings->run.duration - settings->run.transient, "s").text);
    return true;
}

/* OpenDSS takes evenly spaced values with no times, and PSCAD a first line that is a comment. */
static void write_rows(FILE *stream, const LoadProfile *profile, const Settings *settings,
                       const double *watts)
{
    static const char *const headers[] = {[PROFILE_CSV] = "t,p_mw,q_mvar\n",
                                          [PROFILE_PSCAD] = "! time (s), P (MW), Q (Mvar)\n",
                                          [PROFILE_OPENDSS] = ""};
    const char delimiter = profile->format == PROFILE_PSCAD ? ' ' : ',';
    const double reactive = sqrt(1 - square(profile->power_factor)) / profile->power_factor;
    const size_t bins = (size_t)round(bins_a_step(profile, settings));
    fputs(headers[profile->format], stream);
    for (size_t row = 0; row < profile_rows(profile, settings) && !ferror(stream); row++) {
        double sum = 0;
        for (size_t i = 0; i < bins; i++)
            sum += watts[row * bins + i];
        const double megawatts = sum / (double)bins / 1e6;
        if (profile->format != PROFILE_OPENDSS)
            fprintf(stream, "%.12g%c", (double)row * profile_step(profile, settings), delimiter);
        fprintf(stream, "%.9g%c%.9g\n", megawatts, delimiter, megawatts * reactive + 0);
    }
}

bool write_load_profile(const LoadProfile *profile, const Result *result, const Settings *settings,
                        Error *error)
{
    const Field *field = field_named(&result->layout, "dde_power_series", error);
    Slice slice = {0};
    OutputFile output;
    const bool ok = field && slice_read(&slice, result, field, &(Selection){0}, error) &&
                    output_open(&output, profile->path, error);
    if (ok)
        write_rows(output.stream, profile, settings, slice.values + (size_t)first_bin(settings));
    slice_free(&slice);
    return ok && output_close(&output, true, error);
}
