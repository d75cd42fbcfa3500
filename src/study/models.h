/* The table of models. */
#pragma once

#include "model/model.h"

/* In the order of `model_names`. */
extern const Model *const models[MODEL_COUNT];

static inline bool solves(const Settings *settings, size_t model)
{
    return settings->models & 1U << model;
}

static inline const char *why_inapplicable(size_t model, const Point *point)
{
    return models[model]->why_inapplicable ? models[model]->why_inapplicable(point) : NULL;
}

/* Whether the model is asked for, and has something to say at this point. */
static inline bool applies(const Point *point, size_t model)
{
    return solves(&point->settings, model) && !why_inapplicable(model, point);
}
