/* One controller on the grid. The mean load of each step goes in, and comes out as a command:

       command = law(sensor(load one delay earlier)) */
#pragma once

#include "dde/grid/delay_line.h"
#include "dde/grid/sensor_filter.h"
#include "dde/stepper.h"

typedef struct {
    const Controller *settings;
    DelayLine delay;
    bool has_filter; /* there is more to the sensor than the delay */
    SensorFilter filter;
    LawState law;
} GridController;

/* For a run of that many steps. False if memory is short; free the controller either way. */
bool grid_controller_init(GridController *controller, const Problem *problem, size_t index,
                          double steps);
void grid_controller_free(GridController *controller);

/* Whether its command in a step depends on the load of that very step. */
static inline bool grid_controller_is_implicit(const GridController *controller)
{
    return controller->delay.lag == 0 && controller->settings->throttle.law->peek;
}

/* An explicit controller's commands for the next steps: no more than its lag, or else one. */
void grid_controller_command(GridController *controller, Steps steps, double *commands);

/* An implicit controller's reading over the next step is `*known` plus `*slope` times its load. */
void grid_controller_linearise(const GridController *controller, double *known, double *slope);

/* Takes the loads of the steps that have just passed. */
void grid_controller_sense(GridController *controller, Steps steps, const double *loads);
