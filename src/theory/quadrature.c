#include "theory/quadrature.h"

#include "fleet/rates.h"

/* Below this spread, rounding would hide the width of a resonance. */
#define LEAST_SPREAD 1e-9
#define NEGLIGIBLE_WEIGHT 1e-10
#define TRUSTED_SHARE_OF_ARC 0.6

enum { MAX_ARC_NODES = 1024 };

/* Rows of a fleet file may have equal waveforms. */
static int compare_waveforms(const Waveform *a, const Waveform *b)
{
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    for (size_t k = 0; k < a->count; k++) {
        const Stage *ours = &a->stages[k], *theirs = &b->stages[k];
        const double differences[] = {ours->share - theirs->share, ours->level - theirs->level,
                                      ours->susceptibility - theirs->susceptibility};
        for (size_t i = 0; i < COUNT_OF(differences); i++)
            if (differences[i] != 0)
                return differences[i] < 0 ? -1 : 1;
    }
    return 0;
}

static int compare_nodes(const void *first, const void *second)
{
    const QuadratureNode *a = first, *b = second;
    if (a->period != b->period)
        return creal(a->period) < creal(b->period) ? -1 : 1;
    if (a->duty != b->duty)
        return a->duty < b->duty ? -1 : 1;
    if (a->jitter != b->jitter)
        return a->jitter < b->jitter ? -1 : 1;
    return compare_waveforms(a->waveform, b->waveform);
}

static void list_distinct_jobs(Quadrature *quadrature, const Fleet *fleet, size_t jobs)
{
    QuadratureNode *items = quadrature->items;
    for (size_t i = 0; i < jobs; i++)
        items[i] = (QuadratureNode){.weight = of_job(fleet->weight, i),
                                    .period = of_job(fleet->period, i),
                                    .waveform = job_waveform(fleet, i),
                                    .duty = of_job(fleet->duty, i),
                                    .jitter = of_job(fleet->jitter, i)};
    qsort(items, jobs, sizeof *items, compare_nodes);
    double least_jitter = INFINITY;
    for (size_t i = 0; i < jobs; i++) {
        if (items[i].weight == 0)
            continue;
        least_jitter = lesser(least_jitter, items[i].jitter);
        if (quadrature->count > 0 && compare_nodes(&items[quadrature->count - 1], &items[i]) == 0)
            items[quadrature->count - 1].weight += items[i].weight;
        else
            items[quadrature->count++] = items[i];
    }
    quadrature->pole_nodes = quadrature->count;
    /* Jitter moves the poles off the axis. Among many nodes it must move them as far as the floor
       would, or single jobs would pass for instabilities. */
    const double damping = square(TWO_PI * least_jitter) / 2;
    if (quadrature->count > 1)
        quadrature->growth_floor = greater(GROWTH_FLOOR - damping, 0) / fleet->mean_period;
    else if (damping < LEAST_SPREAD)
        quadrature->growth_floor = GROWTH_FLOOR / fleet->mean_period;
}

static void add_offset(Quadrature *quadrature, const FleetSettings *fleet, double complex weight,
                       double complex offset)
{
    quadrature->items[quadrature->count++] =
        (QuadratureNode){.weight = weight,
                         .period = fleet->period / (1 + offset),
                         .waveform = quadrature->fleet->waveforms,
                         .duty = quadrature->fleet->duty.shared,
                         .jitter = fleet->jitter};
}

/* The trapezoid rule in t. Its error falls as e^(-2 pi clearance / spacing), where the clearance is
   from the real rates and from any pole of the density; tanh crowds the nodes towards a cut end. */
static void add_arc(Quadrature *quadrature, const FleetSettings *fleet, double spacing)
{
    const double radius = quadrature->arc_radius;
    for (int node = 0; quadrature->count + 2 <= MAX_ARC_NODES; node++) {
        const double complex along = ctanh(node * spacing + I * quadrature->arc_angle);
        const double complex weight =
            spacing * radius * (1 - along * along) * rates_density(fleet, radius * along);
        if (cabs(weight) < NEGLIGIBLE_WEIGHT &&
            creal(along) * radius > lesser(2 * fleet->spread, radius / 2))
            return;
        add_offset(quadrature, fleet, weight, radius * along);
        if (node > 0)
            add_offset(quadrature, fleet, conj(weight), -conj(radius * along));
    }
}

