#include "theory/cohorts.h"

#include "fleet/rates.h"

#include <math.h>
#include <stdlib.h>

/* Below this spread, rounding would hide the width of a resonance. */
#define LEAST_SPREAD 1e-9
#define NEGLIGIBLE_WEIGHT 1e-10
#define TRUSTED_SHARE_OF_ARC 0.6

enum { MAX_ARC_NODES = 1024 };

static int compare_kinds(const void *first, const void *second)
{
    const Cohort *a = first, *b = second;
    const double order = a->period != b->period ? creal(a->period - b->period)
                         : a->duty != b->duty   ? a->duty - b->duty
                                                : a->jitter - b->jitter;
    return (order > 0) - (order < 0);
}

static void list_kinds(Cohorts *cohorts, const Fleet *fleet, size_t jobs)
{
    Cohort *items = cohorts->items;
    for (size_t i = 0; i < jobs; i++)
        items[i] = (Cohort){of_job(fleet->weight, i), of_job(fleet->period, i),
                            of_job(fleet->duty, i), of_job(fleet->jitter, i)};
    qsort(items, jobs, sizeof *items, compare_kinds);
    double least_jitter = INFINITY;
    for (size_t i = 0; i < jobs; i++) {
        if (items[i].weight == 0)
            continue;
        least_jitter = lesser(least_jitter, items[i].jitter);
        if (cohorts->count > 0 && compare_kinds(&items[cohorts->count - 1], &items[i]) == 0)
            items[cohorts->count - 1].weight += items[i].weight;
        else
            items[cohorts->count++] = items[i];
    }
    cohorts->real_kinds = cohorts->count;
    /* Jitter moves the poles off the axis. Among many kinds it must move them as far as the floor
       would, or single jobs would pass for instabilities. */
    const double damping = square(TWO_PI * least_jitter) / 2;
    if (cohorts->count > 1)
        cohorts->growth_floor = greater(GROWTH_FLOOR - damping, 0) / fleet->mean_period;
    else if (damping < LEAST_SPREAD)
        cohorts->growth_floor = GROWTH_FLOOR / fleet->mean_period;
}

static void add_offset(Cohorts *cohorts, const FleetSettings *fleet, double complex weight,
                       double complex offset)
{
    cohorts->items[cohorts->count++] =
        (Cohort){weight, fleet->period / (1 + offset), fleet->duty, fleet->jitter};
}

/* The trapezoid rule in t. Its error falls as e^(-2 pi clearance / spacing), where the clearance is
   from the real rates and from any pole of the density; tanh crowds the nodes towards a cut end. */
static void add_arc(Cohorts *cohorts, const FleetSettings *fleet, double spacing)
{
    const double radius = cohorts->arc_radius;
    for (int node = 0; cohorts->count + 2 <= MAX_ARC_NODES; node++) {
        const double complex along = ctanh(node * spacing + I * cohorts->arc_angle);
        const double complex weight =
            spacing * radius * (1 - along * along) * rates_density(fleet, radius * along);
        if (cabs(weight) < NEGLIGIBLE_WEIGHT &&
            creal(along) * radius > lesser(2 * fleet->spread, radius / 2))
            return;
        add_offset(cohorts, fleet, weight, radius * along);
        if (node > 0)
            add_offset(cohorts, fleet, conj(weight), -conj(radius * along));
    }
}

static void integrate_lorentzian(Cohorts *cohorts, const FleetSettings *fleet)
{
    const double pole_angle = atan(fleet->spread / fleet->cutoff);
    const bool passes_over_pole = pole_angle < PI / 8;
    if (passes_over_pole) {
        const double residue = PI * fleet->spread * creal(rates_density(fleet, 0));
        add_offset(cohorts, fleet, residue, I * fleet->spread);
        cohorts->real_kinds = 1;
    }
    if (isinf(fleet->cutoff))
        return;
    cohorts->arc_radius = fleet->cutoff;
    cohorts->arc_angle = passes_over_pole ? PI / 4 : pole_angle / 2;
    add_arc(cohorts, fleet, fabs(cohorts->arc_angle - pole_angle) / 3);
}

