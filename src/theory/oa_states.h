/* The steadily rotating states z = r e^(i Omega t) of the Ott-Antonsen (2008) equation with delay,

       dz/dt = (i omega - gamma) z - i (kappa / 2) (z_tau + conj(z_tau) z^2),

   where z_tau is z(t - tau) e^(i lead). With beta = Omega tau - lead, they satisfy

       kappa (1 - r^2) sin(beta) = -2 gamma
       Omega = omega - (kappa / 2) (1 + r^2) cos(beta)

   The sine is negative, so beta = (2k + 1) pi + alpha with alpha between 0 and pi, and each whole
   number k is a branch of states. */
#pragma once

typedef struct {
    double rate;  /* omega */
    double width; /* gamma, positive */
    double delay; /* tau, positive */
    double lead;  /* the angle by which a job's power comes before its response; 0 for two levels */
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
