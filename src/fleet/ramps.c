#include "fleet/ramps.h"

#include "base/array.h"
#include "fleet/smoother.h"

/* A ramp over the whole swing has this many stairs, or fewer if the stages would be too many. */
enum { MOST_STAIRS = 16, MAX_CUTS = MAX_STAGES * (2 * MOST_STAIRS + 3) };

#define SHORTEST_STAIR 1e-6 /* of the iteration */
#define SAME_LEVEL 1e-9

/* One job, with times as shares of its iteration. */
typedef struct {
    const Waveform *waveform;
    double duty;
    double hold, rise_time, fall_time; /* the last two are for the whole swing */
} RampedJob;

static double stage_end(const RampedJob *job, const Stage *stage)
{
    return stage == last_stage(job->waveform) ? 1 : job->duty * stage->end;
}

static double stage_start(const RampedJob *job, const Stage *stage)
{
    return stage == job->waveform->stages ? 0 : stage_end(job, stage - 1);
}

static double wrapped(double x)
{
    return x - floor(x);
}

static double level_at(const RampedJob *job, double x)
{
    double level = stage_at(job->waveform, job->duty, x)->level;
    for (const Stage *stage = job->waveform->stages; stage <= last_stage(job->waveform); stage++) {
        const double since = wrapped(x - stage_end(job, stage)) - job->hold;
        if (since < 0)
            level = greater(level, stage->level);
        else if (job->fall_time > 0)
            level = greater(level, stage->level - since / job->fall_time);
        if (job->rise_time > 0)
            level = greater(level,
                            stage->level - wrapped(stage_start(job, stage) - x) / job->rise_time);
    }
    return level;
}

