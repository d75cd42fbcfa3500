/* How well nodes agree on the time. */
#pragma once

#include "model/model.h"

extern const Model clock_model;
