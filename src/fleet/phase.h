/* A job has two phases, both in cycles. x is the share of the iteration's work done. theta is x
   stretched so that it advances evenly when the job computes at a steady speed; without that,
   steady throttling alone would crowd jobs into the compute phase and read as order. */
#pragma once

#include "fleet/fleet.h"

/* How much longer an iteration takes when the job computes at `speed`. */
static inline double stretch_at(double duty, double speed)
{
    return 1 + duty * (1 / speed - 1);
}

/* The share of that longer iteration spent computing. */
static inline double duty_at(double duty, double speed)
{
    return duty / speed / stretch_at(duty, speed);
}

/* For phases within [0, 1]. */
static inline double theta_from_x(double x, double duty, double speed)
{
    return (x + lesser(x, duty) * (1 / speed - 1)) / stretch_at(duty, speed);
}

static inline double x_from_theta(double theta, double duty, double speed)
{
    const double time = theta * stretch_at(duty, speed);
    return time - lesser(time, duty / speed) * (1 - speed);
}

/* Each job's x at time 0, for the caller to free; NULL if memory is short. The generated starts
   are laid out in theta, so that a random one is already steady at `speed`. */
double *starting_phases(const Fleet *fleet, const StartSettings *start, const Roster *roster,
                        double speed);