static int by_value(const void *first, const void *second)
{
    const double *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

/* The times, in order, at which a hold ends or a ramp that nothing covers passes a stair. */
static size_t list_cuts(const RampedJob *job, int stairs, double *cuts)
{
    size_t count = 0;
    for (const Stage *stage = job->waveform->stages; stage <= last_stage(job->waveform); stage++) {
        const double held = stage_end(job, stage) + job->hold;
        cuts[count++] = wrapped(held);
        for (int i = 1; i <= stairs; i++) {
            const double drop = stage->level * i / stairs;
            const double times[] = {wrapped(held + drop * job->fall_time),
                                    wrapped(stage_start(job, stage) - drop * job->rise_time)};
            const double covered = stage->level * (stairs - i + 1) / stairs - SAME_LEVEL;
            for (size_t k = 0; k < COUNT_OF(times); k++)
                if (level_at(job, times[k]) < covered)
                    cuts[count++] = times[k];
        }
    }
    qsort(cuts, count, sizeof *cuts, by_value);
    return count;
}

/* Fills in stages whose `end` is a share of the whole iteration. It is 0 if they are too many. */
static size_t cut_stages(const RampedJob *job, int stairs, Stage *stages, double *added)
{
    double cuts[MAX_CUTS], from = 0;
    const size_t cut_count = list_cuts(job, stairs, cuts);
    size_t count = 0, cut = 0;
    *added = 0;
    for (const Stage *own = job->waveform->stages; own <= last_stage(job->waveform); own++) {
        const size_t first = count;
        const double end = stage_end(job, own);
        while (from < end) {
            while (cut < cut_count && cuts[cut] < from + SHORTEST_STAIR)
                cut++;
            const double until =
                cut < cut_count && cuts[cut] < end - SHORTEST_STAIR ? cuts[cut] : end;
            const double level = level_at(job, (from + until) / 2);
            *added += (until - from) * (level - own->level);
            if (count == first || fabs(level - stages[count - 1].level) > SAME_LEVEL) {
                if (count == MAX_LIST)
                    return 0;
                stages[count] = *own;
                stages[count++].level = level;
            }
            from = stages[count - 1].end = until;
        }
    }
    return count;
}

/* Fills in a waveform whose `stages` has room for MAX_STAGES. False if they are too many. */
static bool ramp_waveform(const RampedJob *job, Waveform *waveform, double *added)
{
    Stage *stages = waveform->stages;
    size_t count = 0;
    for (int stairs = MOST_STAIRS; stairs > 0 && count == 0; stairs /= 2)
        count = cut_stages(job, stairs, stages, added);
    if (count < 2)
        return false;
    waveform->count = count;
    waveform->duty = stages[count - 2].end;
    for (size_t k = 0; k + 1 < count; k++) {
        stages[k].end /= waveform->duty;
        stages[k].share = stages[k].end - (k > 0 ? stages[k - 1].end : 0);
    }
    stages[count - 1].share = 1;
    return true;
}

static RampedJob ramped_job(const Fleet *fleet, size_t job, double period,
                            const SmootherSettings *smoother)
{
    const double peak = of_job(fleet->compute_power, job);
    const double swing = peak - of_job(fleet->comm_power, job);
    return (RampedJob){.waveform = job_waveform(fleet, job),
                       .duty = of_job(fleet->duty, job),
                       .hold = lesser(smoother->hold / period, 1),
                       .rise_time = swing / (peak * smoother->ramp_up * period),
                       .fall_time = swing / (peak * smoother->ramp_down * period)};
}

static bool same_ramps(const RampedJob *a, const RampedJob *b)
{
    return a->waveform == b->waveform && a->duty == b->duty && a->hold == b->hold &&
           a->rise_time == b->rise_time && a->fall_time == b->fall_time;
}

/* The new waveforms. Their stages lie end to end, and are pointed to only once all are made. */
typedef struct {
    Waveform *waveforms;
    Stage *stages;
    size_t count, stage_count, stage_capacity;
    double *index, *duties; /* of each job */
} RampedWaveforms;

static bool add_waveform(RampedWaveforms *all, Fleet *fleet, const RampedJob *job, bool pads,
                         Error *error)
{
    if (!array_reserve(&all->stages, &all->stage_capacity, all->stage_count + MAX_STAGES,
                       sizeof(Stage)))
        return OUT_OF_MEMORY(error);
    Waveform *waveform = &all->waveforms[all->count];
    waveform->stages = all->stages + all->stage_count;
    if (!ramp_waveform(job, waveform, &fleet->ramp_levels[all->count++]))
        return REFUSE(error,
                      "smoother.hold and the ramps would give a job over %d stages; give it "
                      "fewer of its own",
                      MAX_LIST);
    if (pads)
        waveform_end_with_wait(waveform);
    all->stage_count += waveform->count;
    for (const Stage *stage = waveform->stages; stage <= last_stage(waveform); stage++) {
        double *peak = &fleet->clocks.peak_level[stage->clock];
        *peak = greater(*peak, stage->level);
    }
    return true;
}

static void adopt_waveforms(Fleet *fleet, const RampedWaveforms *all, bool are_listed)
{
    Stage *stages = all->stages;
    for (size_t i = 0; i < all->count; stages += all->waveforms[i++].count)
        all->waveforms[i].stages = stages;
    free(fleet->waveforms->stages);
    free(fleet->waveforms);
    fleet->waveforms = all->waveforms;
    fleet->waveform_count = all->count;
    fleet->is_two_level = false;
    fleet->waveform = (PerJob){.values = are_listed ? all->index : NULL};
    fleet->duty = (PerJob){.values = are_listed ? all->duties : NULL, .shared = all->duties[0]};
}

bool ramp_jobs(Fleet *fleet, const Settings *settings, bool are_listed, Error *error)
{
    if (!smoother_ramps(&settings->smoother))
        return true;
    const bool pads = settings->scatter.detune > 0 || isfinite(settings->scatter.timetable);
    const size_t jobs = are_listed ? fleet->count : 1;
    RampedWaveforms all = {.waveforms = calloc(jobs, sizeof(Waveform)),
                           .index = fleet_new_column(fleet),
                           .duties = fleet_new_column(fleet)};
    fleet->ramp_levels = calloc(jobs, sizeof(double));
    bool ok =
        (all.waveforms && all.index && all.duties && fleet->ramp_levels) || OUT_OF_MEMORY(error);
    RampedJob last = {0};
    for (size_t i = 0; ok && i < jobs; i++) {
        const double scale = are_listed ? 1 : fleet->mean_period / of_job(fleet->nominal_period, i);
        const RampedJob job =
            ramped_job(fleet, i, scale * of_job(fleet->period, i), &settings->smoother);
        if (!same_ramps(&job, &last) && !add_waveform(&all, fleet, &job, pads, error)) {
            ok = false;
            break;
        }
        last = job;
        all.index[i] = (double)(all.count - 1);
        all.duties[i] = all.waveforms[all.count - 1].duty;
    }
    if (ok) {
        adopt_waveforms(fleet, &all, are_listed);
        return true;
    }
    free(all.waveforms);
    free(all.stages);
    return false;
}
