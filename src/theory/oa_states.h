/* The steadily rotating states z = r e^(i Omega t) of the Ott-Antonsen (2008) equation with delay,

       dz/dt = (i omega - gamma) z - i (kappa / 2) (z_tau + conj(z_tau) z^2),

   which satisfy  kappa (1 - r^2) sin(Omega tau) = -2 gamma
             and  Omega = omega - (kappa / 2) (1 + r^2) cos(Omega tau).

   The sine is negative, so Omega tau = (2k + 1) pi + alpha with alpha between 0 and pi, and each
   whole number k is a branch of states. */
#pragma once

typedef struct {
    double rate;  /* omega */
    double width; /* gamma, positive */
    double delay; /* tau, positive */
} LorentzianFleet;

typedef struct {
    double r;
    double frequency; /* Omega */
} RotatingState;

/* The least kappa of any state with r = 0, and with any r. */
double coupling_at_onset(LorentzianFleet fleet);
double coupling_at_fold(LorentzianFleet fleet);

/* The stable state with the greatest r; r is 0 and the frequency NaN if there is none. */
RotatingState strongest_stable_state(LorentzianFleet fleet, double coupling);
