/* An analysis as a result file of one point. */
#include "cli/analyze_report.h"
#include "store/writer.h"

#include <stdlib.h>
#include <string.h>

enum { DEVICE, JOB, PAIR, HARMONIC, TIME, POWER_TIME, FREQUENCY, MINUTE, AXES, NONE = AXES };

typedef struct {
    const Analysis *analysis;
    Layout layout;
    size_t dim_of[AXES]; /* MAX_DIMS for one that is empty, and so left out with its variables */
    Ticking ticks[AXES];
    const char **labels;
    char (*pair_names)[2 * sizeof((Job *)0)->name + 8];
    double *record;
    bool out_of_memory;
} Sheaf;

static double tick_value(const Dim *dim, size_t index)
{
    return tick_time(*(const Ticking *)dim->source, index);
}

static void add_axis(Sheaf *sheaf, int axis, Metadata metadata, Ticking ticks, const char **labels)
{
    sheaf->ticks[axis] = ticks;
    sheaf->dim_of[axis] = ticks.count ? sheaf->layout.dim_count : MAX_DIMS;
    if (ticks.count)
        sheaf->layout.dims[sheaf->layout.dim_count++] =
            (Dim){metadata, ticks.count, tick_value, &sheaf->ticks[axis], .labels = labels};
}

static void add_axes(Sheaf *sheaf)
{
    const Analysis *analysis = sheaf->analysis;
    const Totality *fleet = &analysis->fleet;
    const char **devices = sheaf->labels, **jobs = devices + analysis->devices.count;
    const char **pairs = jobs + analysis->job_count;
    for (size_t i = 0; i < analysis->devices.count; i++)
        devices[i] = analysis->devices.items[i].name;
    for (size_t i = 0; i < analysis->job_count; i++)
        jobs[i] = analysis->jobs[i].name;
    for (size_t i = 0; i < analysis->pair_count; i++) {
        snprintf(sheaf->pair_names[i], sizeof *sheaf->pair_names, "%s and %s",
                 jobs[analysis->pairs[i].first], jobs[analysis->pairs[i].second]);
        pairs[i] = sheaf->pair_names[i];
    }
    const size_t harmonics = fleet->order ? (size_t)fleet->settings.record.harmonics : 0;
    add_axis(sheaf, DEVICE, metadata_of("device", "1", "device", CELL_TEXT),
             (Ticking){0, 1, analysis->devices.count}, devices);
    add_axis(sheaf, JOB, metadata_of("job", "1", "job", CELL_TEXT),
             (Ticking){0, 1, analysis->job_count}, jobs);
    add_axis(sheaf, PAIR, metadata_of("pair", "1", "pair of jobs", CELL_TEXT),
             (Ticking){0, 1, analysis->pair_count}, pairs);
    add_axis(sheaf, HARMONIC, metadata_of("harmonic", "1", "harmonic", CELL_INTEGER),
             (Ticking){1, 1, harmonics}, NULL);
    add_axis(sheaf, TIME, metadata_of("time", "s", "time", CELL_REAL), fleet->order_times, NULL);
    add_axis(sheaf, POWER_TIME, metadata_of("power_time", "s", "time", CELL_REAL),
             fleet->power_times, NULL);
    add_axis(sheaf, FREQUENCY, metadata_of("frequency", "Hz", "frequency", CELL_REAL),
             (Ticking){0, fleet->frequency_step, fleet->frequencies}, NULL);
    add_axis(sheaf, MINUTE, metadata_of("minute", "s", "start of the minute", CELL_REAL),
             fleet->minutes, NULL);
}