static void integrate_lorentzian(Quadrature *quadrature, const FleetSettings *fleet)
{
    const double pole_angle = atan(fleet->spread / fleet->cutoff);
    const bool passes_over_pole = pole_angle < PI / 8;
    if (passes_over_pole) {
        const double residue = PI * fleet->spread * creal(rates_density(fleet, 0));
        add_offset(quadrature, fleet, residue, I * fleet->spread);
        quadrature->pole_nodes = 1;
    }
    if (isinf(fleet->cutoff))
        return;
    quadrature->arc_radius = fleet->cutoff;
    quadrature->arc_angle = passes_over_pole ? PI / 4 : pole_angle / 2;
    add_arc(quadrature, fleet, fabs(quadrature->arc_angle - pole_angle) / 3);
}

static void integrate_smooth(Quadrature *quadrature, const FleetSettings *fleet)
{
    /* A normal peak grows as e^(y^2/2) away from the real line, which limits the arc's height. */
    double width = fleet->distribution == RATES_UNIFORM ? INFINITY : fleet->spread;
    if (fleet->distribution == RATES_BIMODAL)
        width *= PEAK_WIDTH;
    quadrature->arc_radius = lesser(rates_max_offset(fleet), 0.999);
    const double widths = width / quadrature->arc_radius;
    quadrature->arc_angle = isinf(width) ? PI / 4 : lesser(atan(3 * widths), PI / 9);
    quadrature->smoothness = lesser(1.2 * widths / tan(quadrature->arc_angle), 1);
    add_arc(quadrature, fleet, lesser(quadrature->arc_angle / 3, 0.36 * widths));
}

/* Detuning leaves a density that has no continuation to follow. Lifting each job off the real rates
   by its distance from the next makes the sum smooth, and three heights extrapolate back down. */
static void integrate_detuned(Quadrature *quadrature, const Fleet *fleet)
{
    static const double extrapolation[] = {3, -3, 1};
    for (size_t i = 1; i + 1 < fleet->count; i++) {
        const double *period = fleet->period.values + i;
        const double lift =
            greater(1.3 * (1 / period[1] - 1 / period[-1]) / 2, LEAST_SPREAD / period[0]);
        for (size_t k = 0; k < COUNT_OF(extrapolation); k++)
            quadrature->items[quadrature->count++] =
                (QuadratureNode){.weight = extrapolation[k] * of_job(fleet->weight, i),
                                 .period = 1 / (1 / period[0] + I * lift * (double)(k + 1)),
                                 .waveform = job_waveform(fleet, i),
                                 .duty = of_job(fleet->duty, i),
                                 .jitter = of_job(fleet->jitter, i)};
    }
    quadrature->stops_at_axis = true;
    /* Jobs that are still all but identical need the floor as identical ones do. */
    if (fleet->period.values[0] <
        (1 + GROWTH_FLOOR / TWO_PI) * fleet->period.values[fleet->count - 1])
        quadrature->growth_floor = GROWTH_FLOOR / fleet->mean_period;
}

Quadrature quadrature_for(const Fleet *fleet, const FleetSettings *settings)
{
    const size_t jobs = fleet->period.values ? fleet->count : 1;
    Quadrature quadrature = {.fleet = fleet,
                             .items =
                                 malloc(max_size(settings->file ? jobs : 3 * jobs, MAX_ARC_NODES) *
                                        sizeof(QuadratureNode)),
                             .smoothness = 1};
    if (!quadrature.items)
        return quadrature;
    if (fleet->period.values && !settings->file)
        integrate_detuned(&quadrature, fleet);
    else if (fleet->period.values || rates_max_offset(settings) < LEAST_SPREAD)
        list_distinct_jobs(&quadrature, fleet, jobs);
    else if (settings->distribution == RATES_LORENTZIAN)
        integrate_lorentzian(&quadrature, settings);
    else
        integrate_smooth(&quadrature, settings);

    double complex total = 0;
    for (size_t i = 0; i < quadrature.count; i++)
        total += quadrature.items[i].weight;
    for (size_t i = 0; i < quadrature.count; i++)
        quadrature.items[i].weight /= creal(total);
    return quadrature;
}

bool quadrature_holds_at(const Quadrature *quadrature, double complex offset)
{
    if (quadrature->stops_at_axis)
        return cimag(offset) <= 0;
    return quadrature->arc_radius == 0 || cimag(catanh(offset / quadrature->arc_radius)) <
                                              TRUSTED_SHARE_OF_ARC * quadrature->arc_angle;
}

double quadrature_depth(const Quadrature *quadrature)
{
    return quadrature->arc_radius * tan(TRUSTED_SHARE_OF_ARC * quadrature->arc_angle);
}
