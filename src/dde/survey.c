#include "dde/survey.h"

#include "base/machine.h"
#include "fleet/phase.h"
#include "signal/order.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SHARES = 64, LEAST_SHARE = 64 * ORDER_BATCH };

bool survey_start(Survey *survey, const Stepper *stepper, const Problem *problem,
                  size_t domain_sums)
{
    const ControlTree *tree = problem->tree;
    const Fleet *fleet = &tree->fleet;
    const size_t room = (fleet->count / ORDER_LANES + 2) * ORDER_LANES;
    *survey = (Survey){stepper, problem, machine_allocate(2 * room * sizeof(float)),
                       .domain_sums = calloc(domain_sums + 1, sizeof(double complex))};
    if (!survey->twist_re || !survey->domain_sums)
        return false;
    survey->twist_im = survey->twist_re + room;
    for (const Group *group = tree->groups; group < tree->groups + tree->group_count; group++) {
        const double delay = tree->controllers[group->bench.leaf].delay;
        for (size_t job = group->bench.jobs.first; job < group->bench.jobs.end; job++)
            survey->twist_re[job] = within_cycle(-delay / fleet->period.values[job]);
    }
    memset(survey->twist_re + fleet->count, 0, (room - fleet->count) * sizeof(float));
    turn_into_phasors(survey->twist_re, survey->twist_im, room);
    return true;
}

void survey_free(Survey *survey)
{
    free(survey->twist_re);
    free(survey->domain_sums);
}

VECTORISED static void remap(float *phases, size_t first, size_t count, const Fleet *fleet,
                             double speed)
{
    if (fleet->duty.values) {
        for (size_t i = 0; i < count; i++)
            phases[i] = (float)move_edge(phases[i], fleet->duty.values[first + i],
                                         steady_duty(fleet, first + i, speed));
        return;
    }
    const double duty = fleet->duty.shared, steady = steady_duty(fleet, 0, speed);
    const float edge = (float)duty, before = (float)(steady / duty),
                after = (float)((1 - steady) / (1 - duty));
    for (size_t i = 0; i < count; i++)
        phases[i] = phases[i] < edge ? phases[i] * before : 1 - (1 - phases[i]) * after;
}

static void clear_sums(OrderSums *sums, size_t harmonics)
{
    memset(sums->harmonics, 0, max_size(harmonics, 4) * sizeof *sums->harmonics);
    sums->twisted = 0;
}

static void sum_share(const Survey *survey, size_t group, size_t first, size_t end,
                      size_t harmonics, bool twisted, OrderSums *sums)
{
    const ControlTree *tree = survey->problem->tree;
    const Fleet *fleet = &tree->fleet;
    const double speed = 1 - tree->groups[group].steady_slowdown;
    _Alignas(32) float theta[ORDER_BATCH], weight[ORDER_BATCH]; /* weights have a mean of 1 */
    for (size_t i = 0; i < min_size(ORDER_BATCH, end - first); i++)
        weight[i] = 1;
    clear_sums(sums, harmonics);
    for (; first < end; first += ORDER_BATCH) {
        const size_t count = min_size(ORDER_BATCH, end - first);
        survey->stepper->method->glance(survey->stepper, group, first, count, theta);
        if (speed != 1)
            remap(theta, first, count, fleet, speed);
        for (size_t i = 0; fleet->weight.values && i < count; i++)
            weight[i] = (float)(fleet->weight.values[first + i] * (double)fleet->count);
        for (size_t i = count; i % ORDER_LANES != 0; i++)
            theta[i] = weight[i] = 0;
        order_add(&(PhaseBatch){count, theta, weight, twisted ? survey->twist_re + first : NULL,
                                survey->twist_im + first},
                  harmonics, sums);
    }
}

static void add_sums(OrderSums *total, const OrderSums *part, size_t harmonics)
{
    for (size_t m = 0; m < harmonics; m++)
        total->harmonics[m] += part->harmonics[m];
    total->twisted += part->twisted;
}

static void sum_group(const Survey *survey, size_t group, size_t harmonics, bool twisted,
                      OrderSums *sums)
{
    const JobRange jobs = survey->problem->tree->groups[group].bench.jobs;
    const size_t count = jobs.end - jobs.first;
    const size_t share =
        max_size(LEAST_SHARE, (count / ORDER_BATCH / MAX_SHARES + 1) * ORDER_BATCH);
    const size_t shares = (count + share - 1) / share;
    if (shares > 1) {
#pragma omp parallel for num_threads(survey->problem->context->threads)
        for (size_t i = 0; i < shares; i++)
            sum_share(survey, group, jobs.first + i * share,
                      jobs.first + min_size((i + 1) * share, count), harmonics, twisted, &sums[i]);
    } else {
        sum_share(survey, group, jobs.first, jobs.end, harmonics, twisted, &sums[0]);
    }
    for (size_t i = 1; i < shares; i++)
        add_sums(&sums[0], &sums[i], harmonics);
}

static void credit_domains(const Survey *survey, size_t group, const OrderSums *sums,
                           size_t harmonics)
{
    const Domain *domains = survey->problem->point->site->domains;
    for (size_t domain = survey->problem->tree->groups[group].bench.leaf; domain != NO_DOMAIN;
         domain = domains[domain].parent)
        for (size_t m = 0; m < harmonics; m++)
            survey->domain_sums[domain * harmonics + m] += sums->harmonics[m];
}

void survey_order(const Survey *survey, size_t harmonics, double *r, double *twisted,
                  double *domain_r)
{
    const ControlTree *tree = survey->problem->tree;
    const double jobs = (double)tree->fleet.count;
    OrderSums total, shares[MAX_SHARES];
    clear_sums(&total, harmonics);
    for (size_t group = 0; group < tree->group_count; group++) {
        sum_group(survey, group, harmonics, twisted, shares);
        add_sums(&total, shares, harmonics);
        if (domain_r)
            credit_domains(survey, group, shares, harmonics);
    }
    for (size_t m = 0; m < harmonics; m++)
        r[m] = lesser(cabs(total.harmonics[m]) / jobs, 1);
    if (twisted)
        *twisted = lesser(cabs(total.twisted) / jobs, 1);
    for (size_t i = 0; domain_r && i < tree->controller_count * harmonics; i++) {
        const double share = tree->controllers[i / harmonics].feed.supply.swing / tree->fleet.swing;
        domain_r[i] += lesser(cabs(survey->domain_sums[i]) / (jobs * share), 1);
        survey->domain_sums[i] = 0;
    }
}