/* Returns the room for its values, which lasts until the next is added; NULL if it is left out. */
static double *add_variable(Sheaf *sheaf, const char *name, const char *unit, const char *long_name,
                            int first, int second)
{
    Field field = {metadata_of(name, unit, long_name, sheaf->record ? CELL_REAL : CELL_INTEGER)};
    const int axes[] = {first, second};
    for (; field.own_rank < COUNT_OF(axes) && axes[field.own_rank] != NONE; field.own_rank++)
        if ((field.own_dims[field.own_rank] = sheaf->dim_of[axes[field.own_rank]]) == MAX_DIMS)
            return NULL;
    const size_t offset = sheaf->layout.record_length;
    layout_add_field(&sheaf->layout, field);
    double *record = reallocarray(sheaf->record, sheaf->layout.record_length, sizeof *record);
    sheaf->out_of_memory |= !record;
    sheaf->record = record ? record : sheaf->record;
    return record ? record + offset : NULL;
}

/* Copies values that lie `stride` bytes apart. */
static void add_values(Sheaf *sheaf, Metadata metadata, int first, int second, const void *values,
                       size_t stride)
{
    double *room =
        add_variable(sheaf, metadata.name, metadata.unit, metadata.long_name, first, second);
    for (size_t i = 0; room && i < sheaf->layout.fields[sheaf->layout.field_count - 1].count; i++)
        memcpy(&room[i], (const char *)values + i * stride, sizeof *room);
}

static void add_cycles(Sheaf *sheaf, const char *prefix, int axis, const Cycle *first,
                       size_t stride)
{
    static const struct {
        const char *name, *unit, *long_name;
        size_t offset;
    } members[] = {
        {"period", "s", "period", offsetof(Cycle, period)},
        {"duty", "1", "duty", offsetof(Cycle, duty)},
        {"compute_power", "W", "power while computing", offsetof(Cycle, high)},
        {"comm_power", "W", "power while communicating", offsetof(Cycle, low)},
        {"jitter", "1", "jitter", offsetof(Cycle, jitter)},
    };
    char name[NAME_SIZE];
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        snprintf(name, sizeof name, "%s_%s", prefix, members[i].name);
        add_values(sheaf, metadata_of(name, members[i].unit, members[i].long_name, CELL_REAL), axis,
                   NONE, (const char *)first + members[i].offset, stride);
    }
    snprintf(name, sizeof name, "%s_phase", prefix);
    double *phases = add_variable(sheaf, name, "cycle", "phase", axis, TIME);
    const Ticking times = sheaf->ticks[TIME];
    for (size_t k = 0; phases && k < sheaf->ticks[axis].count; k++)
        for (size_t i = 0, cursor = 0; i < times.count; i++)
            phases[k * times.count + i] =
                phase_at((const Cycle *)((const char *)first + k * stride), tick_time(times, i),
                         &cursor)
                    .cycles;
}

#define REAL(name, unit, long_name) metadata_of(name, unit, long_name, CELL_REAL)

static void add_fleet(Sheaf *sheaf, const Totality *fleet)
{
    const double met = limits_met(&fleet->settings.limits, fleet->measures);
    const struct {
        Metadata metadata;
        const double *values;
        int first, second;
    } variables[] = {
        {REAL("start_time", "s", "time of the first reading, by the logs' clock"),
         &sheaf->analysis->origin, NONE, NONE},
        {REAL("fleet_power_mean", "W", "mean power"), &fleet->power_mean, NONE, NONE},
        {REAL("fleet_power_std", "W", "standard deviation of power"), &fleet->power_std, NONE,
         NONE},
        {REAL("fleet_power_peak", "W", "peak power"), &fleet->power_peak, NONE, NONE},
        {REAL("fleet_swing", "W", "greatest peak to peak within limits.window"),
         &fleet->measures.swing, NONE, NONE},
        {REAL("fleet_ramp", "W/s", "fastest change over limits.ramp_time"), &fleet->measures.ramp,
         NONE, NONE},
        {REAL("fleet_band_rms", "W", "RMS of power within limits.band"), &fleet->measures.band_rms,
         NONE, NONE},
        {REAL("fleet_limits_met", "1", "1 if every limit is kept, else 0"), &met, NONE, NONE},
        {REAL("fleet_amplification", "1", "swing over that of independent jobs"),
         &fleet->amplification, NONE, NONE},
        {REAL("fleet_r_floor", "1", "order parameter of independent jobs"), &fleet->order_floor,
         NONE, NONE},
        {REAL("fleet_r", "1", "order parameter"), fleet->mean_order, HARMONIC, NONE},
        {REAL("fleet_r_series", "1", "order parameter"), fleet->order, TIME, HARMONIC},
        {REAL("fleet_power_series", "W", "power"), fleet->power, POWER_TIME, NONE},
        {REAL("fleet_psd", "W^2/Hz", "spectral density of power"), fleet->density, FREQUENCY, NONE},
        {REAL("fleet_percentile", "W", "sum of the devices' percentiles"), fleet->percentiles,
         MINUTE, NONE},
        {REAL("device_percentile", "W", "percentile of power"), fleet->device_percentiles, MINUTE,
         DEVICE},
    };
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        add_values(sheaf, variables[i].metadata, variables[i].first, variables[i].second,
                   variables[i].values, sizeof(double));
}

