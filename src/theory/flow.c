#include "theory/flow.h"

#include "base/random.h"
#include "base/roots.h"

#include <gsl/gsl_errno.h>

double flow_step_for(double coupling, double beat, double period, double delay)
{
    const double bound = lesser(0.5 / (coupling + beat), period);
    /* The field jumps on when the delay has passed, and that must fall between steps. */
    return delay >= bound / 2 ? delay / ceil(delay / bound) : bound;
}

static double choose_step(const Daido *model, double delay)
{
    double coupling = 0;
    for (size_t m = 1; m <= model->harmonics; m++)
        coupling += 2 * (double)m * cabs(model->response[m - 1]) * model->strength[m - 1];
    const double beat = sqrt((double)model->harmonics) * 2 * model->typical_detuning;
    return flow_step_for(TWO_PI * model->mean_rate * coupling, TWO_PI * beat, 1 / model->mean_rate,
                         delay);
}

/* The field that acts at `step`, on the way from the present step to the next. */
static void acting_field(Flow *flow, double step, const double *theta, double complex *field)
{
    const double now = (double)flow->steps_taken, sensed = step - flow->lag;
    const double past = (double)flow->past_steps;
    const size_t size = flow->model->harmonics * sizeof *field;
    double complex lead[MAX_HARMONICS];
    const bool looks_ahead = sensed > now + 1e-9;
    if (looks_ahead)
        daido_field(flow->model, theta, flow->lag == 0 ? field : lead);
    if (flow->lag == 0 && !looks_ahead)
        memcpy(field, flow->field, size);
    else if (flow->lag >= 1 && now + 0.5 < flow->lag && flow->past_steps == 0)
        memset(field, 0, size); /* before time 0 the sensor read a steady power */
    else if (flow->lag > 0)
        history_buffer_read(&flow->fields, greater(sensed + past, 0),
                            looks_ahead ? (const double *)lead : NULL, step + past,
                            (double *)field);
}

static void slope_at(Flow *flow, double step, const double *theta, double *slope)
{
    double complex field[MAX_HARMONICS];
    acting_field(flow, step, theta, field);
    daido_velocity(flow->model, field, slope);
}

/* GSL's time counts from the present step. */
static int right_hand_side(double time, const double *theta, double *slope, void *context)
{
    Flow *flow = context;
    daido_place(flow->model, theta);
    slope_at(flow, (double)flow->steps_taken + time / flow->step, theta, slope);
    return GSL_SUCCESS;
}

static void arrive(Flow *flow)
{
    daido_place(flow->model, flow->theta);
    daido_field(flow->model, flow->theta, flow->field);
    memcpy(history_buffer_append(&flow->fields), flow->field,
           flow->model->harmonics * sizeof *flow->field);
}

/* Resamples the end of the earlier run's trail onto this run's steps, and into its frame. */
static void inherit_trail(Flow *flow, const Flow *earlier)
{
    for (size_t k = flow->past_steps; k > 0; k--) {
        const double before = (double)k * flow->step;
        const double step = (double)(earlier->fields.count - 1) - before / earlier->step;
        double complex *field = (double complex *)history_buffer_append(&flow->fields);
        if (step < 0)
            continue; /* before the first run, so still zero */
        history_buffer_read(&earlier->fields, step, NULL, 0, (double *)field);
        for (size_t m = 1; m <= flow->model->harmonics; m++)
            field[m - 1] *=
                cexp(TWO_PI * I * (double)m * (flow->frame_rate - earlier->frame_rate) * before);
    }
    flow->noise_drawn = earlier->noise_drawn;
}

bool flow_start(Flow *flow, Daido *model, const Fleet *fleet, Launch launch)
{
    gsl_use_status_codes();
    const bool keeps_delay = model->closure == CLOSURE_DELAYED;
    const double delay = keeps_delay ? launch.delay : 0;
    *flow = (Flow){model, fleet, launch.theta, choose_step(model, delay), model->mean_rate};
    flow->last_step = launch.end > 0 ? (size_t)greater(ceil(launch.end / flow->step), 3) : SIZE_MAX;
    if (launch.end > 0)
        flow->step = launch.end / (double)flow->last_step;
    flow->lag = delay / flow->step;
    const double memory = keeps_delay ? ceil(launch.memory / flow->step) : 0;
    flow->past_steps = launch.earlier ? (size_t)memory : 0;
    flow->stepper = gsl_odeiv2_step_alloc(gsl_odeiv2_step_rkck, model->count);
    flow->slope = malloc(model->count * sizeof(double));
    flow->step_error = malloc(model->count * sizeof(double));
    if (!flow->theta || !flow->stepper || !flow->slope || !flow->step_error ||
        !history_buffer_init(&flow->fields, 2 * model->harmonics, memory + 4))
        return false;
    if (launch.earlier)
        inherit_trail(flow, launch.earlier);
    arrive(flow);
    return true;
}

void flow_free(Flow *flow)
{
    if (flow->stepper)
        gsl_odeiv2_step_free(flow->stepper);
    free(flow->theta);
    free(flow->slope);
    free(flow->step_error);
    history_buffer_free(&flow->fields);
}

/* Jitter adds a variance of jitter^2 cycles^2 an iteration. Half a step's worth comes before the
   drift and half after (Strang's splitting), which keeps averages second order. */
static void diffuse(Flow *flow)
{
    const uint64_t half_step = flow->noise_drawn++;
    const Daido *model = flow->model;
    for (size_t i = 0; i < model->count; i++) {
        const double iterations = fabs(model->mean_rate + model->detuning[i]) * flow->step / 2;
        flow->theta[i] += of_job(flow->fleet->jitter, i) * sqrt(iterations) *
                          random_normal(flow->fleet->seed, STREAM_DIFFUSION, i, half_step);
    }
}

bool flow_advance(Flow *flow)
{
    const bool jitters = fleet_jitters(flow->fleet);
    if (jitters) {
        diffuse(flow);
        daido_place(flow->model, flow->theta);
        daido_field(flow->model, flow->theta, flow->field);
    }
    slope_at(flow, (double)flow->steps_taken, flow->theta, flow->slope);
    const gsl_odeiv2_system system = {right_hand_side, NULL, flow->model->count, flow};
    if (gsl_odeiv2_step_apply(flow->stepper, 0, flow->step, flow->theta, flow->step_error,
                              flow->slope, NULL, &system) != GSL_SUCCESS)
        return false;
    if (jitters)
        diffuse(flow);
    flow->steps_taken++;
    arrive(flow);
    return true;
}
