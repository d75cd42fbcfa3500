/* The onset model's mean over the fleet, as a quadrature rule:

       mean of g over the jobs = sum over nodes of weight * g(period, waveform, duty, jitter)

   A fleet file gives one node for each distinct job. A distribution of rates gives a rule along an
   arc through the complex plane. The arc keeps clear of the poles that resonance puts on the real
   rates, so the same plain sum holds on the imaginary axis of growth rates, and some way to the
   left of it (Landau's prescription). */
#pragma once

#include "fleet/fleet.h"
#include "scenario/settings.h"

#include <complex.h>

typedef struct {
    double complex weight, period;
    const Waveform *waveform;
    double duty, jitter;
} QuadratureNode;

typedef struct {
    const Fleet *fleet;
    QuadratureNode *items;
    size_t count;
    size_t pole_nodes; /* the first this many stand for poles of the fleet, the rest for an arc */
    double arc_radius, arc_angle; /* e = radius tanh(t + i angle), for real t */
    bool stops_at_axis;           /* the sum holds only on the axis and to its right */
    double smoothness;   /* the share of the way to the arc over which the density changes little */
    double growth_floor; /* the least growth that counts as instability, in 1/s */
} Quadrature;

/* Where poles lie on the axis, the growth floor is this many e-foldings a period. */
#define GROWTH_FLOOR 1e-3

/* `fleet` is from fleet_build_continuum, and outlives the rule. NULL items if memory is short. */
Quadrature quadrature_for(const Fleet *fleet, const FleetSettings *settings);

/* Whether the sum still stands for the distribution where this complex offset resonates. */
bool quadrature_holds_at(const Quadrature *quadrature, double complex offset);

/* How far above the real rates the middle of that region reaches; 0 without an arc. */
double quadrature_depth(const Quadrature *quadrature);
