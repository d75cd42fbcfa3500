#include "dde/measure/order_parameters.h"

#include "base/machine.h"
#include "fleet/baseline.h"
#include "fleet/phase.h"

enum { MAX_PARTS = 64, MIN_PART_JOBS = 64 * ORDER_BATCH };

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
        .domain_weights = calloc(tree->controller_count, sizeof(double)),
    };
    if (!order->twist_re || !order->domain_sums || !order->domain_totals || !order->domain_weights)
        return false;
    order->twist_im = order->twist_re + padded;
    for (const Group *group = tree->groups; group < tree->groups + tree->group_count; group++) {
        const double delay = tree->controllers[group->leaf].delay;
        for (size_t job = group->jobs.first; job < group->jobs.end; job++)
            order->twist_re[job] = job_twist(fleet, job, delay);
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
    free(order->domain_weights);
}

static void staged_x_to_theta(float *phases, JobBatch batch, const Fleet *fleet, double speed)
{
    StageBounds bounds;
    for (size_t i = 0; i < batch.count; i++) {
        const size_t job = batch.first + i;
        if (i == 0 || fleet->duty.values)
            job_stage_bounds(&bounds, fleet, job, job_waveform(fleet, job), speed);
        phases[i] = (float)theta_of(&bounds, phases[i]);
    }
}

ALWAYS_INLINE double steady_duty(const Fleet *fleet, size_t job, double speed)
{
    return steady_share(two_levels, of_job(fleet->duty, job), speed,
                        job_stretch(fleet, job, &two_level_waveform, speed));
}

ThetaMap shared_theta_map(const Fleet *fleet, double speed)
{
    const double duty = fleet->duty.shared, steady = steady_duty(fleet, 0, speed);
    return (ThetaMap){.edge = (float)duty,
                      .before = (float)(steady / duty),
                      .after = (float)((1 - steady) / (1 - duty))};
}

VECTORISED static void x_to_theta(float *phases, JobBatch batch, const Fleet *fleet, double speed)
{
    if (!fleet->is_two_level) {
        staged_x_to_theta(phases, batch, fleet, speed);
        return;
    }
    if (fleet->duty.values) {
        for (size_t i = 0; i < batch.count; i++) {
            const double x[] = {0, fleet->duty.values[batch.first + i]};
            const double theta[] = {0, steady_duty(fleet, batch.first + i, speed)};
            phases[i] = (float)map_phase(phases[i], x, theta, 2);
        }
        return;
    }
    const ThetaMap map = shared_theta_map(fleet, speed);
    for (size_t i = 0; i < batch.count; i++)
        phases[i] = mapped_theta(map, phases[i]);
}

static void clear_sums(OrderSums *sums, size_t harmonics)
{
    memset(sums->harmonics, 0, max_size(harmonics, FUSED_HARMONICS) * sizeof *sums->harmonics);
    sums->twisted = sums->weight = 0;
}

static void add_sums(OrderSums *total, const OrderSums *part, size_t harmonics)
{
    for (size_t m = 0; m < harmonics; m++)
        total->harmonics[m] += part->harmonics[m];
    total->twisted += part->twisted;
    total->weight += part->weight;
}

/* Gives the jobs at rest no weight, and returns the sum of the others'. */
static double weigh_iterating(const Problem *problem, JobBatch batch, float *weight)
{
    const Fleet *fleet = &problem->tree->fleet;
    double total = 0;
    for (size_t i = 0; i < batch.count; i++) {
        const bool iterates = problem_activity(problem, batch.first + i) == ITERATING;
        weight[i] =
            (float)(iterates * of_job(fleet->weight, batch.first + i) * (double)fleet->count);
        total += weight[i];
    }
    return total;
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
        if (fleet->schedule.is_used)
            sums->weight += weigh_iterating(stepper->problem, batch, weight);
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
    for (size_t domain = leaf; domain != NO_DOMAIN; domain = domains[domain].parent) {
        order->domain_weights[domain] += sums->weight;
        for (size_t m = 0; m < order->harmonics; m++)
            order->domain_sums[domain * order->harmonics + m] += sums->harmonics[m];
    }
}

static double order_of(double complex sum, double weight)
{
    return weight > 0 ? lesser(cabs(sum) / weight, 1) : 0;
}

static void count_domains(OrderParameters *order, size_t domains, double sample_weight)
{
    const ControlTree *tree = order->stepper->problem->tree;
    for (size_t domain = 0; domain < domains; domain++) {
        const double share = tree->controllers[domain].sum.power.swing / tree->fleet.swing;
        const double weight = tree->fleet.schedule.is_used ? order->domain_weights[domain]
                                                           : (double)tree->fleet.count * share;
        for (size_t i = domain * order->harmonics; i < (domain + 1) * order->harmonics; i++) {
            order->domain_totals[i] += sample_weight * order_of(order->domain_sums[i], weight);
            order->domain_sums[i] = 0;
        }
        order->domain_weights[domain] = 0;
    }
}

void order_parameters_sample(OrderParameters *order, double *r, double weight)
{
    const bool counted = r == NULL;
    const ControlTree *tree = order->stepper->problem->tree;
    const size_t harmonics = order->harmonics;
    const size_t domains = counted ? order->stepper->problem->point->site->count : 0;
    OrderSums total, parts[MAX_PARTS];
    clear_sums(&total, harmonics);
    for (size_t group = 0; group < tree->group_count; group++) {
        sum_group(order, group, counted, parts);
        add_sums(&total, parts, harmonics);
        if (domains > 0)
            add_to_domains(order, tree->groups[group].leaf, parts);
    }
    const double jobs = tree->fleet.schedule.is_used ? total.weight : (double)tree->fleet.count;
    for (size_t m = 0; m < harmonics; m++) {
        const double value = order_of(total.harmonics[m], jobs);
        if (counted)
            running_stats_add(&order->r[m], value, weight);
        else
            r[m] = value;
    }
    if (counted)
        running_stats_add(&order->twisted, order_of(total.twisted, jobs), weight);
    count_domains(order, domains, weight);
}

bool order_varies_much(const OrderParameters *order)
{
    for (size_t m = 0; m < order->harmonics; m++)
        if (order_ripples(&order->r[m], order->floor))
            return true;
    return false;
}
