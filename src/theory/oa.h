/* The Ott-Antonsen reduction of the averaged model, for Lorentzian rates. */
#pragma once

#include "model/model.h"

extern const Model oa_model;