static void integrate_smooth(Cohorts *cohorts, const FleetSettings *fleet)
{
    /* A normal peak grows as e^(y^2/2) away from the real line, which limits the arc's height. */
    const double width = fleet->distribution == RATES_UNIFORM   ? INFINITY
                         : fleet->distribution == RATES_BIMODAL ? PEAK_WIDTH * fleet->spread
                                                                : fleet->spread;
    cohorts->arc_radius = lesser(rates_reach(fleet), 0.999);
    const double widths = width / cohorts->arc_radius;
    cohorts->arc_angle = isinf(width) ? PI / 4 : lesser(atan(3 * widths), PI / 9);
    cohorts->smoothness = lesser(1.2 * widths / tan(cohorts->arc_angle), 1);
    add_arc(cohorts, fleet, lesser(cohorts->arc_angle / 3, 0.36 * widths));
}

/* Detuning leaves a density that has no continuation to follow. Lifting each job off the real rates
   by its distance from the next makes the sum smooth, and three heights extrapolate back down. */
static void integrate_detuned(Cohorts *cohorts, const Fleet *fleet)
{
    static const double extrapolation[] = {3, -3, 1};
    for (size_t i = 1; i + 1 < fleet->count; i++) {
        const double *period = fleet->period.values + i;
        const double lift =
            greater(1.3 * (1 / period[1] - 1 / period[-1]) / 2, LEAST_SPREAD / period[0]);
        for (size_t k = 0; k < COUNT_OF(extrapolation); k++)
            cohorts->items[cohorts->count++] =
                (Cohort){extrapolation[k] * of_job(fleet->weight, i),
                         1 / (1 / period[0] + I * lift * (double)(k + 1)), of_job(fleet->duty, i),
                         of_job(fleet->jitter, i)};
    }
    cohorts->stops_at_axis = true;
    /* Jobs that are still all but identical need the floor as identical ones do. */
    if (fleet->period.values[0] <
        (1 + GROWTH_FLOOR / TWO_PI) * fleet->period.values[fleet->count - 1])
        cohorts->growth_floor = GROWTH_FLOOR / fleet->mean_period;
}

Cohorts cohorts_of(const Fleet *fleet, const FleetSettings *settings)
{
    const size_t jobs = fleet->period.values ? fleet->count : 1;
    Cohorts cohorts = {
        .items = malloc(max_size(settings->file ? jobs : 3 * jobs, MAX_ARC_NODES) * sizeof(Cohort)),
        .smoothness = 1};
    if (!cohorts.items)
        return cohorts;
    if (fleet->period.values && !settings->file)
        integrate_detuned(&cohorts, fleet);
    else if (fleet->period.values || rates_reach(settings) < LEAST_SPREAD)
        list_kinds(&cohorts, fleet, jobs);
    else if (settings->distribution == RATES_LORENTZIAN)
        integrate_lorentzian(&cohorts, settings);
    else
        integrate_smooth(&cohorts, settings);

    double complex total = 0;
    for (size_t i = 0; i < cohorts.count; i++)
        total += cohorts.items[i].weight;
    for (size_t i = 0; i < cohorts.count; i++)
        cohorts.items[i].weight /= creal(total);
    return cohorts;
}

bool cohorts_hold_at(const Cohorts *cohorts, double complex offset)
{
    if (cohorts->stops_at_axis)
        return cimag(offset) <= 0;
    return cohorts->arc_radius == 0 ||
           cimag(catanh(offset / cohorts->arc_radius)) < TRUSTED_SHARE_OF_ARC * cohorts->arc_angle;
}

double cohorts_depth(const Cohorts *cohorts)
{
    return cohorts->arc_radius * tan(TRUSTED_SHARE_OF_ARC * cohorts->arc_angle);
}
