#include "fleet/grouping.h"

#include <stdlib.h>
#include <string.h>

static bool reorder_columns(Fleet *fleet)
{
    PerJob *columns[] = {&fleet->period, &fleet->duty,   &fleet->alone, &fleet->nominal,
                         &fleet->jitter, &fleet->weight, &fleet->draw,  &fleet->high,
                         &fleet->low,    &fleet->slot};
    const double *listed[COUNT_OF(columns)];
    for (size_t k = 0; k < COUNT_OF(columns); k++) {
        listed[k] = columns[k]->values;
        size_t twin = 0;
        while (listed[twin] != listed[k])
            twin++;
        if (!listed[k] || twin < k) {
            columns[k]->values = columns[twin]->values;
            continue;
        }
        double *seated = fleet_new_column(fleet);
        if (!seated)
            return false;
        for (size_t i = 0; i < fleet->count; i++)
            seated[i] = listed[k][fleet->origin[i]];
        columns[k]->values = seated;
    }
    return true;
}

static size_t place_of(const Point *point, size_t job, size_t priorities)
{
    return site_seat(point->site, job) * priorities +
           (priorities > 1 ? job_table_priority_rank(point->job_table, job) : 0);
}

/* A counting sort, which keeps the listed order within each bench. */
static size_t sort_jobs(Fleet *fleet, const Point *point, size_t priorities, GroupRange *benches,
                        size_t places)
{
    for (size_t job = 0; job < fleet->count; job++)
        benches[place_of(point, job, priorities)].jobs.end++;
    for (size_t place = 0, seated = 0; place < places; place++) {
        const size_t size = benches[place].jobs.end;
        benches[place] =
            (GroupRange){{seated, seated}, place / priorities, (unsigned)(place % priorities)};
        seated += size;
    }
    for (size_t job = 0; job < fleet->count; job++)
        fleet->origin[benches[place_of(point, job, priorities)].jobs.end++] = (uint32_t)job;
    size_t count = 0;
    for (size_t place = 0; place < places; place++)
        if (benches[place].jobs.end > benches[place].jobs.first)
            benches[count++] = benches[place];
    return count;
}

GroupRange *seat_fleet(Fleet *fleet, const Point *point, size_t *count)
{
    const size_t priorities = point->job_table ? max_size(point->job_table->priority_count, 1) : 1;
    const size_t places = point_controllers(point) * priorities;
    GroupRange *benches = calloc(places, sizeof *benches);
    if (benches && places == 1) {
        benches->jobs.end = fleet->count;
        *count = 1;
        return benches;
    }
    fleet->origin = calloc(fleet->count, sizeof *fleet->origin);
    if (benches && fleet->origin) {
        *count = sort_jobs(fleet, point, priorities, benches, places);
        if (reorder_columns(fleet))
            return benches;
    }
    free(benches);
    return NULL;
}

static bool reorder(const Fleet *fleet, double *values, bool back)
{
    if (!fleet->origin)
        return true;
    double *before = malloc(fleet->count * sizeof *before);
    if (!before)
        return false;
    memcpy(before, values, fleet->count * sizeof *before);
    for (size_t i = 0; i < fleet->count; i++)
        values[back ? fleet->origin[i] : i] = before[back ? i : fleet->origin[i]];
    free(before);
    return true;
}

bool seat_values(const Fleet *fleet, double *values)
{
    return reorder(fleet, values, false);
}

bool unseat_values(const Fleet *fleet, double *values)
{
    return reorder(fleet, values, true);
}
