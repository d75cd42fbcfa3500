#include "dde/measure/probe.h"

#include "dde/measure/output_variables.h"
#include "scenario/keys.h"

/* A spectrum needs this many bins, and two periods give or take rounding. */
#define MIN_SPECTRUM_BINS 4
#define MIN_SPECTRUM_PERIODS 1.999

/* Fewer pieces than this wait for more, because measuring has a cost for each call. */
enum { FEW_PIECES = 24 };

static void start_probe(Probe *probe, const ControlTree *tree, PowerSum sum, double cap,
                        const Settings *settings)
{
    const RunSettings *run = &settings->run;
    const double interval = settings->record.power_interval;
    probe->sum = sum;
    probe->stats = (PowerStats){
        .from = run->transient,
        .until = run->duration,
        .reference = steady_load(tree, &sum),
        .peak = -INFINITY,
        /* Rounding must not lift a load that equals the cap over it. */
        .cap = watts_to_load(&sum, cap) + ROUNDING_ERROR,
    };
    probe->series = (PowerSeries){
        .interval = interval,
        .duration = run->duration,
        .bins = (size_t)power_bins(settings),
        .first_measured_bin = (size_t)ceil_tolerant(run->transient / interval),
    };
}

static Probe *add_probe(Probes *probes, const ControlTree *tree, PowerSum sum,
                        const Settings *settings)
{
    Probe *probe = &probes->items[probes->count++];
    start_probe(probe, tree, sum, INFINITY, settings);
    return probe;
}

void probe_at_controller(Probe *probe, const ControlTree *tree, size_t index,
                         const Settings *settings)
{
    const Controller *controller = &tree->controllers[index];
    start_probe(probe, tree, controller->sum, controller->cap, settings);
    probe->stats.limit = controller->throttle.max_slowdown * (1 - ROUNDING_ERROR);
}

static bool equip_whole(PowerSeries *series, const Settings *settings, double mean_period,
                        double *const *values)
{
    series->watts = values[DDE_POWER_SERIES];
    series->slowdowns = values[DDE_THROTTLE_SERIES];
    if (values[DDE_SWING] || values[DDE_RAMP]) {
        series->limits = limit_tracker_new(&settings->limits, series->interval);
        if (!series->limits)
            return false;
    }
    const double bins = (double)series->bins - (double)series->first_measured_bin;
    const double time = settings->run.duration - settings->run.transient;
    if (bins < MIN_SPECTRUM_BINS || time < MIN_SPECTRUM_PERIODS * mean_period)
        return true;
    series->welch = welch_new((size_t)segment_size(settings), (size_t)bins, series->interval);
    return series->welch != NULL;
}

bool probes_init(Probes *probes, const ControlTree *tree, const Settings *settings,
                 const ModelOutput *output)
{
    *probes = (Probes){.items = calloc(tree->controller_count + 2, sizeof(Probe))};
    if (!probes->items)
        return false;
    double *domain_series = output->values[DDE_DOMAIN_POWER_SERIES];
    for (size_t i = 0; i < tree->controller_count; i++) {
        Probe *probe = &probes->items[probes->count++];
        probe_at_controller(probe, tree, i, settings);
        if (domain_series)
            probe->series.watts = domain_series + i * probe->series.bins;
    }
    probes->whole = probes->items;
    if (!probes->whole->sum.has_background ||
        (has_storage(settings) && !throttle_senses_storage(settings)))
        probes->whole = add_probe(probes, tree, tree->whole, settings);
    probes->jobs_alone = probes->whole;
    if (settings->background.file || has_storage(settings)) {
        PowerSum alone = tree->whole;
        alone.has_background = false;
        alone.power.base -= tree->fleet.background;
        probes->jobs_alone = add_probe(probes, tree, alone, settings);
    }
    if (!rule_meters_init(&probes->rules, &settings->limits, settings->record.power_interval, true))
        return false;
    if (probes->rules.count > 0)
        probes->whole->series.rules = &probes->rules;
    return equip_whole(&probes->whole->series, settings, tree->fleet.mean_period, output->values);
}

void probes_free(Probes *probes)
{
    if (probes->whole) {
        welch_free(probes->whole->series.welch);
        limit_tracker_free(probes->whole->series.limits);
    }
    rule_meters_free(&probes->rules);
    free(probes->items);
}

static void measure(Probe *probe, const Pieces *pieces)
{
    if (pieces->count == 0)
        return;
    power_stats_add(&probe->stats, pieces);
    power_series_add(&probe->series, &probe->sum, pieces);
    if (probe->final_history)
        history_record(probe->final_history, pieces, probe->stats.until, probe->history_span);
}

static void measure_pending(Probe *probe)
{
    measure(probe, &probe->pending);
    probe->pending.count = 0;
}

void probe_add_short(Probe *probe, const Pieces *pieces)
{
    Pieces *pending = &probe->pending;
    for (size_t i = 0; i < pieces->count; i++) {
        if (pending->count == 0)
            pending->from = i == 0 ? pieces->from : pieces->until[i - 1];
        pending->until[pending->count] = pieces->until[i];
        pending->load[pending->count] = pieces->load[i];
        pending->slowdown[pending->count] = pieces->slowdown[i];
        if (++pending->count == MAX_PIECES)
            measure_pending(probe);
    }
}

void probe_add(Probe *probe, const Pieces *pieces)
{
    if (pieces->count < FEW_PIECES) {
        probe_add_short(probe, pieces);
        return;
    }
    measure_pending(probe);
    measure(probe, pieces);
}

void probes_finish(Probes *probes)
{
    for (size_t i = 0; i < probes->count; i++) {
        measure_pending(&probes->items[i]);
        power_stats_finish(&probes->items[i].stats);
    }
}
