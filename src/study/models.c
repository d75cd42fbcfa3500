#include "study/models.h"

#include "dde/dde.h"
#include "theory/onset.h"

/* Nothing but this table needs these, so they have no headers. */
extern const Model averaged_model, oa_model, stagger_model, clock_model, mix_model, provision_model,
    locked_model;

const Model *const models[MODEL_COUNT] = {
    [MODEL_DDE] = &dde_model,         [MODEL_AVERAGED] = &averaged_model,
    [MODEL_OA] = &oa_model,           [MODEL_ONSET] = &onset_model,
    [MODEL_STAGGER] = &stagger_model, [MODEL_CLOCK] = &clock_model,
    [MODEL_MIX] = &mix_model,         [MODEL_PROVISION] = &provision_model,
    [MODEL_LOCKED] = &locked_model,
};
