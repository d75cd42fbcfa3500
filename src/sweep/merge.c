#include "sweep/merge.h"

#include "study/open.h"
#include "study/provenance.h"
#include "study/validate.h"
#include "sweep/copy_points.h"

typedef struct {
    Study *study;
    Result *origin; /* the first shard, which the study stands for */
    bool is_current;
    const char *first;
    const char **paths; /* of each shard seen */
    size_t shard_count;
} ShardSet;

static bool open_first_shard(ShardSet *set, const char *path, Error *error)
{
    const Result *result = set->origin = result_open(path, error);
    if (!result)
        return false;
    set->study = study_open(scenario_of_result(result, path, error), error);
    set->first = path;
    set->shard_count = result->provenance.shard_count;
    if (!set->study || !study_validate(set->study, INFINITY, error))
        return false;
    set->is_current = check_same_revisions(set->study, result, &(Error){0});
    study_stand_for(set->study, result);
    set->paths = calloc(set->shard_count, sizeof *set->paths);
    return set->paths || OUT_OF_MEMORY(error);
}

static bool add_shard(ShardSet *set, const Result *result, const char *path, Error *error)
{
    const Provenance *shard = &result->provenance;
    if (shard->shard_count == 0)
        return REFUSE(error, "'%s' is a whole sweep, not a shard", path);
    if (!set->paths && !open_first_shard(set, path, error))
        return false;
    if (!check_same_study(set->study, result, path, error))
        return WITHIN(error, "a foreign shard beside '%s'", set->first);
    if (shard->shard_count != set->shard_count)
        return REFUSE(error, "a foreign shard: '%s' is one of %zu, but '%s' is one of %zu", path,
                      shard->shard_count, set->first, set->shard_count);
    if (set->paths[shard->shard_index])
        return REFUSE(error, "shard %zu is given twice: '%s' and '%s'", shard->shard_index,
                      set->paths[shard->shard_index], path);
    set->paths[shard->shard_index] = path;
    return check_copyable(set->study, set->study, result, error) ||
           WITHIN(error, "cannot merge '%s'", path);
}

static void list_missing(const ShardSet *set, Merged *merged)
{
    merged->shard_count = set->shard_count;
    merged->is_current = set->is_current;
    for (size_t first = 0, end; first < set->shard_count; first = end + 1) {
        for (end = first; end < set->shard_count && !set->paths[end];)
            end++;
        char span[48];
        snprintf(span, sizeof span, end > first + 1 ? "%zu-%zu" : "%zu", first, end - 1);
        if (end > first)
            phrase_append(&merged->missing, span);
        merged->missing_count += end - first;
    }
}

static bool copy_shards(const ShardSet *set, Destination destination, Merged *merged, Error *error)
{
    SweepOutput output;
    bool ok = sweep_output_open(&output, set->study, destination, (CancelCallback){0}, error);
    if (ok && output.other_revision.text[0])
        ok = REFUSE(error,
                    "'%s' is complete, and not of the shards' revision; write elsewhere with -o, "
                    "or replace it with --force",
                    destination.path);
    for (size_t i = 0; ok && i < set->shard_count; i++) {
        if (!set->paths[i])
            continue;
        Result *result = result_open(set->paths[i], error);
        ok = result && copy_points(&output, result, (Mapping){.with_failures = true},
                                   (CancelCallback){0}, error);
        result_close(result);
    }
    ok = ok && sweep_output_commit(&output, error);
    merged->points = set->study->points;
    merged->done = points_done(&output.status);
    return sweep_output_close(&output, ok, error);
}

bool merge_shards(char *const *paths, size_t count, Destination destination, Merged *merged,
                  Error *error)
{
    ShardSet set = {0};
    *merged = (Merged){0};
    if (count == 0)
        return REFUSE(error, "name the shards to merge");
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        Result *result = result_open(paths[i], error);
        ok = result && add_shard(&set, result, paths[i], error);
        result_close(result);
    }
    ok = ok && copy_shards(&set, destination, merged, error);
    if (ok)
        list_missing(&set, merged);
    study_free(set.study);
    result_close(set.origin);
    free(set.paths);
    return ok;
}
