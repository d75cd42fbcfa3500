#include "theory/daido_stepper.h"

#include "base/array.h"
#include "base/random.h"

double daido_step_size(double coupling, double beat, double period, double delay)
{
    const double bound = lesser(0.5 / (coupling + beat), period);
    /* The field jumps on when the delay has passed, and that must fall between steps. */
    return delay >= bound / 2 ? delay / ceil(delay / bound) : bound;
}

static double choose_step(const Daido *model, double delay)
{
    double coupling = 0;
    for (size_t m = 1; m <= model->harmonics; m++)
        coupling += 2 * (double)m * cabs(model->response[m - 1]) * model->strength_bound[m - 1];
    const double beat = sqrt((double)model->harmonics) * 2 * model->typical_detuning;
    return daido_step_size(TWO_PI * model->mean_rate * coupling, TWO_PI * beat,
                           1 / model->mean_rate, delay);
}

/* The field that acts at `step`, on the way from the present step to the next. */
static void acting_field(DaidoStepper *stepper, double step, const double *theta,
                         double complex *field)
{
    const double now = (double)stepper->steps_taken, sensed = step - stepper->lag;
    const double past = (double)stepper->past_steps;
    const size_t size = stepper->model->harmonics * sizeof *field;
    double complex lead[MAX_HARMONICS];
    const bool looks_ahead = sensed > now + 1e-9;
    if (looks_ahead)
        daido_field(stepper->model, theta, stepper->lag == 0 ? field : lead);
    if (stepper->lag == 0 && !looks_ahead)
        memcpy(field, stepper->field, size);
    else if (stepper->lag >= 1 && now + 0.5 < stepper->lag && stepper->past_steps == 0)
        memset(field, 0, size); /* before time 0 the sensor read a steady power */
    else if (stepper->lag > 0)
        history_buffer_read(&stepper->fields, greater(sensed + past, 0),
                            looks_ahead ? (const double *)lead : NULL, step + past,
                            (double *)field);
}

static void slope_at(DaidoStepper *stepper, double step, const double *theta, double *slope)
{
    double complex field[MAX_HARMONICS];
    acting_field(stepper, step, theta, field);
    daido_velocity(stepper->model, field, slope);
}

static void record_field(DaidoStepper *stepper)
{
    daido_set_phases(stepper->model, stepper->theta);
    daido_field(stepper->model, stepper->theta, stepper->field);
    memcpy(history_buffer_append(&stepper->fields), stepper->field,
           stepper->model->harmonics * sizeof *stepper->field);
}

/* A saved state is this, then the rows of the fields' history, then theta. */
typedef struct {
    double step, frame_rate;
    uint64_t noise_drawn, width, capacity, count;
} SavedHeader;

void daido_stepper_save(const DaidoStepper *stepper, Buffer *buffer)
{
    const HistoryBuffer *fields = &stepper->fields;
    const SavedHeader header = {
        .step = stepper->step,
        .frame_rate = stepper->model->mean_rate,
        .noise_drawn = stepper->noise_drawn,
        .width = fields->width,
        .capacity = fields->capacity,
        .count = fields->count,
    };
    buffer_append(buffer, &header, sizeof header);
    buffer_append(buffer, fields->rows, fields->width * fields->capacity * sizeof(double));
    buffer_append(buffer, stepper->theta, stepper->model->count * sizeof(double));
}

/* Resamples the end of the earlier run's history onto this run's steps, and into its frame. */
static void restore(DaidoStepper *stepper, const char *saved)
{
    const Daido *model = stepper->model;
    const SavedHeader *header = buffer_take(&saved, sizeof *header);
    const HistoryBuffer earlier = {
        .rows = (double *)buffer_take(&saved, header->width * header->capacity * sizeof(double)),
        .width = header->width,
        .capacity = header->capacity,
        .count = header->count,
    };
    for (size_t k = stepper->past_steps; k > 0; k--) {
        const double before = (double)k * stepper->step;
        const double step = (double)(earlier.count - 1) - before / header->step;
        double complex *field = (double complex *)history_buffer_append(&stepper->fields);
        if (step < 0)
            continue; /* the field was 0 before the first run */
        history_buffer_read(&earlier, step, NULL, 0, (double *)field);
        for (size_t m = 1; m <= model->harmonics; m++)
            field[m - 1] *=
                cexp(TWO_PI * I * (double)m * (model->mean_rate - header->frame_rate) * before);
    }
    stepper->noise_drawn = header->noise_drawn;
    memcpy(stepper->theta, saved, model->count * sizeof(double));
}

