#include "report/analysis_file.h"

#include "store/writer.h"

#include <string.h>

#define REAL(name, unit, long_name) metadata_of(name, unit, long_name, CELL_REAL)

enum { DEVICE, JOB, PAIR, HARMONIC, TIME, POWER_TIME, FREQUENCY, MINUTE, STAGE, READING };
enum { AXES = READING + 1, NONE = AXES };

typedef struct {
    Layout layout;
    UniformAxis axes[AXES]; /* one that is empty is left out, with its variables */
    size_t dim_of[AXES];
    Series total; /* with a NaN in each gap */
    double *record;
    bool out_of_memory;
} ResultBuilder;

static double coordinate(const Dim *dim, size_t index)
{
    return uniform_at(*(const UniformAxis *)dim->source, index);
}

static double listed_time(const Dim *dim, size_t index)
{
    return ((const double *)dim->source)[index];
}

static double sample_time(const Dim *dim, size_t index)
{
    return ((const Knot *)dim->source)[index].x;
}

static void add_axis(ResultBuilder *file, int axis, Metadata metadata, UniformAxis points,
                     const char **labels)
{
    file->axes[axis] = points;
    file->dim_of[axis] = file->layout.dim_count;
    if (points.count > 0)
        file->layout.dims[file->layout.dim_count++] = (Dim){.metadata = metadata,
                                                            .length = points.count,
                                                            .value = coordinate,
                                                            .source = &file->axes[axis],
                                                            .labels = labels};
}

/* Gaps leave the axes of time uneven. */
static void add_times(ResultBuilder *file, int axis, const char *name, size_t count,
                      double (*value)(const Dim *, size_t), const void *source)
{
    add_axis(file, axis, REAL(name, "s", "time"), (UniformAxis){.count = count}, NULL);
    if (count == 0)
        return;
    file->layout.dims[file->dim_of[axis]].value = value;
    file->layout.dims[file->dim_of[axis]].source = source;
}

/* A plot's line then breaks at each gap. False if memory is short. */
static bool mark_gaps(const Series *series, Series *marked)
{
    for (size_t i = 0; i < series->count; i++) {
        const bool follows_gap = i > 0 && series_step(series, i) > series->gap;
        if (follows_gap && !series_add(marked, series_hold(series, i - 1).until, NAN))
            return false;
        if (!series_add(marked, series->samples[i].x, series->samples[i].y))
            return false;
    }
    return true;
}

static void add_axes(ResultBuilder *file, const LogAnalysis *analysis, const char **labels,
                     Phrase *pair_names)
{
    const char **devices = labels, **jobs = devices + analysis->devices.count;
    const char **pairs = jobs + analysis->jobs.count;
    for (size_t i = 0; i < analysis->devices.count; i++)
        devices[i] = analysis->devices.items[i].name;
    for (size_t i = 0; i < analysis->jobs.count; i++)
        jobs[i] = analysis->jobs.items[i].name;
    for (size_t i = 0; i < analysis->pair_count; i++) {
        const JobPair *pair = &analysis->pairs[i];
        pair_names[i] = phrase_format("%s and %s", jobs[pair->first], jobs[pair->second]);
        pairs[i] = pair_names[i].text;
    }
    add_axis(file, DEVICE, metadata_of("device", "1", "device", CELL_TEXT),
             (UniformAxis){.step = 1, .count = analysis->devices.count}, devices);
    add_axis(file, JOB, metadata_of("job", "1", "job", CELL_TEXT),
             (UniformAxis){.step = 1, .count = analysis->jobs.count}, jobs);
    add_axis(file, PAIR, metadata_of("pair", "1", "pair of jobs", CELL_TEXT),
             (UniformAxis){.step = 1, .count = analysis->pair_count}, pairs);
    add_axis(file, HARMONIC, metadata_of("harmonic", "1", "harmonic", CELL_INTEGER),
             (UniformAxis){.start = 1, .step = 1, .count = analysis->order.harmonics}, NULL);
    add_times(file, TIME, "time", analysis->order.time_count, listed_time, analysis->order.times);
    add_times(file, POWER_TIME, "power_time", file->total.count, sample_time, file->total.samples);
    add_axis(file, FREQUENCY, REAL("frequency", "Hz", "frequency"),
             analysis->power.spectrum.frequencies, NULL);
    add_axis(file, MINUTE, REAL("minute", "s", "start of the minute"), analysis->minutes.starts,
             NULL);
    size_t stages = 0, readings = 0;
    for (size_t i = 0; i < analysis->fits.count; i++) {
        stages = max_size(stages, analysis->fits.items[i].stages.count);
        readings = max_size(readings, analysis->fits.items[i].folded_count);
    }
    add_axis(file, STAGE, metadata_of("stage", "1", "stage", CELL_INTEGER),
             (UniformAxis){.start = 1, .step = 1, .count = stages}, NULL);
    add_axis(file, READING, metadata_of("reading", "1", "folded reading", CELL_INTEGER),
             (UniformAxis){.step = 1, .count = readings}, NULL);
}

