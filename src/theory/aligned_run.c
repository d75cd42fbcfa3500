#include "theory/aligned_run.h"

#include "control/sensor.h"
#include "dde/dde.h"
#include "dde/measure/output_variables.h"

enum { RUN_JOBS = 1000, RUN_HARMONICS = 6, LONGEST_RUN = 4000 /* periods */ };

/* The states of several clusters are weaker and slower, so their runs are larger and longer. */
enum { CLUSTERS_EFFORT = 3 };

/* Fewer, larger jobs draw the same power. Order near a threshold decays at a rate in proportion to
   the spread, which sets the duration. */
static Settings run_settings(const Settings *given, double gain, long clusters)
{
    Settings settings = *given;
    const long effort = clusters > 1 ? CLUSTERS_EFFORT : 1;
    settings.fleet.jobs = effort * RUN_JOBS;
    const double period = given->fleet.period;
    const double scale = (double)given->fleet.jobs / (double)settings.fleet.jobs;
    const double duration =
        period * clamp((double)effort * 30 / given->fleet.spread, 1000, LONGEST_RUN);
    settings.fleet.compute_power *= scale;
    settings.fleet.comm_power *= scale;
    settings.fleet.sampling = SAMPLING_QUANTILE;
    settings.throttle.gain = gain;
    settings.throttle.band = INFINITY;
    settings.domains = 0;
    settings.limits = (LimitSettings){.swing = INFINITY,
                                      .window = INFINITY,
                                      .ramp = INFINITY,
                                      .ramp_time = INFINITY,
                                      .band_rms = INFINITY};
    settings.start = (StartSettings){.phases = START_ALIGNED, .clusters = clusters, .fraction = 1};
    settings.kick.at = INFINITY;
    settings.run = (RunSettings){.duration = duration,
                                 .transient = 0.8 * duration,
                                 .seed = 1,
                                 .method = METHOD_GRID,
                                 .step = period / 128};
    settings.record = (RecordSettings){.harmonics = RUN_HARMONICS,
                                       .interval = period,
                                       .power_interval = period / 4,
                                       .segment = 16 * period,
                                       .locking = true};
    return settings;
}

static bool still_proceeds(const Context *inner, double done)
{
    (void)done;
    return context_proceed(inner->owner, 1, &(Error){0});
}

bool run_aligned(const Point *point, double gain, long clusters, const Context *context,
                 AlignedRun *run, Error *error)
{
    const Site no_site = {0};
    const Point aligned = {.settings = run_settings(&point->settings, gain, clusters),
                           .site = &no_site,
                           .background = point->background,
                           .gain_in_critical = NAN};
    const Settings *settings = &aligned.settings;
    const double lag = settings->throttle.delay + sensor_group_delay(&settings->sensor, 0);
    *run = (AlignedRun){.order = NAN, .frequency = NAN};
    if (lag > settings->run.duration / 10 || !dde_model.check(&aligned, &(Error){0}))
        return true;

    /* With those records, no variable has an axis but the harmonic. */
    double values[DDE_VARIABLES][RUN_HARMONICS];
    ModelOutput output = {.cautions = 0};
    for (size_t i = 0; i < DDE_VARIABLES; i++) {
        if (dde_variables[i].wanted && !dde_variables[i].wanted(settings))
            continue;
        output.values[i] = values[i];
        output.lengths[i] = dde_variables[i].axes[0] ? RUN_HARMONICS : 1;
        for (size_t m = 0; m < RUN_HARMONICS; m++)
            values[i][m] = NAN;
    }
    const Context inner = {.threads = 1, .proceed = still_proceeds, .owner = (void *)context};
    if (!dde_model.solve(&aligned, NULL, &inner, &output, error))
        return false;
    *run = (AlignedRun){.order = 0, .frequency = values[DDE_LOCKED_FREQUENCY][0]};
    for (size_t m = 0; m < RUN_HARMONICS; m++)
        run->order = greater(run->order, values[DDE_R][m]);
    return true;
}
