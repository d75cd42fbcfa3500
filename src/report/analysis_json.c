#include "report/analysis_json.h"

#include "report/json.h"

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

static void add_log(Json json, const LogSummary *log)
{
    json_add_text(json, "path", log->path);
    json_add_text(json, "time_column", unless_empty(log->time.text));
    json_add_text(json, "device_column", unless_empty(log->device.text));
    json_add_text(json, "power_column", log->power.text);
    json_add_text(json, "unit", log->unit.text);
    json_add_number(json, "devices", (double)log->devices);
    json_add_number(json, "interval", log->has_times ? log->interval : NAN);
    json_add_number(json, "duration", log->has_times ? log->span : NAN);
    json_add_number(json, "gaps", (double)log->gaps);
    json_add_number(json, "rows", (double)log->rows);
    json_add_number(json, "rows_skipped", (double)log->skipped);
    json_add_number(json, "readings_missing", (double)log->missing);
}

static void add_cycle(Json json, const Cycle *cycle)
{
    json_add_number(json, "period", cycle->period);
    json_add_number(json, "duty", cycle->duty);
    json_add_number(json, "compute_power", cycle->high);
    json_add_number(json, "comm_power", cycle->low);
    json_add_number(json, "jitter", cycle->jitter);
    json_add_number(json, "iterations", (double)cycle->iterations);
    json_add_number(json, "active", cycle->active);
    json_add_number(json, "pause_period", cycle->slower);
    json_add_text(json, "reason", unless_empty(cycle->reason));
}

static void add_device(Json json, const LoggedDevice *device, const LoggedJob *jobs)
{
    json_add_text(json, "name", device->name);
    json_add_number(json, "mean_power", device->mean_power);
    add_cycle(json, &device->cycle);
    json_add_text(json, "job", device->job == NO_JOB ? NULL : jobs[device->job].name);
}

static void add_measures(Json json, const double *measures)
{
    json_add_number(json, "power_std", measures[FIT_STD]);
    json_add_number(json, "swing", measures[FIT_SWING]);
    json_add_number(json, "ramp", measures[FIT_RAMP]);
    json_add_number(json, "band_rms", measures[FIT_BAND_RMS]);
    json_add_numbers(json, "harmonics", measures + FIT_HARMONIC, FIT_HARMONICS);
}

static void add_pauses(Json json, const FittedPauses *pauses)
{
    json_add_number(json, "every_iterations", pauses->iterations);
    json_add_number(json, "every_time", pauses->time);
    json_add_number(json, "length", pauses->length);
    json_add_number(json, "power", pauses->power);
    json_add_number(json, "count", (double)pauses->count);
}

static void add_fit(Json json, const JobFit *fit)
{
    json_add_numbers(json, "shares", fit->stages.shares, fit->stages.count);
    json_add_numbers(json, "powers", fit->stages.powers, fit->stages.count);
    if (fit->pauses.count > 0)
        add_pauses(json_add_object(json, "pause"), &fit->pauses);
    else
        json_add_text(json, "pause", NULL);
    json_add_number(json, "shape", 1 - fit->unexplained);
    add_measures(json_add_object(json, "logged"), fit->logged);
    add_measures(json_add_object(json, "fitted"), fit->fitted);
}

static void add_job(Json json, const LoggedJob *job, const JobFit *fit)
{
    json_add_text(json, "name", job->name);
    json_add_number(json, "devices", (double)job->device_count);
    json_add_number(json, "gpus", job->gpus);
    add_cycle(json, &job->cycle);
    if (fit->stages.count > 0)
        add_fit(json_add_object(json, "fit"), fit);
    else
        json_add_text(json, "fit", NULL);
}

static void add_pair(Json json, const JobPair *pair, const LoggedJob *jobs)
{
    json_add_text(json, "first", jobs[pair->first].name);
    json_add_text(json, "second", jobs[pair->second].name);
    json_add_text(json, "coupling", coupling_names[pair->coupling]);
    json_add_number(json, "p_value", pair->p_value);
    json_add_number(json, "locking", pair->locking);
    json_add_number(json, "offset", pair->offset);
    json_add_flag(json, "may_be_one_job", pair->may_be_one_job);
}

static void add_fleet(Json json, const TotalPower *power, const FleetOrder *order)
{
    json_add_number(json, "power_mean", power->mean);
    json_add_number(json, "power_peak", power->peak);
    json_add_number(json, "power_std", power->std);
    json_add_measures(json, &power->measures);
    json_add_number(json, "coverage", power->has_times ? power->coverage : NAN);
    json_add_number(json, "amplification", order->amplification);
    json_add_number(json, "r_floor", order->floor);
    json_add_numbers(json, "r", order->mean, order->harmonics);
}

static void add_minutes(Json json, const MinutePercentiles *minutes, double origin)
{
    json_add_number(json, "percentile", minutes->percentile);
    json_add_number(json, "start", minutes->total ? origin + minutes->starts.start : NAN);
    json_add_numbers(json, "power", minutes->total, minutes->starts.count);
}

bool write_analysis_json(FILE *stream, const LogAnalysis *analysis, Error *error)
{
    const Json json = json_begin(stream);
    const Json logs = json_add_array(json, "logs"), devices = json_add_array(json, "devices");
    const Json jobs = json_add_array(json, "jobs"), pairs = json_add_array(json, "pairs");
    for (size_t i = 0; i < analysis->log_count; i++)
        add_log(json_add_object(logs, NULL), &analysis->logs[i]);
    for (size_t i = 0; i < analysis->devices.count; i++)
        add_device(json_add_object(devices, NULL), &analysis->devices.items[i],
                   analysis->jobs.items);
    for (size_t i = 0; i < analysis->jobs.count; i++)
        add_job(json_add_object(jobs, NULL), &analysis->jobs.items[i], &analysis->fits.items[i]);
    for (size_t i = 0; i < analysis->pair_count; i++)
        add_pair(json_add_object(pairs, NULL), &analysis->pairs[i], analysis->jobs.items);
    add_fleet(json_add_object(json, "fleet"), &analysis->power, &analysis->order);
    add_minutes(json_add_object(json, "minutes"), &analysis->minutes, analysis->origin);
    json_add_limits(json, &analysis->power.limits);
    const double met = analysis->power.limits_met;
    if (isnan(met))
        json_add_text(json, "limits_met", NULL);
    else
        json_add_flag(json, "limits_met", met == 1);
    json_add_warnings(json, &analysis->warnings);
    return json_finish(json, error);
}