static void add_variables(Sheaf *sheaf)
{
    const Analysis *analysis = sheaf->analysis;
    double *status = add_variable(sheaf, "status", "1", "state of the point", NONE, NONE);
    if (!status)
        return;
    *status = STATUS_DONE;
    add_fleet(sheaf, &analysis->fleet);
    add_values(sheaf, REAL("device_mean_power", "W", "mean power"), DEVICE, NONE,
               &analysis->readings->mean_power, sizeof(Reading));
    add_cycles(sheaf, "device", DEVICE, &analysis->readings->cycle, sizeof(Reading));
    add_values(sheaf, REAL("job_gpus", "1", "GPUs"), JOB, NONE, &analysis->jobs->gpus, sizeof(Job));
    add_cycles(sheaf, "job", JOB, &analysis->jobs->cycle, sizeof(Job));
    const Pair *pairs = analysis->pairs;
    add_values(sheaf, REAL("pair_p_value", "1", "p-value of coupling"), PAIR, NONE, &pairs->p_value,
               sizeof(Pair));
    add_values(sheaf, REAL("pair_locking", "1", "steadiness of the offset"), PAIR, NONE,
               &pairs->locking, sizeof(Pair));
    add_values(sheaf, REAL("pair_offset", "cycle", "usual offset"), PAIR, NONE, &pairs->offset,
               sizeof(Pair));
    double *signs = add_variable(sheaf, "pair_coupling", "1",
                                 "1 attracting, -1 repelling, 0 no evidence", PAIR, NONE);
    for (size_t i = 0; signs && i < analysis->pair_count; i++)
        signs[i] = (pairs[i].coupling == ATTRACTING) - (pairs[i].coupling == REPELLING);
}

bool write_analysis(const Analysis *analysis, const char *scenario, const char *path, Error *error)
{
    Sheaf sheaf = {analysis};
    sheaf.labels = calloc(analysis->devices.count + analysis->job_count + analysis->pair_count,
                          sizeof(char *));
    sheaf.pair_names = calloc(analysis->pair_count + 1, sizeof *sheaf.pair_names);
    sheaf.out_of_memory = !sheaf.labels || !sheaf.pair_names;
    if (!sheaf.out_of_memory) {
        add_axes(&sheaf);
        add_variables(&sheaf);
    }
    const Provenance provenance = {scenario, .is_analysis = true};
    Writer writer = {.descriptor = -1};
    const bool ok =
        (!sheaf.out_of_memory || OUT_OF_MEMORY(error)) &&
        writer_check_room(path, layout_bytes(&sheaf.layout), error) &&
        writer_create(&writer, path, &sheaf.layout, &provenance, (CancelCallback){0}, error) &&
        writer_commit(&writer, &(Row){0, sheaf.record}, 1, error);
    writer_close(&writer);
    free(sheaf.record);
    free(sheaf.labels);
    free(sheaf.pair_names);
    return ok;
}
