#include "theory/daido.h"

#include "base/array.h"
#include "control/sensor.h"

/* The arrays that this fleet does not need are left NULL. */
static bool allocate(Daido *model, const Fleet *fleet)
{
    double **columns[] = {&model->detuning, &model->weight, &model->twist, &model->duty,
                          &model->twist_duty};
    PhasorTile **phasors[] = {&model->rising, &model->scratch, &model->untwist, &model->falling};
    const bool has_edges = fleet->duty.values && fleet->is_two_level;
    const size_t column_count = has_edges ? 5 : 3, phasor_count = has_edges ? 4 : 3;
    const size_t table_rows = fleet->duty.values && !has_edges ? model->harmonics : 0;
    const size_t tiles = tiles_for(model->count), jobs = tiles * TILE_JOBS;
    double *next = model->memory =
        array_aligned((column_count + 2 * phasor_count + 4 * table_rows) * jobs, sizeof(double));
    if (!next)
        return false;
    for (size_t i = 0; i < column_count; i++, next += jobs)
        *columns[i] = next;
    for (size_t i = 0; i < phasor_count; i++, next += 2 * jobs)
        *phasors[i] = (PhasorTile *)next;
    if (table_rows > 0) {
        model->sent = (PhasorTile *)next;
        model->responses = model->sent + table_rows * tiles;
    }
    return true;
}

static void describe_jobs(Daido *model, const Fleet *fleet, double speed, double delay)
{
    double mean_rate = 0;
    for (size_t i = 0; i < model->count; i++) {
        const double stretch = job_stretch(fleet, i, job_waveform(fleet, i), speed);
        model->weight[i] = of_job(fleet->weight, i);
        model->detuning[i] = 1 / (of_job(fleet->period, i) * stretch);
        mean_rate += model->weight[i] * model->detuning[i];
        if (model->duty)
            model->duty[i] = steady_share(two_levels, fleet->duty.values[i], speed, stretch);
    }
    /* A named distribution has its own centre, which heavy tails would hide from a sample. */
    model->mean_rate = mean_rate;
    if (!fleet->duty.values)
        model->mean_rate =
            1 / (fleet->mean_period * job_stretch(fleet, 0, fleet->waveforms, speed));
    for (size_t i = 0; i < model->count; i++) {
        model->detuning[i] -= model->mean_rate;
        model->twist[i] = model->detuning[i] * delay;
        const double complex untwist = model->weight[i] * cexp(-TWO_PI * I * model->twist[i]);
        model->untwist[i / TILE_JOBS].re[i % TILE_JOBS] = creal(untwist);
        model->untwist[i / TILE_JOBS].im[i % TILE_JOBS] = cimag(untwist);
        model->typical_detuning +=
            model->weight[i] * lesser(fabs(model->detuning[i]), model->mean_rate);
        if (model->duty)
            model->twist_duty[i] = model->twist[i] + model->duty[i];
    }
}

static void set_entry(const Daido *model, PhasorTile *table, size_t job, size_t m,
                      double complex value)
{
    PhasorTile *entry = &table[job / TILE_JOBS * model->harmonics + m - 1];
    entry->re[job % TILE_JOBS] = creal(value);
    entry->im[job % TILE_JOBS] = cimag(value);
}

/* The strengths are found up to `harmonics`, which may be more than the model keeps. */
static void describe_gates(Daido *model, const Fleet *fleet, const SteadyState *steady,
                           size_t harmonics)
{
    for (size_t i = 0; i < (fleet->duty.values ? model->count : 1); i++) {
        Gates gates;
        gates_at(&gates, job_waveform(fleet, i), of_job(fleet->duty, i), steady);
        const double weight = fleet->duty.values ? model->weight[i] : 1;
        for (size_t m = 1; m <= harmonics; m++) {
            const double complex strength = gate_strength(&gates, m);
            model->strength[m - 1] += weight * strength;
            model->strength_bound[m - 1] += weight * cabs(strength);
        }
        for (size_t m = 1; !model->duty && m <= model->harmonics; m++) {
            const double complex sent = gate_coefficient(&gates, gates.sent, m);
            const double complex response = gate_coefficient(&gates, gates.response, m);
            if (model->sent) {
                set_entry(model, model->sent, i, m, weight * sent);
                set_entry(model, model->responses, i, m, response);
            } else {
                model->shared_sent[m - 1] = sent;
                model->shared_response[m - 1] = response;
            }
        }
    }
}

