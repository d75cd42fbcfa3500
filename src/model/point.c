#include "model/point.h"

#include "fleet/rates.h"
#include "scenario/value.h"

static double in_si(const Point *point, const Key *key, Quantity value, double period)
{
    const Settings *settings = &point->settings;
    if (value.scale == SCALE_SI)
        return value.number;
    if (value.scale == SCALE_PERIOD)
        return value.number * period;
    const double whole = key->units.dimension == WATTS
                             ? fleet_peak_power(point->job_table, &settings->fleet)
                             : settings->run.duration;
    return value.number * whole / 100;
}

void point_store(const Point *point, const Key *key, Quantity value, const Quantity *items,
                 double period, Settings *settings)
{
    if (key->list) {
        item_store(key, in_si(point, key, value, period), settings);
        return;
    }
    if (key->counts_iterations) {
        settings->pause.counts_iterations = value.scale == SCALE_PERIOD;
        period = 1;
    }
    value_store(key, in_si(point, key, value, period), settings);
    for (size_t i = 0; key->type == KEY_LIST && i < (size_t)value.number; i++)
        ((NumberList *)((char *)settings + key->offset))->values[i] =
            in_si(point, key, items[i], period);
    if (key->offset == offsetof(Settings, throttle.cap))
        settings->cap_in_percent = value.scale == SCALE_PERCENT;
    if (key->offset == offsetof(Settings, throttle.band))
        settings->band_in_percent = value.scale == SCALE_PERCENT;
}

Settings controller_settings(const Point *point, size_t controller)
{
    Settings settings = point->settings;
    if (point->site->count == 0)
        return settings;
    const DomainRow *row = point->site->domains[controller].row;
    const double period = settings.fleet.period;
    for (size_t i = 0; i < DOMAIN_KEYS; i++)
        if (row->entries[i].given)
            point_store(point, &row->keys[i], row->entries[i].value, row->entries[i].items, period,
                        &settings);
    for (size_t i = 0; i < point->override_count; i++)
        if (point->overrides[i].key->domain == row->name)
            point_store(point, point->overrides[i].key, point->overrides[i].value, NULL, period,
                        &settings);
    return settings;
}

size_t next_unlike_controller(const Point *point, size_t controller)
{
    const Site *site = point->site;
    size_t next = controller + 1;
    while (next < site->count && site->domains[next].row == site->domains[controller].row)
        next++;
    return next;
}

double point_shortest_period(const Point *point)
{
    const FleetSettings *fleet = &point->settings.fleet;
    if (point->job_table)
        return point->job_table->summary[COLUMN_PERIOD].least;
    return fleet->period / (1 + rates_max_offset(fleet));
}

double point_longest_period(const Point *point)
{
    const Settings *settings = &point->settings;
    double period = point->job_table
                        ? point->job_table->summary[COLUMN_PERIOD].most
                        : settings->fleet.period / (1 - rates_max_offset(&settings->fleet));
    if (isfinite(settings->scatter.timetable))
        period *= 1 + settings->scatter.timetable;
    return (1 + settings->smoother.overhead) * (period / (1 - settings->scatter.detune));
}

double point_total_rate(const Point *point)
{
    const FleetSettings *fleet = &point->settings.fleet;
    return point->job_table ? point->job_table->total_rate : (double)fleet->jobs / fleet->period;
}

double point_mean_stages(const Point *point)
{
    if (keys_give_stages(&point->settings))
        return (double)point->settings.waveform.shares.count;
    return point->job_table ? point->job_table->stage_rate / point->job_table->total_rate : 2;
}

size_t point_clocks(const Point *point)
{
    Stage stages[MAX_LIST];
    ClockSet clocks = point->job_table ? point->job_table->clocks : TWO_LEVEL_CLOCKS;
    if (keys_give_stages(&point->settings))
        waveform_from_lists(&(Waveform){.stages = stages}, &point->settings.waveform, "", &clocks,
                            &(Error){0});
    return clocks.count;
}

LoopTimes point_loop_times(const Point *point)
{
    LoopTimes times = {.shortest_poll = INFINITY, .shortest_delay = INFINITY};
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const Settings own = controller_settings(point, i);
        const double buffer = lesser(own.throttle.delay, own.run.duration) + own.sensor.window;
        if (own.sensor.poll > 0)
            times.shortest_poll = lesser(times.shortest_poll, own.sensor.poll);
        times.shortest_delay = lesser(times.shortest_delay, own.throttle.delay);
        times.longest_buffer = greater(times.longest_buffer, buffer);
        times.any_filter |= own.sensor.lags.count > 0 || own.sensor.window + own.sensor.poll > 0;
    }
    return times;
}

double background_from_file(const Point *point, double from, double until)
{
    const BackgroundSettings *background = &point->settings.background;
    return background->scale *
           curve_mean(point->background, background->start + from, background->start + until);
}
