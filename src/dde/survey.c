#include "dde/survey.h"

#include "fleet/phase.h"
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

static void sum_share(const Survey *survey, size_t first, size_t end, size_t harmonics,
                      bool twisted, Sums *sums)
{
    const Fleet *fleet = survey->problem->fleet;
    double theta[ORDER_BATCH];
    float wrapped[ORDER_BATCH], weight[ORDER_BATCH]; /* weights have a mean of 1 */
    for (size_t i = 0; i < min_size(ORDER_BATCH, end - first); i++)
        weight[i] = 1;
    memset(sums->harmonics, 0, harmonics * sizeof *sums->harmonics);
    sums->twisted = 0;

    for (; first < end; first += ORDER_BATCH) {
        const size_t count = min_size(ORDER_BATCH, end - first);
        survey->stepper->method->read(survey->stepper, first, count, theta, NULL);
        if (survey->steady_speed != 1)
            remap(theta, first, count, fleet, survey->steady_speed);
        for (size_t i = 0; fleet->weight.values && i < count; i++)
            weight[i] = (float)(fleet->weight.values[first + i] * (double)fleet->count);
        for (size_t i = count; i % ORDER_LANES != 0; i++)
            wrapped[i] = weight[i] = 0;

        wrap(wrapped, theta, count);
        order_add(wrapped, weight, count, harmonics, sums->harmonics);
        if (twisted) {
            twist(wrapped, theta, count, fleet->period.values + first, survey->problem->delay);
            order_add(wrapped, weight, count, 1, &sums->twisted);
        }
    }
}

void survey_order(const Survey *survey, size_t harmonics, double *r, double *twisted)
{
    const size_t jobs = survey->problem->fleet->count;
    const size_t share = max_size(LEAST_SHARE, (jobs / ORDER_BATCH / MAX_SHARES + 1) * ORDER_BATCH);
    const size_t shares = (jobs + share - 1) / share;
    Sums sums[MAX_SHARES];
    if (shares > 1) {
#pragma omp parallel for num_threads(survey->problem->context->threads)
        for (size_t i = 0; i < shares; i++)
            sum_share(survey, i * share, min_size((i + 1) * share, jobs), harmonics, twisted,
                      &sums[i]);
    } else {
        sum_share(survey, 0, jobs, harmonics, twisted, &sums[0]);
    }

    for (size_t i = 1; i < shares; i++) {
        for (size_t m = 0; m < harmonics; m++)
            sums[0].harmonics[m] += sums[i].harmonics[m];
        sums[0].twisted += sums[i].twisted;
    }
    for (size_t m = 0; m < harmonics; m++)
        r[m] = lesser(cabs(sums[0].harmonics[m]) / (double)jobs, 1);
    if (twisted)
        *twisted = lesser(cabs(sums[0].twisted) / (double)jobs, 1);
}

Headway survey_headway(const Survey *survey, double *cycles)
{
    const Fleet *fleet = survey->problem->fleet;
    Headway headway = {0, 0};
    for (size_t first = 0; first < fleet->count; first += ORDER_BATCH) {
        const size_t count = min_size(ORDER_BATCH, fleet->count - first);
        double x[ORDER_BATCH], iterations[ORDER_BATCH];
        survey->stepper->method->read(survey->stepper, first, count, x, iterations);
        for (size_t i = 0; i < count; i++) {
            const double done = iterations[i] + x[i], weight = of_job(fleet->weight, first + i);
            headway.cycles += weight * done;
            headway.seconds += weight * done * of_job(fleet->alone, first + i);
            if (cycles)
                cycles[first + i] = done;
        }
    }
    return headway;
}
