#include "theory/entrainment.h"

#include "base/array.h"
#include "fleet/phase.h"
#include "fleet/rates.h"

#include <complex.h>

enum { PERIOD_KNOTS = 2048, DRIFT_NODES = 40, ORDER_TIMES = 12, THETA_BINS = 512 };

#define NEGLIGIBLE_SHARE 1e-7

/* A job that slips less than this in an iteration is taken several iterations at a time. */
#define LEAST_SLIP (2.0 / DRIVE_CELLS)

/* A job that is far from locking is averaged over about this many iterations. */
#define DRIFT_ITERATIONS 40

/* A job that slips more than this may be near a half or a third of a cycle, and then visits only a
   few places. It is followed from several starts, each for half as long. */
#define RESONANT_SLIP 0.22
enum { RESONANT_STARTS = 8 };

bool period_table_init(PeriodTable *table, const FleetSettings *fleet)
{
    *table = (PeriodTable){.probability = {calloc(PERIOD_KNOTS, sizeof(Knot)), PERIOD_KNOTS},
                           .quantile = {calloc(PERIOD_KNOTS, sizeof(Knot)), PERIOD_KNOTS}};
    if (!table->probability.knots || !table->quantile.knots)
        return false;
    /* The knots crowd into the tails, where a branch often begins. */
    double shares[PERIOD_KNOTS], offsets[PERIOD_KNOTS];
    for (size_t i = 0; i < PERIOD_KNOTS; i++)
        shares[i] = offsets[i] = square(sin(PI / 2 * ((double)i + 0.5) / PERIOD_KNOTS));
    rates_from_quantiles(fleet, offsets, PERIOD_KNOTS);
    shares[0] = 0;
    shares[PERIOD_KNOTS - 1] = 1;
    for (size_t i = 0; i < PERIOD_KNOTS; i++) {
        const double period = 1 / (1 + offsets[PERIOD_KNOTS - 1 - i]);
        table->probability.knots[i] = (Knot){period, shares[i]};
        table->quantile.knots[i] = (Knot){shares[i], period};
    }
    return true;
}

void period_table_free(PeriodTable *table)
{
    curve_free(&table->probability);
    curve_free(&table->quantile);
}

static double share_below(const Entrainment *jobs, double period)
{
    return curve_at(&jobs->periods->probability, period / jobs->mean_period);
}

static double period_at(const Entrainment *jobs, double share)
{
    return jobs->mean_period * curve_at(&jobs->periods->quantile, share);
}

static double in_cycle(double time)
{
    return time - floor(time);
}

static void add_iteration(Entrainment *jobs, WeightedIteration iteration)
{
    if (array_reserve(&jobs->items, &jobs->capacity, jobs->count + 1, sizeof iteration))
        jobs->items[jobs->count++] = iteration;
    else
        jobs->out_of_memory = true;
}

/* p(t), cell by cell from the origin round to the origin. */
static void list_locked_periods(const Entrainment *jobs, double *periods)
{
    for (size_t i = 0; i < DRIVE_CELLS; i++)
        periods[i] = drive_locked_period(
            jobs->drive, in_cycle(jobs->origin + (double)i / DRIVE_CELLS), jobs->clusters);
    periods[DRIVE_CELLS] = periods[0];
}

/* Jobs that are slower (side 1) or faster (side -1) than p(origin) slip that way until p first
   equals their period. Returns the last period that locks. */
static double add_locked(Entrainment *jobs, const double *periods, int side)
{
    double reached = periods[0], share = share_below(jobs, reached);
    for (int i = 0; i < DRIVE_CELLS; i++) {
        const double *here = &periods[side > 0 ? i : DRIVE_CELLS - i], next = here[side];
        if (side * (next - reached) <= 0)
            continue;
        const double next_share = share_below(jobs, next), mass = fabs(next_share - share);
        if (mass > 0) {
            const double period = period_at(jobs, (share + next_share) / 2);
            const double cells = i + clamp((period - *here) / (next - *here), 0, 1);
            const double start = in_cycle(jobs->origin + side * cells / DRIVE_CELLS);
            add_iteration(jobs, (WeightedIteration){start, period, mass / jobs->clusters});
        }
        reached = next;
        share = next_share;
    }
    return reached;
}

static double smooth_step(double x)
{
    x = clamp(x, 0, 1);
    return x * x * x * (10 + x * (6 * x - 15));
}

