/* The delay equation itself: every job, every iteration. */
#pragma once

#include "model/model.h"

extern const Model dde_model;
