#include "dde/measure/rest_means.h"

#include "fleet/phase.h"
#include "fleet/schedule.h"

static void add_job(RestMeans *sums, const Fleet *fleet, size_t job, double speed)
{
    const double weight = of_job(fleet->weight, job);
    const TimeShares shares =
        time_shares(fleet, job, job_stretch(fleet, job, job_waveform(fleet, job), speed));
    const double paused_alone = pause_share(fleet, job, of_job(fleet->nominal_period, job), false);
    sums->iterating += weight * shares.iterating;
    sums->iterating_alone += weight * (1 - shares.idle) * (1 - paused_alone);
    sums->rest_power += mean_rest_power(fleet, job, shares);
    const double lift = rest_power(fleet, job, PAUSED) - bare_rest_power(fleet, job, PAUSED);
    sums->dummy_change +=
        shares.paused * lift - (1 - shares.iterating) * job_dummy_power(fleet, job);
}

RestMeans rest_means(const ControlTree *tree, unsigned priority)
{
    if (!tree->fleet.schedule.is_used)
        return (RestMeans){.iterating = 1, .iterating_alone = 1};
    RestMeans sums = {0};
    double total = 0;
    for (const Group *group = tree->groups; group < tree->groups + tree->group_count; group++) {
        if (priority != EVERY_PRIORITY && group->priority != priority)
            continue;
        total += group->power.swing / tree->fleet.swing;
        for (size_t job = group->jobs.first; job < group->jobs.end; job++)
            add_job(&sums, &tree->fleet, job, 1 - group->steady_slowdown);
    }
    sums.iterating /= total;
    sums.iterating_alone /= total;
    return sums;
}