/* Returns the place for its values, which lasts until the next is added; NULL if it is left out. */
static double *add_variable(ResultBuilder *file, Metadata metadata, int first, int second)
{
    Field field = {.metadata = metadata};
    const int axes[] = {first, second};
    for (size_t i = 0; i < COUNT_OF(axes) && axes[i] != NONE; i++) {
        if (file->axes[axes[i]].count == 0)
            return NULL;
        field.own_dims[field.own_rank++] = file->dim_of[axes[i]];
    }
    const size_t offset = file->layout.record_length;
    layout_add_field(&file->layout, field);
    double *record = reallocarray(file->record, file->layout.record_length, sizeof *record);
    file->out_of_memory |= !record;
    if (!record)
        return NULL;
    file->record = record;
    return record + offset;
}

static void add_array(ResultBuilder *file, Metadata metadata, int first, int second,
                      const double *values)
{
    double *place = add_variable(file, metadata, first, second);
    if (place)
        memcpy(place, values,
               file->layout.fields[file->layout.field_count - 1].count * sizeof *place);
}

static void add_scalar(ResultBuilder *file, const char *name, const char *unit,
                       const char *long_name, double value)
{
    add_array(file, REAL(name, unit, long_name), NONE, NONE, &value);
}

/* Adds one member of each struct in an array: the one at `first`, and others `stride` apart. */
static void add_members(ResultBuilder *file, Metadata metadata, int axis, const double *first,
                        size_t stride)
{
    double *place = add_variable(file, metadata, axis, NONE);
    for (size_t i = 0; place && i < file->axes[axis].count; i++)
        place[i] = *(const double *)((const char *)first + i * stride);
}

static Metadata cycle_metadata(int axis, const char *name, const char *unit, const char *long_name)
{
    return REAL(phrase_format("%s_%s", axis == JOB ? "job" : "device", name).text, unit, long_name);
}

static void add_cycles(ResultBuilder *file, int axis, const Cycle *first, size_t stride,
                       const double *times)
{
    add_members(file, cycle_metadata(axis, "period", "s", "period"), axis, &first->period, stride);
    add_members(file, cycle_metadata(axis, "duty", "1", "duty"), axis, &first->duty, stride);
    add_members(file, cycle_metadata(axis, "compute_power", "W", "power while computing"), axis,
                &first->high, stride);
    add_members(file, cycle_metadata(axis, "comm_power", "W", "power while communicating"), axis,
                &first->low, stride);
    add_members(file, cycle_metadata(axis, "jitter", "1", "jitter"), axis, &first->jitter, stride);
    double *phases =
        add_variable(file, cycle_metadata(axis, "phase", "cycle", "phase"), axis, TIME);
    const size_t count = file->axes[TIME].count;
    for (size_t k = 0; phases && k < file->axes[axis].count; k++) {
        const Cycle *cycle = (const Cycle *)((const char *)first + k * stride);
        for (size_t i = 0, cursor = 0; i < count; i++)
            phases[k * count + i] = cycle_phase(cycle, times[i], &cursor).cycles;
    }
}

static double stage_share(const JobFit *fit, size_t k)
{
    return k < fit->stages.count ? fit->stages.shares[k] : NAN;
}

static double stage_power(const JobFit *fit, size_t k)
{
    return k < fit->stages.count ? fit->stages.powers[k] : NAN;
}

static double folded_phase(const JobFit *fit, size_t i)
{
    return i < fit->folded_count ? fit->folded[i].x : NAN;
}

static double folded_power(const JobFit *fit, size_t i)
{
    return i < fit->folded_count ? fit->folded[i].y : NAN;
}

static void add_of_fits(ResultBuilder *file, Metadata metadata, int axis, const JobFits *fits,
                        double (*value)(const JobFit *, size_t))
{
    double *place = add_variable(file, metadata, JOB, axis);
    for (size_t job = 0; place && job < fits->count; job++)
        for (size_t i = 0; i < file->axes[axis].count; i++)
            *place++ = value(&fits->items[job], i);
}

static void add_fits(ResultBuilder *file, const JobFits *fits)
{
    add_of_fits(file, REAL("job_stage_share", "1", "share of an iteration"), STAGE, fits,
                stage_share);
    add_of_fits(file, REAL("job_stage_power", "W", "power of a stage"), STAGE, fits, stage_power);
    add_of_fits(file, REAL("job_folded_phase", "cycle", "phase from the first stage"), READING,
                fits, folded_phase);
    add_of_fits(file, REAL("job_folded_power", "W", "power"), READING, fits, folded_power);
}

