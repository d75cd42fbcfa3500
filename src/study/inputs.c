#include "study/inputs.h"

#include "fleet/fleet_file.h"
#include "text/curve_file.h"

static bool read_background(Study *study, const Entry *file, Error *error)
{
    const CurveColumn time = {
        (const char *const[]){"time", "second", "minute", "hour", "date", "day", NULL}, {SECONDS}};
    const CurveColumn power = {(const char *const[]){"power", "load", "watt", NULL}, {WATTS}};
    Curve *curve = &study->background;
    if (!curve_parse(curve, file->contents, file->path, time, power, error))
        return false;
    for (size_t i = curve->count; i-- > 0;)
        curve->knots[i].x -= curve->knots[0].x;
    return true;
}

static bool list_speeds(Curve *curve, const Entry *limits, const Entry *speeds, Error *error)
{
    if (limits->value.number != speeds->value.number)
        return REFUSE(error, "provision.limits has %.0f items, but provision.speeds has %.0f",
                      limits->value.number, speeds->value.number);
    *curve = (Curve){calloc(MAX_LIST, sizeof(Knot)), (size_t)limits->value.number};
    if (!curve->knots)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < curve->count; i++)
        curve->knots[i] = (Knot){limits->items[i].number, speeds->items[i].number};
    return curve_arrange(curve, "limit", error) || WITHIN(error, "the curve of provision.limits");
}

static bool read_speeds(Study *study, Error *error)
{
    const CurveColumn limit = {(const char *const[]){"limit", "power", "watt", "cap", "tdp", NULL},
                               {WATTS}};
    const CurveColumn speed = {(const char *const[]){"speed", "throughput", "perf", NULL},
                               {UNITLESS, IN_PERCENT}};
    const Scenario *scenario = study->scenario;
    const Entry *file = ENTRY(scenario, provision.file);
    Curve *curve = &study->speeds;
    if (!((unsigned)ENTRY(scenario, models)->value.number & 1U << MODEL_PROVISION))
        return true;
    if (!file->contents)
        return list_speeds(curve, ENTRY(scenario, provision.limits),
                           ENTRY(scenario, provision.speeds), error);
    if (!curve_parse(curve, file->contents, file->path, limit, speed, error))
        return false;
    for (const Knot *knot = curve->knots; knot < curve->knots + curve->count; knot++)
        if (knot->x <= 0 || knot->y <= 0)
            return REFUSE(error, "%s: limits and speeds must be above 0, and it has %g at %s",
                          file->path, knot->y, format_value(knot->x, "W").text);
    return true;
}

bool read_inputs(Study *study, Error *error)
{
    const Entry *fleet = ENTRY(study->scenario, fleet.file);
    const Entry *background = ENTRY(study->scenario, background.file);
    if (!scenario_read_inputs(study->scenario, error))
        return false;
    if (fleet->contents &&
        !job_table_parse(&study->job_table, fleet->contents, fleet->path, &study->warnings, error))
        return false;
    if (background->contents && !read_background(study, background, error))
        return false;
    return read_speeds(study, error) &&
           site_build(&study->site, study->scenario, &study->job_table, error);
}
