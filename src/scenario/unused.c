#include "scenario/unused.h"

#include <math.h>

const char *file_lists_jobs(const Settings *s)
{
    return s->fleet.file ? "fleet.file lists the jobs" : NULL;
}

static const char *file_has(const Settings *s, unsigned column)
{
    return s->file_columns & column ? "fleet.file has that column" : NULL;
}

const char *file_has_duty(const Settings *s)
{
    return file_has(s, HAS_DUTY);
}

const char *file_has_compute_power(const Settings *s)
{
    return file_has(s, HAS_COMPUTE_POWER);
}

const char *file_has_comm_power(const Settings *s)
{
    return file_has(s, HAS_COMM_POWER);
}

const char *file_has_jitter(const Settings *s)
{
    return file_has(s, HAS_JITTER);
}

const char *law_is_not_cap(const Settings *s)
{
    return s->throttle.law != LAW_CAP ? "throttle.law is not cap" : NULL;
}

const char *gain_is_not_used(const Settings *s)
{
    if (s->throttle.law == LAW_DIMMER)
        return "throttle.law is dimmer";
    return s->throttle.law == LAW_CAP && isfinite(s->throttle.band) ? "throttle.band sets the gain"
                                                                    : NULL;
}

const char *start_is_not_aligned(const Settings *s)
{
    return s->start.phases != START_ALIGNED ? "start.phases is not aligned" : NULL;
}

const char *no_kick(const Settings *s)
{
    return isinf(s->kick.at) ? "kick.at is none" : NULL;
}

const char *no_timetable(const Settings *s)
{
    return isinf(s->scatter.timetable) ? "scatter.timetable is none" : NULL;
}

const char *method_has_no_step(const Settings *s)
{
    return s->run.method == METHOD_EXACT ? "run.method exact takes no steps" : NULL;
}

const char *power_ignores_speed(const Settings *s)
{
    return s->throttle.power_exponent == 0 ? "throttle.power_exponent is 0" : NULL;
}

const char *law_is_not_dimmer(const Settings *s)
{
    return s->throttle.law != LAW_DIMMER ? "throttle.law is not dimmer" : NULL;
}

const char *no_outage(const Settings *s)
{
    return isinf(s->dimmer.outage_at) ? "dimmer.outage_at is none" : law_is_not_dimmer(s);
}

const char *no_background_file(const Settings *s)
{
    return !s->background.file ? "background.file is none" : NULL;
}

const char *policy_is_none(const Settings *s)
{
    return s->stagger.policy == POLICY_NONE ? "stagger.policy is none" : NULL;
}

const char *no_clock_is_read(const Settings *s)
{
    return !(s->models & 1U << MODEL_CLOCK) && s->stagger.policy != POLICY_ADAPTIVE
               ? "stagger.policy is not adaptive"
               : NULL;
}

const char *file_gives_curve(const Settings *s)
{
    return s->provision.file ? "provision.file gives the curve" : NULL;
}
