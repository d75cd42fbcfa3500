/* One point of a sweep: its settings, and the inputs that all points share. */
#pragma once

#include "base/curve.h"
#include "fleet/site.h"

typedef struct {
    const Key *key;
    Quantity value;
} Override;

typedef struct {
    Settings settings;
    const JobTable *job_table; /* NULL without a fleet file */
    const Site *site;          /* empty without domains */
    const Curve *background, *speeds;
    double gain_in_critical; /* the gain's multiple of Kc, until it is resolved; else NaN */
    size_t override_count;
    Override overrides[MAX_SWEEP_AXES]; /* the swept keys of domains, and swept items */
} Point;

/* Stores a key's value, or a list's `items`, in SI units. `period` is what T stands for. */
void point_store(const Point *point, const Key *key, Quantity value, const Quantity *items,
                 double period, Settings *settings);

/* A point has one controller for each domain, or one for the whole fleet. */
static inline size_t point_controllers(const Point *point)
{
    return max_size(point->site->count, 1);
}

/* The point's settings, with the keys that a controller's domain sets in place. */
Settings controller_settings(const Point *point, size_t controller);

/* The next controller whose settings may differ from this one's, for checks that must be quick. */
size_t next_unlike_controller(const Point *point, size_t controller);

/* Bounds on the jobs' periods, which take no time that grows with the fleet. */
double point_shortest_period(const Point *point);
double point_longest_period(const Point *point);

/* Iterations a second, over all jobs. */
double point_total_rate(const Point *point);

/* The mean number of stages in those iterations. */
double point_mean_stages(const Point *point);

/* The clocks that the stages run on. */
size_t point_clocks(const Point *point);

/* The extremes over a point's controllers. */
typedef struct {
    double shortest_poll, shortest_delay;
    double longest_buffer; /* the span of past loads that a delay and a sensor's window hold */
    bool any_filter;
} LoopTimes;

LoopTimes point_loop_times(const Point *point);

/* The power of background.file, scaled, between two times of the run. */
double background_from_file(const Point *point, double from, double until);