bool daido_init(Daido *model, const Fleet *fleet, const Settings *settings, SteadyState steady,
                double gain, double integral_rate)
{
    const double speed = 1 - steady.slowdown, delay = settings->throttle.delay;
    *model = (Daido){
        .count = fleet->count,
        .harmonics = (size_t)settings->averaged.harmonics,
        .closure = settings->averaged.closure,
    };
    if (!allocate(model, fleet))
        return false;
    const size_t harmonics = max_size(model->harmonics, (size_t)settings->record.harmonics);
    describe_jobs(model, fleet, speed, delay);
    describe_gates(model, fleet, &steady, harmonics);

    /* If throttling lowers power, that loop closes first, at the harmonic's own frequency. */
    const double through_phases = gain * steady_fraction(&steady) / speed;
    const double through_power = direct_gain(&steady, gain);
    for (size_t m = 1; m <= harmonics; m++) {
        const double complex lambda = TWO_PI * I * (double)m * model->mean_rate;
        const double complex lag = unit_phasor(-(double)m * model->mean_rate * delay) *
                                   sensor_response(&settings->sensor, lambda) *
                                   integral_response(integral_rate, lambda);
        model->response[m - 1] = through_phases * lag / (1 + through_power * lag);
    }
    return true;
}

void daido_set_phases(Daido *model, const double *theta)
{
    fourier_phasors(theta, NULL, model->count, model->rising);
    model->sums_known = 0;
    if (model->duty)
        fourier_phasors(theta, model->duty, model->count, model->falling);
}

static const PhasorTile *shifted(Daido *model, const double *theta, const double *shift)
{
    fourier_phasors(theta, shift, model->count, model->scratch);
    return model->scratch;
}

/* With two levels c_m z^m is (rising^m - falling^m) / (2 pi i m), which needs no table. */
void daido_field(Daido *model, const double *theta, double complex *field)
{
    const bool twisted = model->closure == CLOSURE_TWISTED;
    const PhasorTile *z = twisted ? shifted(model, theta, model->twist) : model->rising;
    if (model->sent) {
        fourier_analyse_each(z, model->sent, model->count, model->harmonics, field);
        return;
    }
    double complex falling[MAX_HARMONICS];
    fourier_analyse(z, model->weight, model->count, model->harmonics, model->sums);
    model->sums_known = twisted ? 0 : model->harmonics;
    if (model->duty)
        fourier_analyse(twisted ? shifted(model, theta, model->twist_duty) : model->falling,
                        model->weight, model->count, model->harmonics, falling);
    for (size_t m = 1; m <= model->harmonics; m++)
        field[m - 1] = model->duty
                           ? (model->sums[m - 1] - falling[m - 1]) / (TWO_PI * I * (double)m)
                           : model->sums[m - 1] * model->shared_sent[m - 1];
}

void daido_order(Daido *model, size_t harmonics, double *r)
{
    if (model->sums_known < harmonics)
        fourier_analyse(model->rising, model->weight, model->count, harmonics, model->sums);
    double complex twisted;
    fourier_analyse_each(model->rising, model->untwist, model->count, 1, &twisted);
    for (size_t m = 0; m < harmonics; m++)
        r[m] = cabs(model->sums[m]);
    r[harmonics] = cabs(twisted);
}

void daido_velocity(Daido *model, const double complex *field, double *velocity)
{
    double complex on_rising[MAX_HARMONICS], on_falling[MAX_HARMONICS];
    for (size_t m = 1; m <= model->harmonics; m++) {
        const double complex pull =
            -2 * model->mean_rate * conj(model->response[m - 1] * field[m - 1]);
        if (model->duty)
            on_rising[m - 1] = pull / (TWO_PI * I * (double)m);
        else
            on_rising[m - 1] = model->responses ? pull : pull * model->shared_response[m - 1];
        on_falling[m - 1] = -on_rising[m - 1];
    }
    if (model->responses)
        fourier_synthesise_each(model->rising, model->responses, model->count, on_rising,
                                model->harmonics, model->detuning, velocity);
    else
        fourier_synthesise(model->rising, model->count, on_rising, model->harmonics,
                           model->detuning, velocity);
    if (model->duty)
        fourier_synthesise(model->falling, model->count, on_falling, model->harmonics, velocity,
                           velocity);
}
