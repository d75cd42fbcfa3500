#include "dde/measure/order_parameters.h"

#include "base/machine.h"
#include "fleet/phase.h"

enum { MAX_PARTS = 64, MIN_PART_JOBS = 64 * ORDER_BATCH, FEWEST_TO_JUDGE = 8 };

/* A ripple with this deviation moves the mean of 200 sparse samples by at most about 0.007. */
#define MAX_SPARSE_DEVIATION 0.045

bool order_parameters_init(OrderParameters *order, const Stepper *stepper)
{
    const ControlTree *tree = stepper->problem->tree;
    const Fleet *fleet = &tree->fleet;
    const size_t harmonics = (size_t)stepper->problem->point->settings.record.harmonics;
    const size_t padded = (fleet->count / ORDER_LANES + 2) * ORDER_LANES;
    *order = (OrderParameters){
        .stepper = stepper,
        .harmonics = harmonics,
        .floor = fleet_order_floor(fleet),
        .twist_re = machine_allocate(2 * padded * sizeof(float)),
        .domain_sums = calloc(tree->controller_count * harmonics, sizeof(double complex)),
        .domain_totals = calloc(tree->controller_count * harmonics, sizeof(double)),
    };
    if (!order->twist_re || !order->domain_sums || !order->domain_totals)
        return false;
    order->twist_im = order->twist_re + padded;
    for (const Group *group = tree->groups; group < tree->groups + tree->group_count; group++) {
        const double delay = tree->controllers[group->leaf].delay;
        for (size_t job = group->jobs.first; job < group->jobs.end; job++)
            order->twist_re[job] = within_cycle(-delay / fleet->period.values[job]);
    }
    memset(order->twist_re + fleet->count, 0, (padded - fleet->count) * sizeof(float));
    phases_to_phasors(order->twist_re, order->twist_im, padded);
    return true;
}

void order_parameters_free(OrderParameters *order)
{
    free(order->twist_re);
    free(order->domain_sums);
    free(order->domain_totals);
}

VECTORISED static void x_to_theta(float *phases, JobBatch batch, const Fleet *fleet, double speed)
{
    if (fleet->duty.values) {
        for (size_t i = 0; i < batch.count; i++)
            phases[i] = (float)move_edge(phases[i], fleet->duty.values[batch.first + i],
                                         steady_duty(fleet, batch.first + i, speed));
        return;
    }
    const double duty = fleet->duty.shared, steady = steady_duty(fleet, 0, speed);
    const float edge = (float)duty, before = (float)(steady / duty);
    const float after = (float)((1 - steady) / (1 - duty));
    for (size_t i = 0; i < batch.count; i++)
        phases[i] = phases[i] < edge ? phases[i] * before : 1 - (1 - phases[i]) * after;
}

static void clear_sums(OrderSums *sums, size_t harmonics)
{
    memset(sums->harmonics, 0, max_size(harmonics, FUSED_HARMONICS) * sizeof *sums->harmonics);
    sums->twisted = 0;
}

static void add_sums(OrderSums *total, const OrderSums *part, size_t harmonics)
{
    for (size_t m = 0; m < harmonics; m++)
        total->harmonics[m] += part->harmonics[m];
    total->twisted += part->twisted;
}

static void sum_part(const OrderParameters *order, size_t group, JobRange jobs, bool twisted,
                     OrderSums *sums)
{
    const Stepper *stepper = order->stepper;
    const Fleet *fleet = &stepper->problem->tree->fleet;
    const double speed = 1 - stepper->problem->tree->groups[group].steady_slowdown;
    _Alignas(32) float theta[ORDER_BATCH], weight[ORDER_BATCH]; /* weights have a mean of 1 */
    for (size_t i = 0; i < min_size(ORDER_BATCH, jobs.end - jobs.first); i++)
        weight[i] = 1;
    clear_sums(sums, order->harmonics);
    for (size_t first = jobs.first; first < jobs.end; first += ORDER_BATCH) {
        const JobBatch batch = {
            .group = group, .first = first, .count = min_size(ORDER_BATCH, jobs.end - first)};
        stepper->method->read_phases_f32(stepper, batch, theta);
        if (speed != 1)
            x_to_theta(theta, batch, fleet, speed);
        for (size_t i = 0; fleet->weight.values && i < batch.count; i++)
            weight[i] = (float)(fleet->weight.values[first + i] * (double)fleet->count);
        for (size_t i = batch.count; i % ORDER_LANES != 0; i++)
            theta[i] = weight[i] = 0;
        const PhaseBatch phases = {.count = batch.count,
                                   .theta = theta,
                                   .weight = weight,
                                   .twist_re = twisted ? order->twist_re + first : NULL,
                                   .twist_im = order->twist_im + first};
        order_add(&phases, order->harmonics, sums);
    }
}