/* The weight of an iteration depends on how far the job has slipped. It rises and falls over
   `taper` cycles, and its shifts by whole cycles sum to 1, so every part of a slip counts alike. */
static void add_drifting_job(Entrainment *jobs, double period, double mass, int side, double taper,
                             double start)
{
    const size_t first = jobs->count;
    double total_time = 0, last_reach = NAN;
    for (double slipped = 0; slipped < 1 + taper;) {
        const double duration = drive_duration(jobs->drive, period, start);
        const double slip = greater(side * (duration - jobs->clusters), 1e-9);
        const double window = smooth_step(slipped / taper) - smooth_step((slipped - 1) / taper);
        const double weight = window * greater(LEAST_SLIP / slip, 1);
        add_iteration(jobs, (WeightedIteration){start, period, weight});
        total_time += weight * duration;

        /* The iterations that this one stands for lie within `reach` on either side of it. */
        const double reach = greater(LEAST_SLIP - slip, 0) / 2;
        const double next_reach = isnan(last_reach) ? reach : 2 * reach - last_reach;
        const double step = reach + slip + (reach > 0 ? clamp(next_reach, 0, LEAST_SLIP / 2) : 0);
        last_reach = reach;
        slipped += step;
        start = in_cycle(start + side * step);
    }
    for (size_t i = first; i < jobs->count; i++)
        jobs->items[i].weight *= mass / total_time;
}

/* A job's response changes as a square root at the edge of the locked range, and as 1 / distance
   beyond. Distances of half_width (cosh s - 1), with even steps in s, resolve both. */
static void add_drifting(Entrainment *jobs, double edge, double half_width, int side)
{
    const double distance = side * (period_at(jobs, side > 0) - edge);
    if (distance <= 0)
        return;
    const double gap = greater(side * (period_at(jobs, side < 0) - edge), 0);
    const double first = acosh(1 + gap / half_width);
    const double step = (acosh(1 + distance / half_width) - first) / DRIFT_NODES;
    double share = share_below(jobs, edge);
    for (int i = 1; i <= DRIFT_NODES; i++) {
        const double next =
            share_below(jobs, edge + side * half_width * (cosh(first + i * step) - 1));
        const double period = period_at(jobs, (share + next) / 2), mass = fabs(next - share);
        const double slip = jobs->clusters * (fabs(period - edge) + half_width) / edge;
        const int starts = slip > RESONANT_SLIP ? RESONANT_STARTS : 1;
        const double taper = 0.5 + DRIFT_ITERATIONS * lesser(slip, 4) * (starts > 1 ? 0.5 : 1);
        for (int k = 0; mass > NEGLIGIBLE_SHARE && k < starts; k++)
            add_drifting_job(jobs, period, mass / starts, side, taper,
                             in_cycle(jobs->origin + (double)k / starts));
        share = next;
    }
}

void entrain_fleet(Entrainment *jobs)
{
    double periods[DRIVE_CELLS + 1];
    list_locked_periods(jobs, periods);
    jobs->count = 0;
    const double longest = add_locked(jobs, periods, 1), shortest = add_locked(jobs, periods, -1);
    jobs->locked_share = share_below(jobs, longest) - share_below(jobs, shortest);
    double complex centre = 0;
    for (size_t i = 0; i < jobs->count; i++)
        centre += jobs->items[i].weight * cexp(TWO_PI * I * jobs->items[i].start);
    jobs->locked_start = jobs->count > 0 ? carg(centre) / TWO_PI : jobs->origin;

    const double half_width = greater((longest - shortest) / 2, 1e-7);
    add_drifting(jobs, longest, half_width, 1);
    add_drifting(jobs, shortest, half_width, -1);
}

double entrain_mean_job(Entrainment *jobs)
{
    const double start = in_cycle(jobs->origin);
    const double duration = drive_duration(jobs->drive, jobs->mean_period, start);
    jobs->count = 0;
    add_iteration(jobs, (WeightedIteration){start, jobs->mean_period, 1 / duration});
    return duration;
}

double lockable_share(const Entrainment *jobs)
{
    double periods[DRIVE_CELLS + 1], shortest = INFINITY, longest = 0;
    list_locked_periods(jobs, periods);
    for (size_t i = 0; i < DRIVE_CELLS; i++) {
        shortest = lesser(shortest, periods[i]);
        longest = greater(longest, periods[i]);
    }
    return share_below(jobs, longest) - share_below(jobs, shortest);
}

