#include "signal/order.h"

#include "signal/lanes.h"

#include <math.h>

VECTORISED void order_add(const double *theta, const double *weight, size_t count,
                          size_t harmonics, double complex *sums)
{
    const size_t groups = whole_lanes(count) / LANES;
    Phasors first[ORDER_BATCH / LANES], term[ORDER_BATCH / LANES];
    Phasors sum = {{0}, {0}};
    for (size_t i = 0; i < groups; i++) {
        const Lanes w = lanes_load(weight + LANES * i);
        first[i] = phasors_at(lanes_load(theta + LANES * i));
        term[i] = (Phasors){w * first[i].re, w * first[i].im};
        sum = (Phasors){sum.re + term[i].re, sum.im + term[i].im};
    }
    sums[0] += CMPLX(lanes_sum(sum.re), lanes_sum(sum.im));
    for (size_t m = 1; m < harmonics; m++) {
        sum = (Phasors){{0}, {0}};
        for (size_t i = 0; i < groups; i++) {
            term[i] = phasors_times(term[i], first[i]);
            sum = (Phasors){sum.re + term[i].re, sum.im + term[i].im};
        }
        sums[m] += CMPLX(lanes_sum(sum.re), lanes_sum(sum.im));
    }
}

void track_add(Track *track, double r)
{
    const size_t half = track->expected / 2;
    if (track->count < half)
        track->half_sum[0] += r;
    else if (track->count >= track->expected - half)
        track->half_sum[1] += r;
    const double surprise = r - track->mean;
    track->mean += surprise / (double)++track->count;
    track->squares += surprise * (r - track->mean);
}

double track_std(const Track *track)
{
    return sqrt(track->squares / (double)track->count);
}

double track_drift(const Track *track)
{
    const size_t half = max_size(track->expected / 2, 1);
    return (track->half_sum[1] - track->half_sum[0]) / (double)half;
}

bool track_unsettled(const Track *track, double order_floor)
{
    return fabs(track_drift(track)) > 0.01 + lesser(order_floor, 0.1);
}
