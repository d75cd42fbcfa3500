#include "dde/survey.h"

#include "fleet/phase.h"
#include "fleet/smoother.h"
#include "signal/order.h"

#include <string.h>

enum { MAX_SHARES = 64, LEAST_SHARE = 64 * ORDER_BATCH };

typedef struct {
    double complex harmonics[MAX_HARMONICS], twisted;
} Sums;

VECTORISED static void remap(double *phases, size_t first, size_t count, const Fleet *fleet,
                             double speed)
{
    if (fleet->duty.values) {
        for (size_t i = 0; i < count; i++)
            phases[i] = move_edge(phases[i], fleet->duty.values[first + i],
                                  steady_duty(fleet, first + i, speed));
        return;
    }
    const double duty = fleet->duty.shared, steady = steady_duty(fleet, 0, speed);
    for (size_t i = 0; i < count; i++)
        phases[i] = move_edge(phases[i], duty, steady);
}

VECTORISED static void wrap(float *wrapped, const double *theta, size_t count)
{
    for (size_t i = 0; i < count; i++)
        wrapped[i] = (float)theta[i] - 0.5F; /* turning every job alike changes no r */
}

VECTORISED static void twist(float *twisted, const double *theta, size_t count,
                             const double *period, double delay)
{
    for (size_t i = 0; i < count; i++)
        twisted[i] = within_cycle(theta[i] - delay / period[i]);
}

static void sum_share(const Survey *survey, size_t group, size_t first, size_t end,
                      size_t harmonics, bool twisted, Sums *sums)
{
    const Network *network = survey->problem->network;
    const Fleet *fleet = &network->fleet;
    const double speed = 1 - network->groups[group].steady_slowdown;
    const double delay = network->controllers[network->groups[group].bench.leaf].delay;
    double theta[ORDER_BATCH];
    float wrapped[ORDER_BATCH], weight[ORDER_BATCH]; /* weights have a mean of 1 */
    for (size_t i = 0; i < min_size(ORDER_BATCH, end - first); i++)
        weight[i] = 1;
    memset(sums->harmonics, 0, harmonics * sizeof *sums->harmonics);
    sums->twisted = 0;

    for (; first < end; first += ORDER_BATCH) {
        const size_t count = min_size(ORDER_BATCH, end - first);
        survey->stepper->method->read(survey->stepper, group, first, count, theta, NULL);
        if (speed != 1)
            remap(theta, first, count, fleet, speed);
        for (size_t i = 0; fleet->weight.values && i < count; i++)
            weight[i] = (float)(fleet->weight.values[first + i] * (double)fleet->count);
        for (size_t i = count; i % ORDER_LANES != 0; i++)
            wrapped[i] = weight[i] = 0;

        wrap(wrapped, theta, count);
        order_add(wrapped, weight, count, harmonics, sums->harmonics);
        if (twisted) {
            twist(wrapped, theta, count, fleet->period.values + first, delay);
            order_add(wrapped, weight, count, 1, &sums->twisted);
        }
    }
}

static void add_sums(Sums *total, const Sums *part, size_t harmonics)
{
    for (size_t m = 0; m < harmonics; m++)
        total->harmonics[m] += part->harmonics[m];
    total->twisted += part->twisted;
}