static void add_fleet(ResultBuilder *file, const TotalPower *power, const FleetOrder *order)
{
    const LimitMeasures measures = power->measures;
    add_scalar(file, "fleet_power_mean", "W", "mean power", power->mean);
    add_scalar(file, "fleet_power_std", "W", "standard deviation of power", power->std);
    add_scalar(file, "fleet_power_peak", "W", "peak power", power->peak);
    add_scalar(file, "fleet_swing", "W", "greatest peak to peak within limits.window",
               measures.swing);
    add_scalar(file, "fleet_ramp", "W/s", "fastest change over limits.ramp_time", measures.ramp);
    add_scalar(file, "fleet_band_rms", "W", "RMS of power within limits.band", measures.band_rms);
    for (size_t i = 0; i < MAX_RULES; i++)
        if (rule_is_set(&power->limits.rules[i]))
            add_scalar(file, phrase_format("fleet_rule%zu", i + 1).text, "W",
                       phrase_format("measure of limits.rule%zu", i + 1).text, measures.rules[i]);
    add_scalar(file, "fleet_limits_met", "1", "1 if every limit is kept, else 0",
               power->limits_met);
    add_scalar(file, "fleet_amplification", "1", "swing over that of independent jobs",
               order->amplification);
    add_scalar(file, "fleet_r_floor", "1", "order parameter of independent jobs", order->floor);
    add_array(file, REAL("fleet_r", "1", "order parameter"), HARMONIC, NONE, order->mean);
    add_array(file, REAL("fleet_r_series", "1", "order parameter"), TIME, HARMONIC, order->series);
    if (file->total.count > 0)
        add_members(file, REAL("fleet_power_series", "W", "power"), POWER_TIME,
                    &file->total.samples->y, sizeof(Knot));
    add_array(file, REAL("fleet_psd", "W^2/Hz", "spectral density of power"), FREQUENCY, NONE,
              power->spectrum.density);
}

static void add_variables(ResultBuilder *file, const LogAnalysis *analysis)
{
    const LoggedDevice *devices = analysis->devices.items;
    const LoggedJob *jobs = analysis->jobs.items;
    const JobPair *pairs = analysis->pairs;
    add_array(file, metadata_of("status", "1", "state of the point", CELL_INTEGER), NONE, NONE,
              &(double){STATUS_DONE});
    add_scalar(file, "start_time", "s", "time of the first reading, by the logs' clock",
               analysis->origin);
    add_fleet(file, &analysis->power, &analysis->order);
    add_array(file, REAL("fleet_percentile", "W", "sum of the devices' percentiles"), MINUTE, NONE,
              analysis->minutes.total);
    add_array(file, REAL("device_percentile", "W", "percentile of power"), MINUTE, DEVICE,
              analysis->minutes.of_devices);
    add_members(file, REAL("device_mean_power", "W", "mean power"), DEVICE, &devices->mean_power,
                sizeof *devices);
    add_cycles(file, DEVICE, &devices->cycle, sizeof *devices, analysis->order.times);
    add_members(file, REAL("job_gpus", "1", "GPUs"), JOB, &jobs->gpus, sizeof *jobs);
    add_cycles(file, JOB, &jobs->cycle, sizeof *jobs, analysis->order.times);
    add_fits(file, &analysis->fits);
    add_members(file, REAL("pair_p_value", "1", "p-value of coupling"), PAIR, &pairs->p_value,
                sizeof *pairs);
    add_members(file, REAL("pair_locking", "1", "steadiness of the offset"), PAIR, &pairs->locking,
                sizeof *pairs);
    add_members(file, REAL("pair_offset", "cycle", "usual offset"), PAIR, &pairs->offset,
                sizeof *pairs);
    double *signs = add_variable(
        file, REAL("pair_coupling", "1", "1 attracting, -1 repelling, 0 no evidence"), PAIR, NONE);
    for (size_t i = 0; signs && i < analysis->pair_count; i++)
        signs[i] = (pairs[i].coupling == ATTRACTING) - (pairs[i].coupling == REPELLING);
}

static bool write_record(const ResultBuilder *file, const char *scenario, const OutputFile *output,
                         Error *error)
{
    if (file->out_of_memory)
        return OUT_OF_MEMORY(error);
    const Provenance provenance = {.scenario = scenario, .is_analysis = true};
    Writer writer;
    bool ok =
        writer_create(&writer, output, &file->layout, &provenance, (CancelCallback){0}, error);
    if (ok)
        ok = writer_commit(&writer, &(Row){.record = file->record}, 1, error);
    return writer_close(&writer, ok, error);
}

bool write_analysis(const LogAnalysis *analysis, const char *scenario, const OutputFile *output,
                    Error *error)
{
    const size_t label_count =
        analysis->devices.count + analysis->jobs.count + analysis->pair_count;
    const char **labels = calloc(label_count, sizeof *labels);
    Phrase *pair_names = calloc(analysis->pair_count + 1, sizeof *pair_names);
    ResultBuilder file = {0};
    file.out_of_memory = !labels || !pair_names || !mark_gaps(&analysis->power.series, &file.total);
    if (!file.out_of_memory) {
        add_axes(&file, analysis, labels, pair_names);
        add_variables(&file, analysis);
    }
    const bool ok = write_record(&file, scenario, output, error);
    free(file.record);
    free(file.total.samples);
    free(labels);
    free(pair_names);
    return ok;
}
