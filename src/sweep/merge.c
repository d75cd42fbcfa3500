#include "sweep/merge.h"

#include "study/provenance.h"
#include "sweep/transfer.h"

#include <stdlib.h>

typedef struct {
    Study *study;
    const char *first;
    const char **owners; /* the path of each shard seen */
    size_t shard_count;
} Roll;

static bool begin_roll(Roll *roll, const Result *result, const char *path, Error *error)
{
    Scenario *scenario = scenario_of_result(result, path, error);
    roll->study = scenario ? study_open(scenario, error) : NULL;
    roll->first = path;
    roll->shard_count = result->provenance.shard_count;
    if (!roll->study || !study_validate(roll->study, false, error))
        return false;
    roll->owners = calloc(roll->shard_count, sizeof *roll->owners);
    return roll->owners || OUT_OF_MEMORY(error);
}

static bool enrol(Roll *roll, const Result *result, const char *path, Error *error)
{
    const Provenance *shard = &result->provenance;
    if (shard->shard_count == 0)
        return REFUSE(error, "'%s' is a whole sweep, not a shard", path);
    if (!roll->owners && !begin_roll(roll, result, path, error))
        return false;
    if (!check_same_study(roll->study, result, path, error))
        return WITHIN(error, "a foreign shard beside '%s'", roll->first);
    if (shard->shard_count != roll->shard_count)
        return REFUSE(error, "a foreign shard: '%s' is one of %zu, but '%s' is one of %zu", path,
                      shard->shard_count, roll->first, roll->shard_count);
    if (roll->owners[shard->shard_index])
        return REFUSE(error, "shard %zu is given twice: '%s' and '%s'", shard->shard_index,
                      roll->owners[shard->shard_index], path);
    roll->owners[shard->shard_index] = path;
    return transfer_check(roll->study, result, error) || WITHIN(error, "'%s'", path);
}

static void list_missing(const Roll *roll, Merged *merged)
{
    merged->shard_count = roll->shard_count;
    for (size_t first = 0, end; first < roll->shard_count; first = end + 1) {
        for (end = first; end < roll->shard_count && !roll->owners[end];)
            end++;
        char span[48];
        snprintf(span, sizeof span, end > first + 1 ? "%zu-%zu" : "%zu", first, end - 1);
        if (end > first)
            phrase_append(&merged->missing, span);
        merged->missing_count += end - first;
    }
}

static bool copy_shards(const Roll *roll, Destination destination, Merged *merged, Error *error)
{
    SweepOutput output;
    bool ok = ledger_open(&output, roll->study, destination, (CancelCallback){0}, error);
    for (size_t i = 0; ok && i < roll->shard_count; i++) {
        if (!roll->owners[i])
            continue;
        Result *result = result_open(roll->owners[i], error);
        ok = result && transfer(&output, result, (Mapping){.with_failures = true},
                                (CancelCallback){0}, error);
        result_close(result);
    }
    ok = ok && ledger_commit(&output, error);
    merged->points = roll->study->points;
    merged->done = output.slots_done * output.share.task_points;
    ledger_close(&output);
    return ok;
}

bool merge_shards(char *const *paths, size_t count, Destination destination, Merged *merged,
                  Error *error)
{
    Roll roll = {0};
    *merged = (Merged){0};
    bool ok = count > 0 || REFUSE(error, "name the shards to merge");
    for (size_t i = 0; ok && i < count; i++) {
        Result *result = result_open(paths[i], error);
        ok = result && enrol(&roll, result, paths[i], error);
        result_close(result);
    }
    ok = ok && copy_shards(&roll, destination, merged, error);
    if (ok)
        list_missing(&roll, merged);
    study_free(roll.study);
    free(roll.owners);
    return ok;
}
