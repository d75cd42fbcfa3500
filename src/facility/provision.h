/* The power limit for each GPU that gives most throughput from a fixed budget, after Ardestani et
   al. (Meta, arXiv:2605.24461): a lower limit slows each GPU, but fits more of them. */
#pragma once

#include "model/model.h"

extern const Model provision_model;
