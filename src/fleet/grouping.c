#include "fleet/grouping.h"

static void gather(const Fleet *fleet, const double *listed, double *grouped)
{
    for (size_t i = 0; i < fleet->count; i++)
        grouped[i] = listed[fleet->listed_index[i]];
}

/* Columns that share their values go on sharing them. */
static bool reorder_columns(Fleet *fleet)
{
    Schedule *schedule = &fleet->schedule;
    // clang-format off
    PerJob *columns[] = {
        &fleet->period, &fleet->duty, &fleet->unpadded_period, &fleet->nominal_period,
        &fleet->jitter, &fleet->weight, &fleet->net_weight, &fleet->compute_power,
        &fleet->comm_power, &fleet->slot, &fleet->waveform,
        &schedule->pause_every, &schedule->pause_counts_iterations, &schedule->pause_length,
        &schedule->pause_power, &schedule->start, &schedule->stop, &schedule->idle_power};
    // clang-format on
    const double *listed[COUNT_OF(columns)];
    for (size_t k = 0; k < COUNT_OF(columns); k++) {
        listed[k] = columns[k]->values;
        size_t same = 0;
        while (listed[same] != listed[k])
            same++;
        if (!listed[k] || same < k) {
            columns[k]->values = columns[same]->values;
            continue;
        }
        double *grouped = fleet_new_column(fleet);
        if (!grouped)
            return false;
        gather(fleet, listed[k], grouped);
        columns[k]->values = grouped;
    }
    return true;
}

static size_t sort_key(const Site *site, const JobTable *table, size_t priorities, size_t job)
{
    const size_t priority = priorities > 1 ? job_table_priority_rank(table, job) : 0;
    return site_leaf_of(site, job) * priorities + priority;
}

/* A counting sort, which keeps the listed order within each group. */
GroupRange *group_jobs(Fleet *fleet, const Site *site, const JobTable *table, size_t *count)
{
    const size_t priorities = table ? max_size(table->priority_count, 1) : 1;
    const size_t key_range = max_size(site->count, 1) * priorities;
    GroupRange *groups = calloc(key_range, sizeof *groups);
    if (groups && key_range == 1) {
        groups->jobs = all_jobs(fleet);
        *count = 1;
        return groups;
    }
    fleet->listed_index = calloc(fleet->count, sizeof *fleet->listed_index);
    if (!groups || !fleet->listed_index)
        goto fail;

    for (size_t job = 0; job < fleet->count; job++)
        groups[sort_key(site, table, priorities, job)].jobs.end++;
    for (size_t key = 0, first = 0; key < key_range; key++) {
        const size_t size = groups[key].jobs.end;
        groups[key] = (GroupRange){.jobs = {first, first},
                                   .leaf = key / priorities,
                                   .priority = (unsigned)(key % priorities)};
        first += size;
    }
    for (size_t job = 0; job < fleet->count; job++) {
        GroupRange *group = &groups[sort_key(site, table, priorities, job)];
        fleet->listed_index[group->jobs.end++] = (uint32_t)job;
    }
    *count = 0;
    for (size_t key = 0; key < key_range; key++)
        if (groups[key].jobs.end > groups[key].jobs.first)
            groups[(*count)++] = groups[key];
    if (reorder_columns(fleet))
        return groups;
fail:
    free(groups);
    return NULL;
}

double *to_grouped_order(const Fleet *fleet, double *listed)
{
    if (!fleet->listed_index)
        return listed;
    double *grouped = malloc(fleet->count * sizeof *grouped);
    if (grouped)
        gather(fleet, listed, grouped);
    free(listed);
    return grouped;
}