/* Leaves the group's sum in the first of the `parts`. */
static void sum_group(const OrderParameters *order, size_t group, bool twisted, OrderSums *parts)
{
    const Problem *problem = order->stepper->problem;
    const JobRange jobs = problem->tree->groups[group].jobs;
    const size_t total = jobs.end - jobs.first;
    const size_t size =
        max_size(MIN_PART_JOBS, (total / ORDER_BATCH / MAX_PARTS + 1) * ORDER_BATCH);
    const size_t count = (total + size - 1) / size;
    if (count == 1) {
        sum_part(order, group, jobs, twisted, parts);
        return;
    }
#pragma omp parallel for num_threads(problem->context->threads)
    for (size_t i = 0; i < count; i++) {
        const size_t first = jobs.first + i * size;
        sum_part(order, group, (JobRange){first, min_size(first + size, jobs.end)}, twisted,
                 &parts[i]);
    }
    for (size_t i = 1; i < count; i++)
        add_sums(&parts[0], &parts[i], order->harmonics);
}

static void add_to_domains(const OrderParameters *order, size_t leaf, const OrderSums *sums)
{
    const Domain *domains = order->stepper->problem->point->site->domains;
    for (size_t domain = leaf; domain != NO_DOMAIN; domain = domains[domain].parent)
        for (size_t m = 0; m < order->harmonics; m++)
            order->domain_sums[domain * order->harmonics + m] += sums->harmonics[m];
}

void order_parameters_sample(OrderParameters *order, double *r, double weight)
{
    const bool counted = r == NULL;
    const ControlTree *tree = order->stepper->problem->tree;
    const size_t harmonics = order->harmonics;
    const size_t domains = counted ? order->stepper->problem->point->site->count : 0;
    const double jobs = (double)tree->fleet.count;
    OrderSums total, parts[MAX_PARTS];
    clear_sums(&total, harmonics);
    for (size_t group = 0; group < tree->group_count; group++) {
        sum_group(order, group, counted, parts);
        add_sums(&total, parts, harmonics);
        if (domains > 0)
            add_to_domains(order, tree->groups[group].leaf, parts);
    }
    for (size_t m = 0; m < harmonics; m++) {
        const double value = lesser(cabs(total.harmonics[m]) / jobs, 1);
        if (counted)
            running_stats_add(&order->r[m], value, weight);
        else
            r[m] = value;
    }
    if (counted)
        running_stats_add(&order->twisted, lesser(cabs(total.twisted) / jobs, 1), weight);
    for (size_t i = 0; i < domains * harmonics; i++) {
        const double share = tree->controllers[i / harmonics].sum.power.swing / tree->fleet.swing;
        order->domain_totals[i] += weight * lesser(cabs(order->domain_sums[i]) / (jobs * share), 1);
        order->domain_sums[i] = 0;
    }
}

/* What few jobs show by chance is no reason for more samples. */
bool order_varies_much(const OrderParameters *order)
{
    const double tolerable = square(greater(MAX_SPARSE_DEVIATION, order->floor));
    for (size_t m = 0; m < order->harmonics; m++)
        if (order->r[m].weight >= FEWEST_TO_JUDGE &&
            order->r[m].squares > tolerable * order->r[m].weight)
            return true;
    return false;
}
