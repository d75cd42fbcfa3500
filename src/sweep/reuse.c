#include "sweep/reuse.h"

#include "scenario/value.h"
#include "study/open.h"
#include "study/points.h"
#include "study/provenance.h"
#include "sweep/copy_points.h"

typedef struct {
    const Study *study;
    Result *result;
    Study *old;
    /* For each place on each old axis, how far it moves the new point's number; or NO_POINT. */
    size_t *moves[MAX_SWEEP_AXES];
    size_t origin; /* the move along the axes that only the new study has */
} Match;

static bool same_value(const Key *key, Quantity a, Quantity b)
{
    return quantity_equal(value_plain(key, a), value_plain(key, b)) ||
           (isinf(a.number) && isinf(b.number));
}

/* What a domain inherits may itself be swept, so it matches no value. */
static Quantity own_value(const Scenario *scenario, const Key *key)
{
    const Entry *entry = scenario_entry(scenario, key);
    if (key->list)
        return entry->items[key->item - 1];
    return key->domain && !entry->given ? (Quantity){NAN, SCALE_SI} : entry->value;
}

/* `hint` is where the last value was found: the next is nearly always beside it. */
static size_t move_for(const Study *study, const Key *key, Quantity value, size_t *hint)
{
    const SweepAxis *axis = scenario_axis(study->scenario, key);
    if (!axis)
        return same_value(key, value, own_value(study->scenario, key)) ? 0 : NO_POINT;
    const double first = value_plain(key, axis_value(axis, 0)).number;
    const double last = value_plain(key, axis_value(axis, axis->count - 1)).number;
    const double plain = value_plain(key, value).number;
    /* On an even range, go straight to the one place that could match. */
    const bool is_even = !axis->list && !axis->logarithmic && axis->count > 1;
    if (is_even && !isnan(plain))
        *hint = (size_t)clamp(round((plain - first) / (last - first) * (double)(axis->count - 1)),
                              0, (double)(axis->count - 1));
    for (size_t tried = 0; tried < (is_even ? 1 : axis->count); tried++) {
        const size_t index = (*hint + tried) % axis->count;
        if (same_value(key, value, axis_value(axis, index))) {
            *hint = index;
            return index * study_stride(study, axis);
        }
    }
    return NO_POINT;
}

static size_t add_moves(size_t a, size_t b)
{
    return a == NO_POINT || b == NO_POINT ? NO_POINT : a + b;
}

static bool same_row(const Scenario *old, size_t old_row, const Scenario *new, size_t new_row)
{
    for (size_t i = 1; i < scenario_table_axes(old); i++)
        if (!same_value(old->axes[i].key, axis_value(&old->axes[i], old_row),
                        axis_value(&new->axes[i], new_row)))
            return false;
    return true;
}

/* Rows are matched by their values, so a table may be added to or sorted. */
static bool find_row_moves(Match *match, Error *error)
{
    const Scenario *old = match->old->scenario, *new = match->study->scenario;
    const size_t old_rows = old->axes[0].count, new_rows = new->axes[0].count;
    bool *is_taken = calloc(new_rows, sizeof *is_taken);
    match->moves[0] = malloc(old_rows * sizeof(size_t));
    const bool ok = (is_taken && match->moves[0]) || OUT_OF_MEMORY(error);
    for (size_t row = 0; ok && row < old_rows; row++) {
        match->moves[0][row] = NO_POINT;
        for (size_t tried = 0; tried < new_rows && match->moves[0][row] == NO_POINT; tried++) {
            const size_t candidate = (row + tried) % new_rows;
            if (is_taken[candidate] || !same_row(old, row, new, candidate))
                continue;
            is_taken[candidate] = true;
            match->moves[0][row] = candidate * study_stride(match->study, new->axes);
        }
    }
    free(is_taken);
    return ok;
}

static bool find_moves(Match *match, Error *error)
{
    const Scenario *old = match->old->scenario, *new = match->study->scenario;
    if (scenario_table_axes(old) > 0 && !find_row_moves(match, error))
        return false;
    for (size_t i = scenario_table_axes(old); i < old->axis_count; i++) {
        const SweepAxis *axis = &old->axes[i];
        if (!(match->moves[i] = malloc(axis->count * sizeof(size_t))))
            return OUT_OF_MEMORY(error);
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): match_close frees every list of moves
        for (size_t index = 0, hint = 0; index < axis->count; index++)
            match->moves[i][index] =
                move_for(match->study, axis->key, axis_value(axis, index), &hint);
    }
    for (size_t i = 0; i < new->axis_count; i++) {
        const Key *key = new->axes[i].key;
        size_t hint = 0;
        if (!scenario_axis(old, key))
            match->origin =
                add_moves(match->origin, move_for(match->study, key, own_value(old, key), &hint));
    }
    return true;
}

static size_t new_point(size_t old_point, const void *context)
{
    const Match *match = context;
    size_t indices[MAX_SWEEP_AXES], point = match->origin;
    study_indices(match->old, old_point, indices);
    for (size_t i = 0; i < match->old->scenario->axis_count; i++)
        if (!match->old->scenario->axes[i].is_column)
            point = add_moves(point, match->moves[i][indices[i]]);
    return point;
}

static bool same_columns(const Scenario *a, const Scenario *b)
{
    bool same = scenario_table_axes(a) == scenario_table_axes(b);
    for (size_t i = 1; same && i < scenario_table_axes(a); i++)
        same = same_key(a->axes[i].key, b->axes[i].key) && a->axes[i].scale == b->axes[i].scale;
    return same;
}

static bool check_comparable(const Match *match, Error *error)
{
    if (!same_columns(match->study->scenario, match->old->scenario))
        return REFUSE(error, "both need a table of points with the same headings, or neither");
    const char *key = scenario_differing_key(match->study->scenario, match->study->in_use,
                                             match->old->scenario, true);
    if (key)
        return REFUSE(error, "its %s differs", key);
    const SweepAxis *ours = scenario_continuation(match->study->scenario);
    const SweepAxis *theirs = scenario_continuation(match->old->scenario);
    const bool are_equal = ours && theirs && axis_equal(ours, theirs);
    if ((ours || theirs) && !are_equal)
        return REFUSE(error,
                      "its continuation differs, and each point of one depends on all before it");
    if (match->study->base_period != match->old->base_period)
        return REFUSE(error, "its mean period differs");
    return check_copyable(match->study, match->old, match->result, error);
}

static bool match_open(Match *match, const Study *study, const char *path, Error *error)
{
    *match = (Match){.study = study, .result = result_open(path, error)};
    if (match->result)
        match->old = study_open(scenario_of_result(match->result, path, error), error);
    if (!match->old)
        return false;
    return check_comparable(match, error) || WITHIN(error, "cannot reuse '%s'", path);
}

static void match_close(Match *match)
{
    for (size_t i = 0; i < MAX_SWEEP_AXES; i++)
        free(match->moves[i]);
    study_free(match->old);
    result_close(match->result);
}

bool reuse_check(const Study *study, const char *path, Error *error)
{
    Match match;
    const bool ok = match_open(&match, study, path, error);
    match_close(&match);
    return ok;
}

bool reuse_points(SweepOutput *output, const char *path, CancelCallback cancel, Error *error)
{
    Match match;
    const bool ok = match_open(&match, output->status.study, path, error) &&
                    find_moves(&match, error) &&
                    copy_points(output, match.result,
                                (Mapping){.point_of = new_point, .context = &match}, cancel, error);
    match_close(&match);
    return ok;
}
