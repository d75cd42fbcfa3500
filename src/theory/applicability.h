/* What no theory here covers. */
#pragma once

#include "control/throttle.h"
#include "fleet/schedule_check.h"
#include "fleet/smoother.h"
#include "model/point.h"
#include "scenario/keys.h"

#define TIMETABLE_REASON "on a timetable the jobs have no free phases; use the dde model"

/* Returns the reason, or NULL. `theory` is COVERED_BY_AVERAGED or COVERED_BY_ONSET. */
static inline const char *why_no_theory(const Point *point, unsigned theory)
{
    const Settings *settings = &point->settings;
    if (point->site->count > 1)
        return "it knows one controller, and not several domains; use the dde model";
    const Law *law = law_of(settings);
    if (!(law->covered_by & theory))
        return law->why_no_theory ? law->why_no_theory
                                  : "it does not cover this throttle.law; use the dde model";
    if (smoother_is_on(&settings->smoother))
        return "it does not cover gap filling; use the dde model";
    if (throttle_senses_storage(settings))
        return "it does not cover a throttle that senses storage; use the dde model";
    if (settings->background.file)
        return "it needs a constant background; use the dde model";
    if (has_pauses(settings, point->job_table))
        return "it does not cover pauses; use the dde model, or set pause.enabled to false";
    if (has_starts_or_stops(point->job_table))
        return "it does not cover jobs that start or stop; use the dde model";
    return NULL;
}

/* Past this gain, averaging has the growth rate of the fundamental wrong by over a tenth. */
#define WEAK_GAIN 0.5

/* Averaging takes all jobs to be near one rate. It does not hold if over that share of the swing is
   in jobs that are further from the mean than this. */
#define WIDE_SHARE 0.1
#define WIDE_DETUNING 0.2

#define WIDE_CAUTION \
    "wide spread: many rates are far from the mean, where averaging fails; use the dde model"
