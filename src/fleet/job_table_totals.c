/* What a fleet file says about the fleet as a whole. */
#include "fleet/job_table.h"
#include "text/units.h"

unsigned roster_priority_rank(const Roster *roster, size_t job)
{
    unsigned rank = 0;
    while (roster->priorities[rank] < roster->columns[COLUMN_PRIORITY][job])
        rank++;
    return rank;
}

unsigned roster_columns(const Roster *roster)
{
    return (roster->columns[COLUMN_DUTY] ? HAS_DUTY : 0) |
           (roster->columns[COLUMN_COMPUTE_POWER] ? HAS_COMPUTE_POWER : 0) |
           (roster->columns[COLUMN_COMM_POWER] ? HAS_COMM_POWER : 0) |
           (roster->columns[COLUMN_JITTER] ? HAS_JITTER : 0) |
           (roster->columns[COLUMN_PHASE] ? HAS_PHASE : 0) |
           (roster->columns[COLUMN_PRIORITY] ? HAS_PRIORITY : 0);
}

static double total(const Roster *roster, JobColumn column, double otherwise)
{
    return roster->columns[column] ? roster->summary[column].sum : (double)roster->jobs * otherwise;
}

static double total_over_period(const Roster *roster, JobColumn column, double otherwise)
{
    return roster->columns[column] ? roster->summary[column].sum_over_period
                                   : roster->total_rate * otherwise;
}

double fleet_peak_power(const Roster *roster, const FleetSettings *fleet)
{
    return roster ? total(roster, COLUMN_COMPUTE_POWER, fleet->compute_power)
                  : (double)fleet->jobs * fleet->compute_power;
}

bool roster_describe(const Roster *roster, FleetSettings *fleet, Error *error)
{
    const bool has_high = roster->columns[COLUMN_COMPUTE_POWER];
    const bool has_low = roster->columns[COLUMN_COMM_POWER];
    const double least_high = roster->summary[COLUMN_COMPUTE_POWER].least;
    const double most_low = roster->summary[COLUMN_COMM_POWER].most;
    if (has_high && !has_low && least_high < fleet->comm_power)
        return REFUSE(error, "fleet.file has a compute_power of %s, below fleet.comm_power (%s)",
                      label_value(least_high, "W").text, label_value(fleet->comm_power, "W").text);
    if (has_low && !has_high && most_low > fleet->compute_power)
        return REFUSE(error, "fleet.file has a comm_power of %s, above fleet.compute_power (%s)",
                      label_value(most_low, "W").text, label_value(fleet->compute_power, "W").text);

    const double swing =
        fleet_peak_power(roster, fleet) - total(roster, COLUMN_COMM_POWER, fleet->comm_power);
    if (swing <= 0)
        return REFUSE(error, "no job in fleet.file has a compute_power above its comm_power");
    fleet->jobs = (int64_t)roster->jobs;
    fleet->period = swing / (total_over_period(roster, COLUMN_COMPUTE_POWER, fleet->compute_power) -
                             total_over_period(roster, COLUMN_COMM_POWER, fleet->comm_power));
    return true;
}
