#include "theory/periodic_state.h"

#include "control/sensor.h"
#include "theory/gate.h"

#include <gsl/gsl_linalg.h>

enum { EQUATIONS = UNKNOWNS - 1, MAX_CORRECTIONS = 30, MAX_JACOBIANS = 2, MAX_CLUSTERS = 16 };

#define TOLERANCE 3e-4
#define DIFFERENCE_STEP 2e-3
#define LONGEST_CORRECTION 0.5

StateSolver *state_solver_new(const Fleet *fleet, const Settings *settings)
{
    StateSolver *solver = calloc(1, sizeof *solver);
    if (!solver)
        return NULL;
    solver->settings = settings;
    solver->system = throttled_fleet(fleet, settings);
    solver->drive.waveform = job_waveform(fleet, 0);
    solver->drive.duty = of_job(fleet->duty, 0);
    solver->drive.clock_set = &fleet->clocks;
    solver->jobs = (Entrainment){.drive = &solver->drive, .periods = &solver->periods};
    solver->frequency_unit = 3 * settings->fleet.spread;
    solver->cells = fftw_alloc_real(DRIVE_CELLS);
    solver->coefficients = fftw_alloc_complex(DRIVE_CELLS / 2 + 1);
    if (solver->cells && solver->coefficients) {
        solver->to_cells = fft_plan_backward(DRIVE_CELLS, solver->coefficients, solver->cells);
        solver->to_coefficients =
            fft_plan_forward(DRIVE_CELLS, solver->cells, solver->coefficients);
    }
    if (solver->to_cells && solver->to_coefficients &&
        period_table_init(&solver->periods, &settings->fleet))
        return solver;
    state_solver_free(solver);
    return NULL;
}

void state_solver_free(StateSolver *solver)
{
    if (!solver)
        return;
    fft_plan_free(solver->to_cells);
    fft_plan_free(solver->to_coefficients);
    fftw_free(solver->cells);
    fftw_free(solver->coefficients);
    period_table_free(&solver->periods);
    free(solver->jobs.items);
    free(solver);
}

double state_frequency(const StateSolver *solver, const PeriodicState *state)
{
    return solver->jobs.clusters * exp(state->x[LOG_FREQUENCY] * solver->frequency_unit) /
           solver->settings->fleet.period;
}

SteadyState scattered_state(const StateSolver *solver, double gain)
{
    ThrottledFleet system = solver->system;
    system.throttle.gain = gain;
    return operating_point(&system);
}

/* The mean of a load, and its coefficient of e^(2 pi i k f t) at k - 1. */
typedef struct {
    double mean;
    double complex harmonics[LOAD_HARMONICS];
} LoadSpectrum;

static void set_drive(StateSolver *solver, const LoadSpectrum *load, double gain, double frequency)
{
    const Settings *settings = solver->settings;
    memset(solver->coefficients, 0, (DRIVE_CELLS / 2 + 1) * sizeof(double complex));
    solver->coefficients[0] = load->mean;
    for (size_t k = 1; k <= LOAD_HARMONICS; k++) {
        const double complex lambda = TWO_PI * I * (double)k * frequency;
        solver->coefficients[k] = load->harmonics[k - 1] *
                                  cexp(-lambda * settings->throttle.delay) *
                                  sensor_response(&settings->sensor, lambda);
    }
    fftw_execute(solver->to_cells);
    Throttle throttle = solver->system.throttle;
    throttle.gain = gain;
    for (size_t i = 0; i < DRIVE_CELLS; i++)
        solver->drive.slowdown[i] = throttle.law->peek(&throttle, NULL, solver->cells[i]);
    drive_set_clocks(&solver->drive);
    solver->jobs.mean_period = frequency * settings->fleet.period;
}

static LoadSpectrum spectrum_of_jobs(const StateSolver *solver)
{
    entrained_load(&solver->jobs, solver->system.curve, solver->cells);
    fftw_execute(solver->to_coefficients);
    LoadSpectrum spectrum = {.mean = creal(solver->coefficients[0]) / DRIVE_CELLS};
    for (size_t k = 0; k < LOAD_HARMONICS; k++)
        spectrum.harmonics[k] = solver->coefficients[k + 1] / DRIVE_CELLS;
    return spectrum;
}

/* Returns the residual's norm, which is infinite for a state that is out of all range. */
static double find_residual(StateSolver *solver, const PeriodicState *state, double *residual)
{
    const double *x = state->x, amplitude = x[AMPLITUDE] * solver->aligned_amplitude;
    if (!(amplitude > 0 && fabs(x[LOG_FREQUENCY] * solver->frequency_unit) < 5 &&
          fabs(x[LOG_GAIN]) < 30))
        return INFINITY;
    LoadSpectrum given = {.mean = x[MEAN_LOAD], .harmonics = {amplitude}};
    for (size_t k = 1; k < LOAD_HARMONICS; k++)
        given.harmonics[k] =
            amplitude * (x[FIRST_SHAPE + 2 * k - 2] + I * x[FIRST_SHAPE + 2 * k - 1]);
    set_drive(solver, &given, exp(x[LOG_GAIN]), state_frequency(solver, state));
    solver->jobs.origin = state->origin;
    entrain_fleet(&solver->jobs);
    solver->evaluations++;

    const LoadSpectrum found = spectrum_of_jobs(solver);
    residual[0] = (found.mean - given.mean) / solver->aligned_amplitude;
    double squares = square(residual[0]);
    for (size_t k = 0; k < LOAD_HARMONICS; k++) {
        const double complex excess = (found.harmonics[k] - given.harmonics[k]) / amplitude;
        residual[2 * k + 1] = creal(excess);
        residual[2 * k + 2] = cimag(excess);
        /* Harmonic k of the load moves a job by 1 / k as much. */
        squares += square(cabs(excess) / (double)(k + 1));
    }
    return isnan(squares) ? INFINITY : sqrt(squares);
}

