/* Four small models of other power problems in the same facility. None has a fleet or a throttle.
 */
#pragma once

#include "model/model.h"

extern const Model stagger_model, clock_model, mix_model, provision_model;
