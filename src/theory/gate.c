#include "theory/gate.h"

void gates_at(Gates *gates, const Waveform *waveform, double duty, const SteadyState *steady)
{
    const double speed = 1 - steady->slowdown, fraction = steady_fraction(steady);
    stage_bounds(&gates->bounds, waveform, duty, speed, stretch_at(waveform, duty, speed));
    for (size_t k = 0; k < waveform->count; k++) {
        const Stage *stage = &waveform->stages[k];
        const double own_speed = speed_at(stage->susceptibility, speed);
        gates->sent[k] = stage->level;
        if (stage->level > 0 && stage->clock != WORK_CLOCK)
            gates->sent[k] *= power_fraction(steady->curve, own_speed) / fraction;
        gates->response[k] = stage->susceptibility * speed / own_speed;
    }
}

double complex gate_coefficient(const Gates *gates, const double *values, size_t harmonic)
{
    const double m = (double)harmonic;
    const size_t count = gates->bounds.count;
    double complex sum = values[0] - values[count - 1];
    double size = cabs(sum);
    for (size_t k = 1; k < count; k++) {
        sum += (values[k] - values[k - 1]) * unit_phasor(-m * gates->bounds.theta[k]);
        size += fabs(values[k] - values[k - 1]);
    }
    return (cabs(sum) > 1e-13 * size ? sum : 0) / (TWO_PI * I * m);
}

double complex gate_strength(const Gates *gates, size_t harmonic)
{
    const double complex sent = gate_coefficient(gates, gates->sent, harmonic);
    const double complex response = gate_coefficient(gates, gates->response, harmonic);
    return cabs(sent) * cabs(response) * unit_phasor((carg(sent) - carg(response)) / TWO_PI);
}

double gate_mean(const Gates *gates, const double *values)
{
    double mean = 0;
    for (size_t k = 0; k < gates->bounds.count; k++)
        mean += values[k] * (gates->bounds.theta[k + 1] - gates->bounds.theta[k]);
    return mean;
}

double gate_variation(const Gates *gates, const double *values)
{
    double sum = 0;
    for (size_t k = 0, count = gates->bounds.count; k < count; k++)
        sum += fabs(values[k] - values[(k + 1) % count]);
    return sum;
}

bool gates_are_one_curve(const Gates *gates)
{
    const double *sent = gates->sent, *response = gates->response;
    size_t least = 0, most = 0;
    for (size_t k = 1; k < gates->bounds.count; k++) {
        least = response[k] < response[least] ? k : least;
        most = response[k] > response[most] ? k : most;
    }
    const double rise = sent[most] - sent[least], run = response[most] - response[least];
    for (size_t k = 0; k < gates->bounds.count; k++)
        if (fabs((sent[k] - sent[least]) * run - (response[k] - response[least]) * rise) >
            ROUNDING_ERROR)
            return false;
    return rise >= 0;
}
