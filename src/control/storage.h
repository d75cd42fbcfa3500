/* Storage behind the meter. It gives the power p, so that the grid supplies P - p:

       asked = P - m + (E - E_max / 2) / (4 tau),       tau = 1 / (2 pi cutoff)
       wanted = asked, kept within its power
       dp/dt = (wanted - p) / response
       dE/dt = -p - loss,                               kept within 0 and E_max
       dm/dt = (P + loss - (asked - wanted) - m) / tau

   So it takes the part of the load above the cutoff, and returns slowly to half its charge. The
   mean m allows for the loss and for peaks beyond its power, either of which would otherwise hold
   the charge off its middle. Charging and discharging each keep the root of the efficiency. */
#pragma once

#include "scenario/settings.h"

typedef struct {
    double mean;   /* m */
    double power;  /* p */
    double charge; /* E / E_max */
} StorageState;

/* Storage with its constants, for steps of one length. */
typedef struct {
    double max_power, energy, one_way;
    double step;
    double mean_gain, restoring_rate; /* of m over a step; 1 / (4 tau) */
    double decay, mean_decay; /* of p's distance from what is wanted: after a step, within it */
} Storage;

/* The means over one step. */
typedef struct {
    double power, loss;
} StorageFlow;

static inline StorageState storage_at_rest(double load)
{
    return (StorageState){.mean = load, .charge = 0.5};
}

Storage storage_for(const StorageSettings *settings, double step);

/* `load` is the mean of P over the step. */
StorageFlow storage_step(const Storage *storage, StorageState *state, double load);