static void begin_family(StateSolver *solver, size_t clusters)
{
    const SteadyState unthrottled = steady_state(&solver->system, 0);
    Gates gates;
    gates_at(&gates, solver->drive.waveform, solver->drive.duty, &unthrottled);
    /* Throttling can give a harmonic to a waveform that lacks it. */
    solver->aligned_amplitude =
        greater(cabs(gate_coefficient(&gates, gates.sent, clusters)), 0.05 / (double)clusters);
    solver->jobs.clusters = (double)clusters;
    solver->has_jacobian = false;
}

bool guess_from_onset(StateSolver *solver, double gain, double frequency, PeriodicState *state)
{
    const SteadyState steady = scattered_state(solver, gain);
    const double cycles = frequency * solver->settings->fleet.period;
    const double clusters =
        round(cycles * stretch_at(solver->drive.waveform, solver->drive.duty, 1 - steady.slowdown));
    if (!(clusters >= 1 && clusters <= MAX_CLUSTERS))
        return false;
    begin_family(solver, (size_t)clusters);
    *state =
        (PeriodicState){.x = {[LOG_GAIN] = log(gain),
                              [LOG_FREQUENCY] = log(cycles / clusters) / solver->frequency_unit,
                              [MEAN_LOAD] = steady.load}};
    return true;
}

/* Shifts time so that the load's fundamental is real. */
static PeriodicState state_of_load(const StateSolver *solver, const LoadSpectrum *load, double gain,
                                   double frequency)
{
    const double amplitude = cabs(load->harmonics[0]), angle = carg(load->harmonics[0]);
    PeriodicState state = {.x = {[LOG_GAIN] = log(gain),
                                 [AMPLITUDE] = amplitude / solver->aligned_amplitude,
                                 [LOG_FREQUENCY] = log(frequency * solver->settings->fleet.period) /
                                                   solver->frequency_unit,
                                 [MEAN_LOAD] = load->mean},
                           .origin = solver->jobs.origin + angle / TWO_PI};
    for (size_t k = 1; k < LOAD_HARMONICS; k++) {
        const double complex shape =
            load->harmonics[k] * cexp(-I * (double)(k + 1) * angle) / amplitude;
        state.x[FIRST_SHAPE + 2 * k - 2] = creal(shape);
        state.x[FIRST_SHAPE + 2 * k - 1] = cimag(shape);
    }
    return state;
}

double guess_from_aligned(StateSolver *solver, double gain, double frequency, PeriodicState *state)
{
    enum { ROUNDS = 200, HELD_ROUNDS = 10 /* while the waveform takes shape */ };
    const Settings *settings = solver->settings;
    /* A long delay turns a small change of frequency into a large one of phase. */
    const double lag = settings->throttle.delay + sensor_group_delay(&settings->sensor, 0);
    const double damping = 1 / (2 + lesser(gain, 2) * (1 + lag / settings->fleet.period));
    begin_family(solver, 1);
    solver->jobs.origin = 0;
    LoadSpectrum load = {0};
    for (int round = 0; round < ROUNDS; round++) {
        set_drive(solver, &load, round > 0 ? gain : 0, frequency);
        const double duration = entrain_mean_job(&solver->jobs);
        const LoadSpectrum found = spectrum_of_jobs(solver);
        const double share = round > 0 ? damping : 1;
        const double change = fabs(duration - 1) + cabs(found.harmonics[0] - load.harmonics[0]);
        if (round >= HELD_ROUNDS)
            frequency *= pow(duration, -damping);
        load.mean += share * (found.mean - load.mean);
        /* The spread rounds the edges, as this factor does. */
        for (size_t k = 0; k < LOAD_HARMONICS; k++)
            load.harmonics[k] +=
                share * (found.harmonics[k] * exp(-square((double)k / 12)) - load.harmonics[k]);
        if (change < 1e-3)
            break;
    }
    const Drive *drive = &solver->drive;
    const double period = solver->jobs.mean_period;
    const bool attracts = drive_duration(drive, period, 0.05) < drive_duration(drive, period, 0.95);
    if (!attracts || cabs(load.harmonics[0]) < 1e-6)
        return 0;
    *state = state_of_load(solver, &load, gain, frequency);
    return lockable_share(&solver->jobs);
}

