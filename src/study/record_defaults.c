#include "study/record_defaults.h"

#include "signal/limits.h"
#include "study/points.h"

/* What the limits need of the record, over the points that differ in them. */
typedef struct {
    double interval, segment;
} RecordNeeds;

static bool note_needs(const Study *study, size_t index, RecordNeeds *needs, Error *error)
{
    Point point;
    if (!study_point(study, index, &point, error))
        return error_at_point(study, index, error);
    needs->interval = lesser(needs->interval, limits_longest_interval(&point.settings.limits));
    needs->segment = greater(needs->segment, limits_shortest_segment(&point.settings.limits));
    return true;
}

bool fit_record_to_limits(Study *study, Error *error)
{
    Scenario *scenario = study->scenario;
    RecordNeeds needs = {.interval = INFINITY, .segment = 0};
    if (!note_needs(study, 0, &needs, error) ||
        !note_needs(study, study->points - 1, &needs, error))
        return false;
    for (const SweepAxis *axis = scenario->axes; axis < scenario->axes + scenario->axis_count;
         axis++)
        for (size_t i = 1; axis->list && key_is_in(axis->key, "limits") && i < axis->count; i++)
            if (!note_needs(study, i * study_stride(study, axis), &needs, error))
                return false;
    if (!study_point(study, 0, &study->first, error))
        return false;
    const RecordSettings *record = &study->first.settings.record;
    if (!scenario_states(scenario, KEY(record.power_interval)) &&
        needs.interval < record->power_interval * (1 - 1e-9))
        ENTRY(scenario, record.power_interval)->value =
            (Quantity){exp2(floor(log2(needs.interval / 2))), SCALE_SI};
    if (!scenario_states(scenario, KEY(record.segment)) &&
        needs.segment * (1 - 1e-9) > record->segment)
        ENTRY(scenario, record.segment)->value = (Quantity){2 * needs.segment, SCALE_SI};
    return true;
}
