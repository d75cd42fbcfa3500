#include "dde/tap.h"

#include "control/steady.h"
#include "dde/variables.h"

#include <stdlib.h>

static Tap *add_tap(Taps *taps, const ControlTree *tree, PowerSum feed, double cap,
                    const Settings *settings)
{
    const double interval = settings->record.power_interval;
    Tap *tap = &taps->items[taps->count++];
    tap->feed = feed;
    tap->meter = (Meter){
        .transient = settings->run.transient,
        .duration = settings->run.duration,
        .reference = steady_load(tree, &feed),
        /* Rounding must not lift a load that equals the cap over it. */
        .cap = feed_load(&feed, cap) + 1e-12,
        .sliver = 1e-13 * (settings->run.duration - settings->run.transient),
        .interval = interval,
        .bins = (size_t)power_bins(settings),
        .first_measured_bin = (size_t)ceil(settings->run.transient / interval * (1 - 1e-12)),
    };
    return tap;
}

bool taps_start(Taps *taps, const ControlTree *tree, const Settings *settings)
{
    *taps = (Taps){calloc(tree->controller_count + 2, sizeof(Tap))};
    if (!taps->items)
        return false;
    for (size_t i = 0; i < tree->controller_count; i++) {
        const Controller *controller = &tree->controllers[i];
        add_tap(taps, tree, controller->feed, controller->cap, settings)->notches =
            controller->steady_notches;
    }
    taps->whole = taps->items->feed.has_background
                      ? taps->items
                      : add_tap(taps, tree, tree->whole, INFINITY, settings);
    PowerSum alone = tree->whole;
    alone.has_background = false;
    alone.supply.base -= tree->fleet.background;
    taps->jobs_alone =
        settings->background.file ? add_tap(taps, tree, alone, INFINITY, settings) : taps->whole;
    return true;
}

void taps_free(Taps *taps)
{
    for (Tap *tap = taps->items; tap && tap < taps->items + taps->count; tap++) {
        welch_free(tap->meter.welch);
        limit_tracker_free(tap->meter.watch);
        past_free(&tap->past);
        past_free(&tap->legacy);
    }
    free(taps->items);
}
