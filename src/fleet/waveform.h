/* The stages of one iteration. Stage k has a share of the period, a level l_k from 0 to 1, and a
   susceptibility sigma_k from 0 to 1. Under the slowdown h,

       it runs at the speed  s_k = 1 - sigma_k h
       and draws             comm_power + A l_k q(s_k)

   A job's duty d is the share of its period that comes before the last stage, and the leading
   stages divide that among them. So jobs with different duties can share a waveform, and padding,
   which lengthens the last stage, changes only the duty. The two-level job has one leading stage,
   with l = sigma = 1, and a last one with l = sigma = 0. */
#pragma once

#include "base/error.h"
#include "fleet/stage_arithmetic.h"
#include "scenario/settings.h"

typedef struct {
    size_t count;
    double susceptibility[MAX_CLOCKS];
    double peak_level[MAX_CLOCKS]; /* the highest of any stage on that clock */
} ClockSet;

#define TWO_LEVEL_CLOCKS \
    ((ClockSet){.count = FIRST_PARTIAL_CLOCK, .susceptibility = {1, 0}, .peak_level = {1, 0}})

typedef struct {
    double share, end; /* over the duty; both are 1 for the last stage, which fills the rest */
    double level, susceptibility;
    unsigned clock;
} Stage;

typedef struct {
    size_t count;
    Stage *stages;
    double duty; /* as the shares give it, before any padding */
} Waveform;

/* Padding may add one to those that the user lists. */
enum { MAX_STAGES = MAX_LIST + 1 };

/* The two-level waveform has no duty of its own. A loop over jobs that is given this constant
 * compiles to a quick one.
 */
static const Stage two_levels[] = {
    {.share = 1, .end = 1, .level = 1, .susceptibility = 1, .clock = WORK_CLOCK},
    {.share = 1, .end = 1, .clock = WALL_CLOCK},
};
static const Waveform two_level_waveform = {.count = 2, .stages = (Stage *)two_levels};

static inline const Stage *last_stage(const Waveform *waveform)
{
    return &waveform->stages[waveform->count - 1];
}

static inline bool stage_is_wait(const Stage *stage)
{
    return stage->level == 0 && stage->clock == WALL_CLOCK;
}

/* The share of an unthrottled iteration that a stage takes. */
static inline double stage_share(const Waveform *waveform, const Stage *stage, double duty)
{
    return stage == last_stage(waveform) ? 1 - duty : duty * stage->share;
}

/* The stage that the phase x lies in. */
static inline const Stage *stage_at(const Waveform *waveform, double duty, double x)
{
    const Stage *stage = waveform->stages;
    while (stage < last_stage(waveform) && x >= duty * stage->end)
        stage++;
    return stage;
}

/* What is left of that stage at the phase x: as a share of the leading stages, or of the last. */
static inline double stage_left(const Waveform *waveform, const Stage *stage, double duty, double x)
{
    if (stage == last_stage(waveform))
        return x < 1 ? (1 - x) / (1 - duty) : 1e-15;
    return greater(stage->end - x / duty, 0);
}

static inline double phase_in_stage(const Waveform *waveform, const Stage *stage, double duty,
                                    double left, Iteration iteration)
{
    return phase_before_end(stage == last_stage(waveform), stage->end, duty, left, iteration);
}

/* Checks the lists, and fills in a waveform whose `stages` has room for them. It adds the clocks
   that the set lacks. Messages put `prefix` before the name of a list. */
bool waveform_from_lists(Waveform *waveform, const WaveformSettings *lists, const char *prefix,
                         ClockSet *clocks, Error *error);

bool waveform_is_two_level(const Waveform *waveform);

/* Makes the last stage one that padding may lengthen, if need be by adding an empty one, for which
   `stages` must have room. */
void waveform_end_with_wait(Waveform *waveform);

/* The mean sigma of the leading stages. */
double leading_susceptibility(const Waveform *waveform);

/* Divides the duty anew, once each stage has grown by sigma times the overhead. */
void waveform_lengthen(Waveform *waveform, double overhead);
