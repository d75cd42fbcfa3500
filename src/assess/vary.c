#include "assess/vary.h"

#include "assess/parallel.h"
#include "base/array.h"
#include "scenario/read.h"
#include "scenario/value.h"

/* The values of each key, unless the user says how many. */
enum { VALUES_OF_ONE = 21, VALUES_OF_TWO = 7 };

/* Reads the values as a sweep of a copy would. */
static bool read_axis(SweepAxis *axis, const Scenario *scenario, const char *name,
                      const char *values, Error *error)
{
    Scenario *copy = scenario_copy(scenario);
    if (!copy)
        return OUT_OF_MEMORY(error);
    while (copy->axis_count > 0)
        scenario_drop_axis(copy, copy->axes[copy->axis_count - 1].key);
    bool ok = scenario_sweep(copy, name, values, error);
    if (ok && copy->axis_count != 1)
        ok = REFUSE(error, "'%.80s' is not one key", name);
    if (ok) {
        ok = axis_copy(axis, &copy->axes[0]) || OUT_OF_MEMORY(error);
        axis->key = scenario_own_key(scenario, copy->axes[0].key);
    }
    scenario_free(copy);
    return ok;
}

bool vary_key(VariedKeys *varied, const Scenario *scenario, const char *name, const char *values,
              size_t keys_in_all, Error *error)
{
    if (keys_in_all > MAX_VARIED_KEYS)
        return REFUSE(error, "it takes one or two keys; for more, use 'capsync run --sweep'");
    const char *colon = strchr(values, ':');
    const bool lacks_count = colon && colon == strrchr(values, ':');
    const Phrase counted =
        phrase_format("%.300s:%d", values, keys_in_all == 1 ? VALUES_OF_ONE : VALUES_OF_TWO);
    SweepAxis *axis = &varied->axes[varied->key_count];
    if (!read_axis(axis, scenario, name, lacks_count ? counted.text : values, error))
        return false;
    varied->key_count++;
    if (axis > varied->axes && axis->key == varied->axes[0].key)
        return REFUSE(error, "%s is given twice", axis->key->name);
    varied->points = max_size(varied->points, 1) * axis->count;
    if (varied->points > MAX_VARIED_POINTS)
        return REFUSE(error, "that makes %zu points; the limit is %d", varied->points,
                      MAX_VARIED_POINTS);
    return true;
}

Quantity varied_value(const VariedKeys *varied, size_t key, size_t place)
{
    const SweepAxis *axis = &varied->axes[key];
    Quantity value = axis_value(axis, place);
    const bool is_between = !axis->list && place > 0 && place + 1 < axis->count;
    if (is_between && axis->key->type == KEY_NUMBER)
        value.number = strtod(number_rounded(value.number, 4).text, NULL);
    return value;
}

Phrase varied_text(const VariedKeys *varied, size_t key, size_t place)
{
    const Key *varied_key = varied->axes[key].key;
    const Quantity value = varied_value(varied, key, place);
    if (varied_key->units.dimension == WATTS && value.scale == SCALE_SI)
        return phrase_format("%s", format_value(value.number, "W").text);
    return value_text(varied_key, value);
}

/* Points along the last key, if there are two. */
static size_t row_length(const VariedKeys *varied)
{
    return varied->points / varied->axes[0].count;
}

size_t varied_place(const VariedKeys *varied, size_t key, size_t point)
{
    return key == 0 ? point / row_length(varied) : point % row_length(varied);
}

Changes varied_changes(const VariedKeys *varied, size_t point)
{
    Changes changes = {0};
    for (size_t i = 0; i < varied->key_count; i++)
        changes_add(&changes, varied->axes[i].key->name, "%s",
                    varied_text(varied, i, varied_place(varied, i, point)).text);
    return changes;
}

static bool is_more_severe(const TrialOutcome *a, const TrialOutcome *b)
{
    const int difference =
        severity(a->verdict, a->limits_met) - severity(b->verdict, b->limits_met);
    if (difference != 0)
        return difference > 0;
    return a->metrics.power_std > b->metrics.power_std;
}

typedef struct {
    VariedKeys *varied;
    const Scenario *scenario;
} VaryRun;

static bool try_seeds(TrialOutcome *worst, const Scenario *scenario, Error *error)
{
    for (size_t i = 0; i < SEEDS && (i == 0 || worst->verdict == SCATTERED); i++) {
        Changes seed = {0};
        set_seed(&seed, (int64_t)ENTRY(scenario, run.seed)->value.number, i);
        TrialOutcome outcome;
        const bool ok = find_outcome(&outcome, scenario, &seed, UNTIL_VERDICT, error);
        changes_free(&seed);
        if (!ok)
            return false;
        if (i == 0 || is_more_severe(&outcome, worst))
            *worst = outcome;
    }
    return true;
}

static bool try_point(void *context, size_t point, Error *error)
{
    const VaryRun *run = context;
    Changes changes = varied_changes(run->varied, point);
    Scenario *changed = scenario_changed(run->scenario, &changes, error);
    const bool ok = changed && try_seeds(&run->varied->outcomes[point], changed, error);
    for (size_t i = changes.count; !ok && i-- > 0;)
        error_prefix(error, "at %s=%s", changes.items[i].key, changes.items[i].value);
    scenario_free(changed);
    changes_free(&changes);
    return ok;
}

/* A safe stretch of a row extends the range that has the same stretch in the row before. */
static bool add_range(VariedKeys *varied, size_t row, size_t first, size_t last)
{
    for (size_t i = 0; i < varied->range_count; i++) {
        SafeRange *range = &varied->ranges[i];
        if (range->last[0] + 1 == row && range->first[1] == first && range->last[1] == last) {
            range->last[0] = row;
            return true;
        }
    }
    if (!array_reserve(&varied->ranges, &varied->range_capacity, varied->range_count + 1,
                       sizeof(SafeRange)))
        return false;
    varied->ranges[varied->range_count++] = (SafeRange){.first = {row, first}, .last = {row, last}};
    return true;
}

static bool find_safe_ranges(VariedKeys *varied)
{
    const size_t length = row_length(varied);
    for (size_t row = 0; row < varied->axes[0].count; row++) {
        const TrialOutcome *outcomes = varied->outcomes + row * length;
        for (size_t first = 0, end; first < length; first = end + 1) {
            for (end = first; end < length && outcome_is_safe(&outcomes[end]);)
                end++;
            if (end > first && !add_range(varied, row, first, end - 1))
                return false;
        }
    }
    return true;
}

bool vary_run(VariedKeys *varied, const Scenario *scenario, int threads, Error *error)
{
    varied->outcomes = calloc(varied->points, sizeof(TrialOutcome));
    if (!varied->outcomes)
        return OUT_OF_MEMORY(error);
    VaryRun run = {.varied = varied, .scenario = scenario};
    if (!run_in_parallel(try_point, &run, varied->points, threads, error))
        return false;
    for (size_t point = 1; point < varied->points; point++)
        if (is_more_severe(&varied->outcomes[point], &varied->outcomes[varied->worst]))
            varied->worst = point;
    return find_safe_ranges(varied) || OUT_OF_MEMORY(error);
}

void varied_keys_free(VariedKeys *varied)
{
    for (size_t i = 0; i < varied->key_count; i++)
        free(varied->axes[i].list);
    free(varied->outcomes);
    free(varied->ranges);
}
