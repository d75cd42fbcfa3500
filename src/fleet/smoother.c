#include "fleet/smoother.h"

static bool lengthen_compute(Fleet *fleet, double overhead)
{
    double *periods = fleet_new_column(fleet), *duties = fleet_new_column(fleet);
    if (!periods || !duties)
        return false;
    for (size_t i = 0; i < fleet->count; i++) {
        const double duty = of_job(fleet->duty, i), stretch = 1 + duty * overhead;
        periods[i] = of_job(fleet->period, i) * stretch;
        duties[i] = duty * (1 + overhead) / stretch;
    }
    fleet->period.values = periods;
    fleet->duty.values = duties;
    return true;
}

static double drawn_swing(const Fleet *fleet, size_t job)
{
    return greater(of_job(fleet->high, job) - of_job(fleet->low, job) - job_filler(fleet, job), 0);
}

static bool fill_gaps(Fleet *fleet)
{
    fleet->drawn_swing = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        fleet->filler += job_filler(fleet, i);
        fleet->drawn_swing += drawn_swing(fleet, i);
    }
    fleet->base_power += fleet->filler;
    if (!fleet->weight.values || fleet->drawn_swing == 0)
        return true;
    double *draws = fleet_new_column(fleet);
    for (size_t i = 0; draws && i < fleet->count; i++)
        draws[i] = drawn_swing(fleet, i) / fleet->drawn_swing;
    fleet->draw.values = draws;
    return draws != NULL;
}

bool smooth_jobs(Fleet *fleet, const SmootherSettings *smoother)
{
    fleet->floor = smoother->floor;
    return (smoother->overhead == 0 || lengthen_compute(fleet, smoother->overhead)) &&
           (smoother->floor == 0 || fill_gaps(fleet));
}
