/* The delay equation averaged over a period: a Sakaguchi-Daido model of the same jobs. */
#pragma once

#include "model/model.h"

extern const Model averaged_model;
