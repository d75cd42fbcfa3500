#include "theory/daido.h"

#include "control/sensor.h"
#include "fleet/phase.h"
#include "theory/gate.h"

/* The arrays for the falling edges are left NULL if all jobs share a duty. */
static bool allocate(Daido *model, bool duties_differ)
{
    double **columns[] = {&model->detuning, &model->weight, &model->twist,
                          &model->velocity, &model->duty,   &model->twist_duty};
    Phasors **phasors[] = {&model->rising, &model->scratch, &model->falling};
    const size_t column_count = duties_differ ? 6 : 4, phasor_count = duties_differ ? 3 : 2;
    const size_t vectors = whole_lanes(model->count) / LANES;
    Lanes *next = model->memory =
        lanes_allocate((column_count + 2 * phasor_count) * vectors, sizeof(Lanes));
    if (!next)
        return false;
    for (size_t i = 0; i < column_count; i++, next += vectors)
        *columns[i] = (double *)next;
    for (size_t i = 0; i < phasor_count; i++, next += 2 * vectors)
        *phasors[i] = (Phasors *)next;
    return true;
}

static void describe_jobs(Daido *model, const Fleet *fleet, double speed, double delay)
{
    double mean_rate = 0;
    for (size_t i = 0; i < model->count; i++) {
        model->weight[i] = of_job(fleet->weight, i);
        model->detuning[i] =
            1 / (of_job(fleet->period, i) * stretch_at(of_job(fleet->duty, i), speed));
        mean_rate += model->weight[i] * model->detuning[i];
    }
    /* A named distribution has its own centre, which heavy tails would hide from a sample. */
    model->mean_rate =
        model->duty ? mean_rate : 1 / (fleet->mean_period * stretch_at(fleet->duty.shared, speed));
    for (size_t i = 0; i < model->count; i++) {
        model->detuning[i] -= model->mean_rate;
        model->twist[i] = model->detuning[i] * delay;
        model->typical_detuning +=
            model->weight[i] * lesser(fabs(model->detuning[i]), model->mean_rate);
        if (model->duty) {
            model->duty[i] = duty_at(fleet->duty.values[i], speed);
            model->twist_duty[i] = model->twist[i] + model->duty[i];
        }
    }
}

static double mean_strength(const Daido *model, size_t harmonic)
{
    if (!model->duty)
        return gate_strength(model->shared_duty, harmonic);
    double sum = 0;
    for (size_t i = 0; i < model->count; i++)
        sum += model->weight[i] * gate_strength(model->duty[i], harmonic);
    return sum;
}

bool daido_init(Daido *model, const Fleet *fleet, const Settings *settings, SteadyState steady,
                double gain)
{
    const double speed = 1 - steady.slowdown, delay = settings->throttle.delay;
    *model = (Daido){
        .count = fleet->count,
        .harmonics = (size_t)settings->averaged.harmonics,
        .closure = settings->averaged.closure,
        .shared_duty = duty_at(fleet->duty.shared, speed),
    };
    if (!allocate(model, fleet->duty.values))
        return false;
    describe_jobs(model, fleet, speed, delay);

    /* If throttling lowers power, that loop closes first, at the harmonic's own frequency. */
    const double through_phases = gain * steady.fraction / speed;
    const double through_power = gain * steady.gate * steady.slope;
    for (size_t m = 1; m <= max_size(model->harmonics, (size_t)settings->record.harmonics); m++) {
        const double complex lag =
            unit_phasor(-(double)m * model->mean_rate * delay) *
            sensor_response(&settings->sensor, TWO_PI * I * (double)m * model->mean_rate);
        model->response[m - 1] = through_phases * lag / (1 + through_power * lag);
        model->strength[m - 1] = mean_strength(model, m);
    }
    return true;
}

void daido_set_phases(Daido *model, const double *theta)
{
    fourier_phasors(theta, NULL, model->count, model->rising);
    if (model->duty)
        fourier_phasors(theta, model->duty, model->count, model->falling);
}

static const Phasors *shifted(Daido *model, const double *theta, const double *shift)
{
    fourier_phasors(theta, shift, model->count, model->scratch);
    return model->scratch;
}

/* c_m z^m is (rising^m - falling^m) / (2 pi i m), which needs no table of each job's c_m. */
void daido_field(Daido *model, const double *theta, double complex *field)
{
    const bool twisted = model->closure == CLOSURE_TWISTED;
    double complex falling[MAX_HARMONICS];
    fourier_analyse(twisted ? shifted(model, theta, model->twist) : model->rising, model->weight,
                    model->count, model->harmonics, field);
    if (model->duty)
        fourier_analyse(twisted ? shifted(model, theta, model->twist_duty) : model->falling,
                        model->weight, model->count, model->harmonics, falling);
    for (size_t m = 1; m <= model->harmonics; m++)
        field[m - 1] = model->duty ? (field[m - 1] - falling[m - 1]) / (TWO_PI * I * (double)m)
                                   : field[m - 1] * gate_coefficient(model->shared_duty, m);
}

void daido_order(Daido *model, const double *theta, size_t harmonics, double *r)
{
    double complex sums[MAX_HARMONICS + 1];
    fourier_analyse(model->rising, model->weight, model->count, harmonics, sums);
    fourier_analyse(shifted(model, theta, model->twist), model->weight, model->count, 1,
                    &sums[harmonics]);
    for (size_t m = 0; m <= harmonics; m++)
        r[m] = cabs(sums[m]);
}

void daido_velocity(Daido *model, const double complex *field, double *velocity)
{
    double complex on_rising[MAX_HARMONICS], on_falling[MAX_HARMONICS];
    for (size_t m = 1; m <= model->harmonics; m++) {
        const double complex pull =
            -2 * model->mean_rate * conj(model->response[m - 1] * field[m - 1]);
        on_rising[m - 1] = model->duty ? pull / (TWO_PI * I * (double)m)
                                       : pull * gate_coefficient(model->shared_duty, m);
        on_falling[m - 1] = -on_rising[m - 1];
    }
    memcpy(model->velocity, model->detuning, whole_lanes(model->count) * sizeof(double));
    fourier_synthesise(model->rising, model->count, on_rising, model->harmonics, model->velocity);
    if (model->duty)
        fourier_synthesise(model->falling, model->count, on_falling, model->harmonics,
                           model->velocity);
    memcpy(velocity, model->velocity, model->count * sizeof(double));
}
