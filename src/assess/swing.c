#include "assess/swing.h"

#include "dde/measure/variables.h"

#define WHOLE_FLEET SIZE_MAX

double swing_threshold(const Fleet *fleet, JobRange jobs)
{
    const double aligned = fleet_aligned_std(fleet, jobs) / fleet_independent_std(fleet, jobs);
    /* When one job is nearly all the fleet, halfway would be within a throttle's mere effect on it.
     */
    return clamp((1 + aligned) / 2, 1.1, 3);
}

static double amplification_in(const Trial *trial, size_t scope)
{
    return scope == WHOLE_FLEET ? trial_value(trial, "dde_amplification")
                                : trial_values(trial, "dde_domain_amplification")[scope];
}

static const double *order_in(const Trial *trial, size_t scope)
{
    const size_t harmonics = (size_t)trial->study->fixed.record.harmonics;
    return scope == WHOLE_FLEET ? trial_values(trial, "dde_r")
                                : trial_values(trial, "dde_domain_r") + scope * harmonics;
}

/* Of the line that throttling adds most to, between bins by a parabola through the logarithms. */
static double strongest_frequency(const Trial *trial, const Trial *control)
{
    const Settings *settings = &trial->study->first.settings;
    const double *density = trial_values(trial, "dde_psd"),
                 *usual = trial_values(control, "dde_psd");
    const bool has_background = settings->background.file;
    const size_t bins = (size_t)segment_size(settings) / 2;
    size_t peak = 1;
    for (size_t k = 2; k < bins; k++)
        if (density[k] - has_background * usual[k] > density[peak] - has_background * usual[peak])
            peak = k;
    const double before = log(density[peak - 1]), at = log(density[peak]),
                 after = log(density[peak + 1]);
    const double shift = (after - before) / (2 * (2 * at - before - after));
    return ((double)peak + (fabs(shift) <= 0.5 ? shift : 0)) /
           (segment_size(settings) * settings->record.power_interval);
}

static bool is_some_jobs_rate(const Trial *trial, double frequency)
{
    const double *rates = trial_values(trial, "dde_job_rate");
    for (int64_t i = 0; i < trial->study->first.settings.fleet.jobs; i++)
        if (fabs(frequency / rates[i] - 1) < 0.05)
            return true;
    return false;
}

/* A controller that hunts crowds the jobs into computing whenever it slows them, which reads as
   some order. So a harmonic's weak order counts only if the swing is at that harmonic of some job.
 */
static void find_order(Swing *swing, const Trial *trial, const Trial *control, size_t scope)
{
    const double *order = order_in(trial, scope), *chance = order_in(control, scope);
    swing->frequency = strongest_frequency(trial, control);
    double greatest = 0;
    bool is_ordered = false;
    for (int m = 0; m < trial->study->fixed.record.harmonics; m++) {
        const double gained = order[m] - chance[m], possible = 1 - chance[m];
        is_ordered |=
            gained > possible / 2 || (gained > lesser(possible / 10, chance[m]) &&
                                      is_some_jobs_rate(trial, swing->frequency / (m + 1)));
        greatest = greater(greatest, order[m]);
    }
    /* One tight cluster raises every harmonic alike, so the lowest of the strong ones is named. */
    while (is_ordered && order[swing->harmonic++] < 0.9 * greatest)
        ;
    swing->order = is_ordered ? order[swing->harmonic - 1] : greatest;
}

Swing find_swing(const ControlTree *tree, const Trial *trial, const Trial *control,
                 bool beyond_control)
{
    const Site *site = &trial->study->site;
    size_t worst = WHOLE_FLEET;
    double excess = 1;
    for (size_t i = 0; i <= site->count && (worst != WHOLE_FLEET || excess == 1); i++) {
        const size_t scope = i == 0 ? WHOLE_FLEET : i - 1;
        const JobRange jobs = i == 0 ? tree->whole.jobs : tree->controllers[scope].sum.jobs;
        const double amplification = amplification_in(trial, scope);
        if (!(amplification > 1) ||
            (control && beyond_control && amplification < 1.02 * amplification_in(control, scope)))
            continue;
        const double ratio = amplification / swing_threshold(&tree->fleet, jobs);
        if (ratio > excess) {
            excess = ratio;
            worst = scope;
        }
    }
    Swing swing = {excess > 1, worst == WHOLE_FLEET ? NULL : site->names[worst], 0, NAN, NAN};
    if (swing.swings && control)
        find_order(&swing, trial, control, worst);
    return swing;
}
