#include "fleet/smoother.h"

static bool lengthen_compute(Fleet *fleet, double overhead)
{
    double *periods = fleet_new_column(fleet), *duties = fleet_new_column(fleet);
    if (!periods || !duties)
        return false;
    for (size_t i = 0; i < fleet->count; i++) {
        const Waveform *waveform = job_waveform(fleet, i);
        const double duty = of_job(fleet->duty, i), leading = leading_susceptibility(waveform);
        const double mean = duty * leading + (1 - duty) * last_stage(waveform)->susceptibility;
        const double stretch = 1 + mean * overhead;
        periods[i] = of_job(fleet->period, i) * stretch;
        duties[i] = duty * (1 + leading * overhead) / stretch;
    }
    for (size_t i = 0; i < fleet->waveform_count; i++)
        waveform_lengthen(&fleet->waveforms[i], overhead);
    fleet->period.values = periods;
    fleet->duty.values = duties;
    return true;
}

static double net_swing(const Fleet *fleet, size_t job)
{
    return greater(of_job(fleet->compute_power, job) - of_job(fleet->comm_power, job) -
                       job_dummy_power(fleet, job),
                   0);
}

static bool fill_gaps(Fleet *fleet)
{
    fleet->net_swing = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        fleet->dummy_power += job_dummy_power(fleet, i);
        fleet->net_swing += net_swing(fleet, i);
    }
    fleet->base_power += fleet->dummy_power;
    if (!fleet->weight.values || fleet->net_swing == 0)
        return true;
    double *weights = fleet_new_column(fleet);
    for (size_t i = 0; weights && i < fleet->count; i++)
        weights[i] = net_swing(fleet, i) / fleet->net_swing;
    fleet->net_weight.values = weights;
    return weights != NULL;
}

bool smooth_jobs(Fleet *fleet, const SmootherSettings *smoother)
{
    fleet->power_floor = smoother->floor;
    if (smoother->overhead != 0 && !lengthen_compute(fleet, smoother->overhead))
        return false;
    return smoother->floor == 0 || fill_gaps(fleet);
}
