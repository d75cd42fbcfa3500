/* The places where power is summed and measured: at each controller, then for the whole fleet if
   that has several roots or storage that no throttle senses, then for the jobs alone if there is
   storage or a background varies. A probe never acts back on the run. */
#pragma once

#include "dde/measure/power_series.h"
#include "dde/measure/power_stats.h"
#include "model/model.h"

typedef struct {
    PowerSum sum;
    PowerStats stats;
    PowerSeries series;
    History *final_history; /* takes the last `history_span` of the run; may be NULL */
    double history_span;
    Pieces pending; /* not measured yet */
} Probe;

typedef struct {
    Probe *items;
    size_t count;
    Probe *whole, *jobs_alone; /* either may be a controller's, and both may be the same */
    RuleMeters rules;          /* of the whole */
} Probes;

/* Says what a controller's probe measures, and gives it nowhere to keep a series. */
void probe_at_controller(Probe *probe, const ControlTree *tree, size_t index,
                         const Settings *settings);

/* Series go straight into the output. False if memory is short; free the probes either way. */
bool probes_init(Probes *probes, const ControlTree *tree, const Settings *settings,
                 const ModelOutput *output);
void probes_free(Probes *probes);

/* Takes the next pieces of the run, at least one. */
void probe_add(Probe *probe, const Pieces *pieces);

/* The same, with the bits of as many calls that take one piece each. */
void probe_add_short(Probe *probe, const Pieces *pieces);

/* Must follow the last pieces, and come before any result is read. */
void probes_finish(Probes *probes);
