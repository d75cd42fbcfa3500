#include "study/models.h"

#include "dde/dde.h"
#include "facility/clock.h"
#include "facility/mix.h"
#include "facility/provision.h"
#include "facility/stagger.h"
#include "theory/averaged.h"
#include "theory/oa.h"
#include "theory/onset.h"

const Model *const models[MODEL_COUNT] = {
    [MODEL_DDE] = &dde_model,         [MODEL_AVERAGED] = &averaged_model,
    [MODEL_OA] = &oa_model,           [MODEL_ONSET] = &onset_model,
    [MODEL_STAGGER] = &stagger_model, [MODEL_CLOCK] = &clock_model,
    [MODEL_MIX] = &mix_model,         [MODEL_PROVISION] = &provision_model,
};