/* The level drawn on one clock, as the changes from each cell's mean to the next, and its mean. */
typedef struct {
    double changes[DRIVE_CELLS];
    double mean;
} GateSum;

static void add_edge(GateSum *gate, double time, double rise)
{
    const int64_t cell = (int64_t)(time * DRIVE_CELLS);
    const double late = time * DRIVE_CELLS - (double)cell;
    gate->changes[(uint64_t)cell % DRIVE_CELLS] += rise * (1 - late);
    gate->changes[(uint64_t)(cell + 1) % DRIVE_CELLS] += rise * late;
    gate->mean -= rise * time;
}

static void add_gate_to_load(GateSum *gate, const Drive *drive, double susceptibility,
                             PowerCurve curve, double *load)
{
    double level = 0, total = 0;
    for (size_t i = 0; i < DRIVE_CELLS; i++) {
        level += gate->changes[i];
        total += level;
    }
    level = gate->mean - total / DRIVE_CELLS;
    for (size_t i = 0; i < DRIVE_CELLS; i++) {
        level += gate->changes[i];
        load[i] += level * power_fraction(curve, 1 - susceptibility * drive->slowdown[i]);
    }
}

void entrained_load(const Entrainment *jobs, PowerCurve curve, double *load)
{
    const Drive *drive = jobs->drive;
    GateSum gates[MAX_CLOCKS];
    memset(gates, 0, sizeof gates);
    for (const WeightedIteration *item = jobs->items; item < jobs->items + jobs->count; item++) {
        double time = item->start;
        for (size_t k = 0; k < drive->waveform->count; k++) {
            const Stage *stage = &drive->waveform->stages[k];
            const double end = drive_stage_end(drive, stage, item->period, time);
            if (stage->level > 0) {
                add_edge(&gates[stage->clock], time, item->weight * stage->level);
                add_edge(&gates[stage->clock], end, -item->weight * stage->level);
            }
            time = end;
        }
    }
    memset(load, 0, DRIVE_CELLS * sizeof *load);
    for (size_t c = 0; c < drive->clock_set->count; c++)
        if (gates[c].mean != 0)
            add_gate_to_load(&gates[c], drive, drive->clock_set->susceptibility[c], curve, load);
}

/* The density of theta at evenly spaced times of the cycle. */
typedef struct {
    double at[ORDER_TIMES][THETA_BINS];
} ThetaDensity;

static void add_thetas(ThetaDensity *density, const Drive *drive, const StageBounds *bounds,
                       const WeightedIteration *item)
{
    double time = item->start;
    int sample = (int)(time * ORDER_TIMES) + 1;
    for (size_t k = 0; k < drive->waveform->count; k++) {
        const Stage *stage = &drive->waveform->stages[k];
        const double end = drive_stage_end(drive, stage, item->period, time);
        const double began = drive_reading(drive, stage->clock, time);
        const double pace = (bounds->theta[k + 1] - bounds->theta[k]) /
                            (item->period * stage_share(drive->waveform, stage, drive->duty));
        for (; sample <= end * ORDER_TIMES; sample++) {
            const double now = drive_reading(drive, stage->clock, (double)sample / ORDER_TIMES);
            const double bins = THETA_BINS * (bounds->theta[k] + pace * (now - began));
            const int bin = (int)bins;
            double *row = density->at[sample % ORDER_TIMES];
            row[bin % THETA_BINS] += item->weight * (1 - (bins - bin));
            row[(bin + 1) % THETA_BINS] += item->weight * (bins - bin);
        }
        time = end;
    }
}

void entrained_order(const Entrainment *jobs, double steady_speed, size_t harmonics, double *r)
{
    const Drive *drive = jobs->drive;
    StageBounds bounds;
    stage_bounds(&bounds, drive->waveform, drive->duty, steady_speed,
                 stretch_at(drive->waveform, drive->duty, steady_speed));
    ThetaDensity density = {{{0}}};
    for (size_t i = 0; i < jobs->count; i++)
        add_thetas(&density, drive, &bounds, &jobs->items[i]);
    for (size_t m = 1; m <= harmonics; m++) {
        const double complex turn = cexp(TWO_PI * I * (double)m / THETA_BINS);
        r[m - 1] = 0;
        for (size_t sample = 0; sample < ORDER_TIMES; sample++) {
            double complex sum = 0;
            for (size_t bin = THETA_BINS; bin-- > 0;)
                sum = sum * turn + density.at[sample][bin];
            r[m - 1] += cabs(sum) / ORDER_TIMES;
        }
    }
}