static bool find_jacobian(StateSolver *solver, const PeriodicState *state, const double *residual)
{
    /* Higher harmonics hardly move the jobs, so they come back only through a cut in power. */
    const size_t measured = solver->system.curve.exponent > 0 ? UNKNOWNS : FIRST_SHAPE + 2 * 11;
    for (size_t j = measured; j < UNKNOWNS; j++)
        for (size_t i = 0; i < EQUATIONS; i++)
            solver->jacobian[i][j] = i + 1 == j ? -1 : 0;
    for (size_t j = 0; j < measured; j++) {
        PeriodicState moved = *state;
        const double step = j == MEAN_LOAD ? DIFFERENCE_STEP / 10 : DIFFERENCE_STEP;
        double there[EQUATIONS] = {0};
        moved.x[j] += step;
        if (isinf(find_residual(solver, &moved, there)))
            return false;
        for (size_t i = 0; i < EQUATIONS; i++)
            solver->jacobian[i][j] = (there[i] - residual[i]) / step;
    }
    solver->has_jacobian = true;
    return true;
}

/* Newton's step within the plane. False if the equations are singular. */
static bool find_correction(const StateSolver *solver, const double *normal, const double *residual,
                            double *correction)
{
    double rows[UNKNOWNS][UNKNOWNS];
    size_t order[UNKNOWNS];
    memcpy(rows, solver->jacobian, sizeof solver->jacobian);
    memcpy(rows[EQUATIONS], normal, sizeof rows[0]);
    for (size_t i = 0; i < UNKNOWNS; i++)
        correction[i] = i < EQUATIONS ? -residual[i] : 0;
    gsl_matrix_view matrix = gsl_matrix_view_array(&rows[0][0], UNKNOWNS, UNKNOWNS);
    gsl_vector_view vector = gsl_vector_view_array(correction, UNKNOWNS);
    gsl_permutation permutation = {.size = UNKNOWNS, .data = order};
    int sign;
    gsl_linalg_LU_decomp(&matrix.matrix, &permutation, &sign);
    for (size_t i = 0; i < UNKNOWNS; i++)
        if (!(fabs(rows[i][i]) > 1e-14))
            return false;
    gsl_linalg_LU_svx(&matrix.matrix, &permutation, &vector.vector);
    return true;
}

static void update_jacobian(StateSolver *solver, const double *step, const double *before,
                            const double *after)
{
    double squares = 0;
    for (size_t j = 0; j < UNKNOWNS; j++)
        squares += square(step[j]);
    for (size_t i = 0; squares > 0 && i < EQUATIONS; i++) {
        double surprise = after[i] - before[i];
        for (size_t j = 0; j < UNKNOWNS; j++)
            surprise -= solver->jacobian[i][j] * step[j];
        for (size_t j = 0; j < UNKNOWNS; j++)
            solver->jacobian[i][j] += surprise * step[j] / squares;
    }
}

/* Corrects the state and its residual until that is small or stops falling. Returns its norm. */
static double correct(StateSolver *solver, const double *normal, PeriodicState *state,
                      double *residual, double norm)
{
    double longest = LONGEST_CORRECTION;
    for (int tries = 0, misses = 0; norm > TOLERANCE && tries < MAX_CORRECTIONS && misses < 4;
         tries++) {
        double step[UNKNOWNS], there[EQUATIONS], length = 0;
        if (!find_correction(solver, normal, residual, step))
            break;
        for (size_t j = 0; j < UNKNOWNS; j++)
            length = greater(length, fabs(step[j]));
        PeriodicState moved = *state;
        for (size_t j = 0; j < UNKNOWNS; j++) {
            step[j] *= lesser(longest / length, 1);
            moved.x[j] += step[j];
        }
        const double moved_norm = find_residual(solver, &moved, there);
        if (isfinite(moved_norm))
            update_jacobian(solver, step, residual, there);
        if (moved_norm < norm) {
            *state = moved;
            memcpy(residual, there, sizeof there);
            norm = moved_norm;
            longest = lesser(2 * longest, LONGEST_CORRECTION);
            misses = 0;
        } else {
            longest = lesser(longest, length) / 2;
            misses++;
        }
    }
    return norm;
}

bool solve_state(StateSolver *solver, const double *normal, PeriodicState *state)
{
    double residual[EQUATIONS] = {0};
    double norm = find_residual(solver, state, residual);
    if (isinf(norm))
        return false;
    if (solver->has_jacobian)
        norm = correct(solver, normal, state, residual, norm);
    for (int i = 0; norm > TOLERANCE && i < MAX_JACOBIANS; i++) {
        const double before = norm;
        if (!find_jacobian(solver, state, residual))
            return false;
        norm = correct(solver, normal, state, residual, norm);
        if (norm > before / 3)
            break;
    }
    if (norm > 20 * TOLERANCE)
        return false;
    /* Where the sums over drifting jobs are too rough for the tolerance, this much is accepted. The
       jobs must then be listed again, as the last state that was tried is not the best. */
    if (norm > TOLERANCE)
        find_residual(solver, state, residual);
    state->origin = solver->jobs.locked_start;
    return true;
}
