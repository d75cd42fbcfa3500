/* Ranks that enter a collective together drop their power together. Holding each back for its own
   few microseconds spreads that edge out, after VoltGrid's white paper. */
#pragma once

#include "model/model.h"

extern const Model stagger_model;
