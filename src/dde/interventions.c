#include "dde/interventions.h"

#include "fleet/phase.h"

static bool kick(Stepper *stepper)
{
    const Problem *problem = stepper->problem;
    double *phases = kicked_phases(&problem->tree->fleet, problem->point->settings.kick.fraction);
    if (!phases)
        return false;
    const bool ok = stepper->method->kick(stepper, phases);
    free(phases);
    return ok;
}

void list_interventions(const Settings *settings, Intervention list[MAX_INTERVENTIONS + 1])
{
    if (isfinite(settings->kick.at))
        *list++ = (Intervention){.time = settings->kick.at, .apply = kick};
    *list = (Intervention){.time = INFINITY};
}
