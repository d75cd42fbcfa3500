/* The power limit for each GPU that gives most throughput from a fixed budget, after Ardestani et
   al. (Meta, arXiv:2605.24461): a lower limit slows each GPU, but fits more of them. */
#include "base/roots.h"
#include "model/model.h"

#include <gsl/gsl_spline.h>

#define MAX_GPUS 1e8

enum { THROUGHPUT, LIMIT, GAIN, GPUS, SPEED, VARIABLES };
enum { AT_LOWEST = 1 << 0, FALLS = 1 << 1 };
enum { CURVE_STEPS = 100 };

static AxisValues limits_of(const Point *point)
{
    const Knot *first = point->speeds->knots, *last = first + point->speeds->count - 1;
    return (AxisValues){.count = CURVE_STEPS + 1, .from = first->x, .to = last->x};
}

static const Axis limit_axis = {"limit", "W", "power limit of a GPU", .listing = limits_of};

static const Variable variables[VARIABLES] = {
    [THROUGHPUT] = {"provision_throughput", "1", "throughput over that at the highest limit",
                    .axes = {&limit_axis}},
    [LIMIT] = {"provision_limit", "W", "best limit", .headline = true},
    [GAIN] = {"provision_gain", "1", "throughput gained over the highest limit", .headline = true},
    [GPUS] = {"provision_gpus_fitted", "1", "GPUs at the best limit", .headline = true},
    [SPEED] = {"provision_speed", "1", "speed of a GPU there", .headline = true},
};

static const char *const cautions[] = {
    "at the lowest limit: the curve is never extrapolated, so a lower one may be better still",
    "curve falls: somewhere a higher limit gives less speed; check the measurements",
    NULL,
};

/* What the budget leaves for the GPUs and their hosts, by plan. */
static double usable(const ProvisionSettings *provision)
{
    return provision->budget / (provision->facility_factor * provision->measured_draw);
}

/* The margin forgives rounding, so that a limit worked out for some number of GPUs fits them. */
static double gpus_at(const ProvisionSettings *provision, double limit)
{
    const double fit = floor(usable(provision) / (limit + provision->host_power) * (1 + 1e-13));
    return provision->gpus == NO_INTEGER ? fit : lesser(fit, (double)provision->gpus);
}

typedef struct {
    const ProvisionSettings *provision;
    const gsl_spline *speed;
    AxisValues limits;       /* that the curve covers */
    double best, throughput; /* the best limit so far, and its throughput */
} LimitSearch;

/* Steffen's (1990) cubic never leaves the range of the two points beside it. */
static gsl_spline *spline_through(const Curve *curve)
{
    gsl_use_status_codes();
    double *x = calloc(2 * curve->count, sizeof *x);
    if (!x)
        return NULL;
    for (size_t i = 0; i < curve->count; i++) {
        x[i] = curve->knots[i].x;
        x[curve->count + i] = curve->knots[i].y;
    }
    gsl_spline *spline =
        gsl_spline_alloc(curve->count > 2 ? gsl_interp_steffen : gsl_interp_linear, curve->count);
    if (spline && gsl_spline_init(spline, x, x + curve->count, curve->count) != 0) {
        gsl_spline_free(spline);
        spline = NULL;
    }
    free(x);
    return spline;
}

static double throughput_at(const LimitSearch *search, double limit)
{
    limit = clamp(limit, search->limits.from, search->limits.to);
    return gpus_at(search->provision, limit) * gsl_spline_eval(search->speed, limit, NULL);
}

static void try_limit(LimitSearch *search, double limit)
{
    const ProvisionSettings *provision = search->provision;
    limit = clamp(limit, search->limits.from, search->limits.to);
    const double throughput = throughput_at(search, limit);
    if ((provision->gpus == NO_INTEGER || gpus_at(provision, limit) == (double)provision->gpus) &&
        throughput > search->throughput) {
        search->best = limit;
        search->throughput = throughput;
    }
}

/* With the number of GPUs fixed, the speed is monotonic between the curve's points. So the best
   limit is one of those, or the highest at which some number still fits. */
static void find_best(LimitSearch *search, const Curve *curve)
{
    const ProvisionSettings *provision = search->provision;
    for (size_t i = 0; i < curve->count; i++)
        try_limit(search, curve->knots[i].x);
    const int64_t most = (int64_t)gpus_at(provision, search->limits.from);
    const int64_t fewest =
        provision->gpus == NO_INTEGER ? (int64_t)gpus_at(provision, search->limits.to) : most;
    for (int64_t gpus = most; gpus >= fewest; gpus--)
        try_limit(search, usable(provision) / (double)gpus - provision->host_power);
}

static bool provision_solve(const Point *point, ContinuationState *continuation,
                            const Context *context, ModelOutput *output, Error *error)
{
    (void)continuation;
    (void)context;
    const ProvisionSettings *provision = &point->settings.provision;
    const Curve *curve = point->speeds;
    const AxisValues limits = limits_of(point);
    gsl_spline *speed = spline_through(curve);
    if (!speed)
        return OUT_OF_MEMORY(error);
    LimitSearch search = {
        .provision = provision, .speed = speed, .limits = limits, .best = limits.from};
    find_best(&search, curve);

    double **values = output->values;
    const double reference = throughput_at(&search, limits.to);
    for (size_t i = 0; i < limits.count; i++)
        values[THROUGHPUT][i] = throughput_at(&search, axis_values_at(limits, i)) / reference;
    *values[LIMIT] = search.best;
    *values[GAIN] = search.throughput / reference - 1;
    *values[GPUS] = gpus_at(provision, search.best);
    *values[SPEED] = gsl_spline_eval(speed, search.best, NULL);
    if (provision->gpus == NO_INTEGER && search.best < limits.to &&
        *values[GPUS] == gpus_at(provision, limits.from))
        output->cautions |= AT_LOWEST;
    for (size_t i = 1; i < curve->count; i++)
        output->cautions |= curve->knots[i].y < curve->knots[i - 1].y ? FALLS : 0;
    gsl_spline_free(speed);
    return true;
}

static bool provision_check(const Point *point, Error *error)
{
    const ProvisionSettings *provision = &point->settings.provision;
    const AxisValues limits = limits_of(point);
    const double most = gpus_at(provision, limits.from);
    if (gpus_at(provision, limits.to) < 1)
        return REFUSE(error, "provision.budget (%s) fits no GPU at the highest limit (%s)",
                      format_value(provision->budget, "W").text, format_value(limits.to, "W").text);
    if (provision->gpus != NO_INTEGER && most < (double)provision->gpus)
        return REFUSE(
            error,
            "provision.budget fits %.0f GPUs at the lowest limit (%s), not provision.gpus (%lld)",
            most, format_value(limits.from, "W").text, (long long)provision->gpus);
    if (most > MAX_GPUS)
        return REFUSE(error, "provision.budget fits %.3g GPUs; the limit is %g", most, MAX_GPUS);
    return true;
}

static Cost provision_cost(const Point *point)
{
    const double gpus = gpus_at(&point->settings.provision, limits_of(point).from);
    return (Cost){.seconds = 5e-6 + 10e-9 * gpus, .bytes = 1e4};
}

const Model provision_model = {
    .name = "provision",
    .revision = 1,
    .variables = variables,
    .variable_count = VARIABLES,
    .cautions = cautions,
    .check = provision_check,
    .cost = provision_cost,
    .solve = provision_solve,
};
