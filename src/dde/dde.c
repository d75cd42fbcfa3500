#include "dde/dde.h"

#include "dde/entry_points.h"
#include "dde/measure/output_variables.h"

const Model dde_model = {
    .name = "dde",
    .revision = 2,
    .variables = dde_variables,
    .variable_count = DDE_VARIABLES,
    .cautions = dde_cautions,
    .check = dde_check,
    .warn = dde_warn,
    .cost = dde_cost,
    .solve = dde_simulate,
};
