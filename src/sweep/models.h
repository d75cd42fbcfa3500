/* The table of models. */
#pragma once

#include "model/model.h"

/* In the order of `model_names`. */
extern const Model *const models[MODEL_COUNT];

static inline bool solves(const Settings *settings, size_t model)
{
    return settings->models & 1U << model;
}
