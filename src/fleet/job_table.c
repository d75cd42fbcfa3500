#include "fleet/job_table.h"

#include "text/units.h"

void job_table_free(JobTable *table)
{
    for (size_t column = 0; column < JOB_COLUMNS; column++)
        free(table->columns[column]);
    for (size_t i = 0; i < table->domain_count; i++)
        free(table->domains[i].name);
    free(table->domains);
    for (size_t i = 0; i < table->waveform_count; i++)
        free(table->waveforms[i].stages);
    free(table->waveforms);
    job_names_free(&table->names);
    *table = (JobTable){0};
}

unsigned job_table_priority_rank(const JobTable *table, size_t job)
{
    unsigned rank = 0;
    while (table->priorities[rank] < table->columns[COLUMN_PRIORITY][job])
        rank++;
    return rank;
}

unsigned job_table_columns(const JobTable *table)
{
    static const unsigned flags[JOB_COLUMNS] = {
        [COLUMN_DUTY] = HAS_DUTY,
        [COLUMN_COMPUTE_POWER] = HAS_COMPUTE_POWER,
        [COLUMN_COMM_POWER] = HAS_COMM_POWER,
        [COLUMN_JITTER] = HAS_JITTER,
        [COLUMN_PHASE] = HAS_PHASE,
        [COLUMN_PRIORITY] = HAS_PRIORITY,
        [COLUMN_PAUSE_EVERY] = HAS_PAUSE_EVERY,
        [COLUMN_PAUSE_LENGTH] = HAS_PAUSE_LENGTH,
        [COLUMN_PAUSE_POWER] = HAS_PAUSE_POWER,
        [COLUMN_START] = HAS_START_OR_STOP,
        [COLUMN_STOP] = HAS_START_OR_STOP,
        [COLUMN_IDLE_POWER] = HAS_IDLE_POWER,
        [COLUMN_WAVEFORM] = HAS_WAVEFORM,
    };
    unsigned present = 0;
    for (size_t column = 0; column < JOB_COLUMNS; column++)
        if (table->columns[column])
            present |= flags[column];
    return present;
}

static double total(const JobTable *table, JobColumn column, double otherwise)
{
    return table->columns[column] ? table->summary[column].sum : (double)table->jobs * otherwise;
}

static double total_over_period(const JobTable *table, JobColumn column, double otherwise)
{
    return table->columns[column] ? table->summary[column].sum_over_period
                                  : table->total_rate * otherwise;
}

double fleet_peak_power(const JobTable *table, const FleetSettings *fleet)
{
    return table ? total(table, COLUMN_COMPUTE_POWER, fleet->compute_power)
                 : (double)fleet->jobs * fleet->compute_power;
}

bool job_table_describe(const JobTable *table, FleetSettings *fleet, Error *error)
{
    const bool has_high = table->columns[COLUMN_COMPUTE_POWER];
    const bool has_low = table->columns[COLUMN_COMM_POWER];
    const double least_high = table->summary[COLUMN_COMPUTE_POWER].least;
    const double most_low = table->summary[COLUMN_COMM_POWER].most;
    if (has_high && !has_low && least_high < fleet->comm_power)
        return REFUSE(error, "fleet.file has a compute_power of %s, below fleet.comm_power (%s)",
                      format_value(least_high, "W").text,
                      format_value(fleet->comm_power, "W").text);
    if (has_low && !has_high && most_low > fleet->compute_power)
        return REFUSE(error, "fleet.file has a comm_power of %s, above fleet.compute_power (%s)",
                      format_value(most_low, "W").text,
                      format_value(fleet->compute_power, "W").text);

    const double swing =
        fleet_peak_power(table, fleet) - total(table, COLUMN_COMM_POWER, fleet->comm_power);
    if (swing <= 0)
        return REFUSE(error, "no job in fleet.file has a compute_power above its comm_power");
    fleet->jobs = (int64_t)table->jobs;
    fleet->period = swing / (total_over_period(table, COLUMN_COMPUTE_POWER, fleet->compute_power) -
                             total_over_period(table, COLUMN_COMM_POWER, fleet->comm_power));
    return true;
}
