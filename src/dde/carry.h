/* The state that a run of the dde model starts from, and the one that it hands on. */
#pragma once

#include "dde/simulation.h"

/* Sets the starting state: the carry's, which it takes over, or else a fresh one. With a carry it
   also has the meters keep the end of the run. False if memory is short. */
bool inherit_state(Simulation *sim, Carry *carry);

/* Leaves the state of a finished run in the carry. */
bool bequeath_state(Simulation *sim, Carry *carry);
