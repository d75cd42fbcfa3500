#include "sweep/models.h"

#include "dde/dde.h"

const Model *const models[MODEL_COUNT] = {
    [MODEL_DDE] = &dde_model,
};