static void sum_group(const Survey *survey, size_t group, size_t harmonics, bool twisted,
                      Sums *sums)
{
    const JobRange jobs = survey->problem->network->groups[group].bench.jobs;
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

static void credit_domains(const Survey *survey, size_t group, const Sums *sums, size_t harmonics)
{
    const Domain *domains = survey->problem->point->site->domains;
    for (size_t domain = survey->problem->network->groups[group].bench.leaf; domain != NO_DOMAIN;
         domain = domains[domain].parent)
        for (size_t m = 0; m < harmonics; m++)
            survey->domain_sums[domain * harmonics + m] += sums->harmonics[m];
}

void survey_order(const Survey *survey, size_t harmonics, double *r, double *twisted,
                  double *domain_r)
{
    const Network *network = survey->problem->network;
    const double jobs = (double)network->fleet.count;
    Sums total, shares[MAX_SHARES];
    memset(total.harmonics, 0, harmonics * sizeof *total.harmonics);
    total.twisted = 0;
    for (size_t group = 0; group < network->group_count; group++) {
        sum_group(survey, group, harmonics, twisted, shares);
        add_sums(&total, shares, harmonics);
        if (domain_r)
            credit_domains(survey, group, shares, harmonics);
    }
    for (size_t m = 0; m < harmonics; m++)
        r[m] = lesser(cabs(total.harmonics[m]) / jobs, 1);
    if (twisted)
        *twisted = lesser(cabs(total.twisted) / jobs, 1);
    for (size_t i = 0; domain_r && i < network->controller_count * harmonics; i++) {
        const double share =
            network->controllers[i / harmonics].feed.supply.swing / network->fleet.swing;
        domain_r[i] += lesser(cabs(survey->domain_sums[i]) / (jobs * share), 1);
        survey->domain_sums[i] = 0;
    }
}

static void add_batch(const Survey *survey, size_t group, size_t first, size_t count,
                      Headway *headway, double *cycles)
{
    const Network *network = survey->problem->network;
    const Fleet *fleet = &network->fleet;
    double x[ORDER_BATCH], done[ORDER_BATCH], total = 0, seconds = 0;
    survey->stepper->method->read(survey->stepper, group, first, count, x, done);
    for (size_t i = 0; i < count; i++) {
        done[i] += x[i];
        const double weighted = of_job(fleet->weight, first + i) * done[i];
        total += weighted;
        seconds += weighted * of_job(fleet->nominal, first + i);
    }
    headway->cycles += total;
    headway->seconds += seconds;
    headway->by_priority[network->groups[group].bench.priority] += seconds;
    for (size_t i = 0; fleet->filler > 0 && i < count; i++) {
        const size_t job = first + i;
        const double duty = of_job(fleet->duty, job);
        const double computed =
            ((done[i] - x[i]) * duty + lesser(x[i], duty)) * of_job(fleet->period, job);
        headway->drawn += of_job(fleet->draw, job) * computed;
        headway->filled += job_filler(fleet, job) / fleet->filler * computed;
    }
    if (cycles)
        memcpy(cycles + first, done, count * sizeof *done);
}

Headway survey_headway(const Survey *survey, double *cycles)
{
    const Network *network = survey->problem->network;
    Headway headway = {0};
    for (size_t group = 0; group < network->group_count; group++) {
        const JobRange jobs = network->groups[group].bench.jobs;
        for (size_t first = jobs.first; first < jobs.end; first += ORDER_BATCH)
            add_batch(survey, group, first, min_size(ORDER_BATCH, jobs.end - first), &headway,
                      cycles);
    }
    return headway;
}

Headway headway_since(Headway now, const Headway *then)
{
    now.cycles -= then->cycles;
    now.seconds -= then->seconds;
    now.drawn -= then->drawn;
    now.filled -= then->filled;
    for (size_t i = 0; i < MAX_PRIORITIES; i++)
        now.by_priority[i] -= then->by_priority[i];
    return now;
}

void survey_power(const Survey *survey, double *power)
{
    const Network *network = survey->problem->network;
    const Fleet *fleet = &network->fleet;
    const Stepper *stepper = survey->stepper;
    double x[ORDER_BATCH] = {0};
    for (size_t group = 0; group < network->group_count; group++) {
        const JobRange jobs = network->groups[group].bench.jobs;
        const double share =
            draw_at(network->groups[group].draw, 1 - stepper->method->slowdown(stepper, group));
        for (size_t job = jobs.first; job < jobs.end; job++) {
            const size_t i = (job - jobs.first) % ORDER_BATCH;
            if (i == 0)
                stepper->method->read(stepper, group, job, min_size(ORDER_BATCH, jobs.end - job), x,
                                      NULL);
            const double low = of_job(fleet->low, job) + job_filler(fleet, job);
            power[fleet->origin ? fleet->origin[job] : job] =
                x[i] < of_job(fleet->duty, job) ? low + (of_job(fleet->high, job) - low) * share
                                                : low;
        }
    }
}
