#include "cli/analyze_report.h"
#include "cli/json.h"

static void put_log(Json *json, const LogFacts *log)
{
    json_open(json, NULL, '{');
    json_text(json, "path", log->path);
    json_text(json, "time_column", log->time.text[0] ? log->time.text : NULL);
    json_text(json, "device_column", log->device.text[0] ? log->device.text : NULL);
    json_text(json, "power_column", log->power.text);
    json_text(json, "unit", log->unit.text);
    json_number(json, "devices", (double)log->devices);
    json_number(json, "interval", log->has_times ? log->interval : NAN);
    json_number(json, "duration", log->has_times ? log->span : NAN);
    json_number(json, "gaps", (double)log->gaps);
    json_number(json, "rows", (double)log->rows);
    json_number(json, "rows_skipped", (double)log->skipped);
    json_number(json, "readings_missing", (double)log->missing);
    json_close(json, '}');
}

static void put_cycle(Json *json, const Cycle *cycle)
{
    json_number(json, "period", cycle->period);
    json_number(json, "duty", cycle->duty);
    json_number(json, "compute_power", cycle->high);
    json_number(json, "comm_power", cycle->low);
    json_number(json, "jitter", cycle->jitter);
    json_number(json, "iterations", (double)cycle->iterations);
    json_number(json, "active", cycle->active);
    json_text(json, "reason", cycle->reason[0] ? cycle->reason : NULL);
}

static void put_devices_and_jobs(Json *json, const Analysis *analysis)
{
    json_open(json, "devices", '[');
    for (size_t i = 0; i < analysis->devices.count; i++) {
        const Reading *reading = &analysis->readings[i];
        json_open(json, NULL, '{');
        json_text(json, "name", analysis->devices.items[i].name);
        json_number(json, "mean_power", reading->mean_power);
        put_cycle(json, &reading->cycle);
        json_text(json, "job", reading->job == NO_JOB ? NULL : analysis->jobs[reading->job].name);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "jobs", '[');
    for (const Job *job = analysis->jobs; job < analysis->jobs + analysis->job_count; job++) {
        json_open(json, NULL, '{');
        json_text(json, "name", job->name);
        json_number(json, "devices", (double)job->devices);
        json_number(json, "gpus", job->gpus);
        put_cycle(json, &job->cycle);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_pairs(Json *json, const Analysis *analysis)
{
    json_open(json, "pairs", '[');
    for (const Pair *pair = analysis->pairs; pair < analysis->pairs + analysis->pair_count;
         pair++) {
        json_open(json, NULL, '{');
        json_text(json, "first", analysis->jobs[pair->first].name);
        json_text(json, "second", analysis->jobs[pair->second].name);
        json_text(json, "coupling", coupling_names[pair->coupling]);
        json_number(json, "p_value", pair->p_value);
        json_number(json, "locking", pair->locking);
        json_number(json, "offset", pair->offset);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_fleet(Json *json, const Analysis *analysis)
{
    const Totality *fleet = &analysis->fleet;
    json_open(json, "fleet", '{');
    json_number(json, "power_mean", fleet->power_mean);
    json_number(json, "power_peak", fleet->power_peak);
    json_number(json, "power_std", fleet->power_std);
    json_number(json, "swing", fleet->measures.swing);
    json_number(json, "ramp", fleet->measures.ramp);
    json_number(json, "band_rms", fleet->measures.band_rms);
    json_number(json, "amplification", fleet->amplification);
    json_number(json, "r_floor", fleet->order_floor);
    json_open(json, "r", '[');
    for (int64_t m = 0; fleet->order && m < fleet->settings.record.harmonics; m++)
        json_number(json, NULL, fleet->mean_order[m]);
    json_close(json, ']');
    json_close(json, '}');

    json_open(json, "minutes", '{');
    json_number(json, "percentile", analysis->percentile);
    json_number(json, "start", fleet->percentiles ? analysis->origin + fleet->minutes.start : NAN);
    json_open(json, "power", '[');
    for (size_t i = 0; fleet->percentiles && i < fleet->minutes.count; i++)
        json_number(json, NULL, fleet->percentiles[i]);
    json_close(json, ']');
    json_close(json, '}');
}

void print_analysis_json(const Analysis *analysis)
{
    const LimitSettings *limits = &analysis->fleet.settings.limits;
    const double met = limits_met(limits, analysis->fleet.measures);
    Json json = {0};
    json_open(&json, NULL, '{');
    json_open(&json, "logs", '[');
    for (size_t i = 0; i < analysis->log_count; i++)
        put_log(&json, &analysis->logs[i]);
    json_close(&json, ']');
    put_devices_and_jobs(&json, analysis);
    put_pairs(&json, analysis);
    put_fleet(&json, analysis);
    json_limits(&json, limits);
    if (isnan(met))
        json_text(&json, "limits_met", NULL);
    else
        json_flag(&json, "limits_met", met == 1);
    json_warnings(&json, &analysis->warnings);
    json_close(&json, '}');
}