bool daido_stepper_init(DaidoStepper *stepper, Daido *model, const Fleet *fleet, DaidoStart start)
{
    const size_t padded = tiles_for(model->count) * TILE_JOBS;
    const bool keeps_delay = model->closure == CLOSURE_DELAYED;
    const double delay = keeps_delay ? start.delay : 0;
    *stepper = (DaidoStepper){
        .model = model,
        .fleet = fleet,
        .step = choose_step(model, delay),
        .last_step = SIZE_MAX,
        .theta = array_aligned(padded, sizeof(double)),
        .slope = array_aligned(padded, sizeof(double)),
        .trial = array_aligned(padded, sizeof(double)),
        .change = array_aligned(padded, sizeof(double)),
    };
    if (start.end > 0) {
        stepper->last_step = (size_t)greater(ceil(start.end / stepper->step), 3);
        stepper->step = start.end / (double)stepper->last_step;
    }
    stepper->lag = delay / stepper->step;
    const double memory = keeps_delay ? ceil(start.memory / stepper->step) : 0;
    if (!stepper->theta || !stepper->slope || !stepper->trial || !stepper->change ||
        !history_buffer_init(&stepper->fields, 2 * model->harmonics, memory + 4))
        return false;
    if (start.saved) {
        stepper->past_steps = (size_t)memory;
        restore(stepper, start.saved);
    } else {
        memcpy(stepper->theta, start.theta, model->count * sizeof(double));
    }
    record_field(stepper);
    return true;
}

void daido_stepper_free(DaidoStepper *stepper)
{
    free(stepper->theta);
    free(stepper->slope);
    free(stepper->trial);
    free(stepper->change);
    free(stepper->fields.rows);
}

/* Half a step's diffusion comes before the drift and half after (Strang's splitting), which keeps
   averages second order. */
static void diffuse(DaidoStepper *stepper)
{
    const uint64_t half_step = stepper->noise_drawn++;
    const Daido *model = stepper->model;
    for (size_t first = 0; first < model->count; first += MAX_DRAWS) {
        Draws draws;
        double z[MAX_DRAWS];
        draws.count = min_size(MAX_DRAWS, model->count - first);
        for (size_t i = 0; i < draws.count; i++) {
            draws.job[i] = first + i;
            draws.iteration[i] = half_step;
        }
        random_normals(stepper->fleet->seed, STREAM_DIFFUSION, &draws, z);
        for (size_t i = 0, job = first; i < draws.count; i++, job++) {
            const double rate = fabs(model->mean_rate + model->detuning[job]);
            stepper->theta[job] +=
                of_job(stepper->fleet->jitter, job) * sqrt(rate * stepper->step / 2) * z[i];
        }
    }
}

/* Adds the slope to the change with that weight, and takes theta that far along it for the next
   stage. Both are in steps. */
VECTORISED static void use_slope(DaidoStepper *stepper, double weight, double ahead)
{
    const double *restrict slope = stepper->slope, *restrict theta = stepper->theta;
    double *restrict change = stepper->change, *restrict trial = stepper->trial;
    const double step = stepper->step;
    for (size_t i = 0, count = stepper->model->count; i < count; i++) {
        change[i] += weight * step * slope[i];
        trial[i] = theta[i] + ahead * step * slope[i];
    }
}

VECTORISED static void use_last_slope(DaidoStepper *stepper, double weight)
{
    const double *restrict slope = stepper->slope;
    double *restrict change = stepper->change, *restrict theta = stepper->theta;
    const double step = stepper->step;
    for (size_t i = 0, count = stepper->model->count; i < count; i++) {
        theta[i] += change[i] + weight * step * slope[i];
        change[i] = 0;
    }
}

static void drift(DaidoStepper *stepper)
{
    static const double weights[] = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
                        times[] = {0, 0.5, 0.5, 1};
    const double now = (double)stepper->steps_taken;
    slope_at(stepper, now, stepper->theta, stepper->slope);
    for (size_t stage = 1; stage < COUNT_OF(times); stage++) {
        use_slope(stepper, weights[stage - 1], times[stage]);
        daido_set_phases(stepper->model, stepper->trial);
        slope_at(stepper, now + times[stage], stepper->trial, stepper->slope);
    }
    use_last_slope(stepper, weights[COUNT_OF(weights) - 1]);
}

void daido_stepper_advance(DaidoStepper *stepper)
{
    const bool jitters = fleet_jitters(stepper->fleet);
    if (jitters) {
        diffuse(stepper);
        daido_set_phases(stepper->model, stepper->theta);
        daido_field(stepper->model, stepper->theta, stepper->field);
    }
    drift(stepper);
    if (jitters)
        diffuse(stepper);
    stepper->steps_taken++;
    record_field(stepper);
}
