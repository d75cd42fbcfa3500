/* The stages of an iteration: the steps that best fit the readings, folded onto one cycle. */
#pragma once

#include "scenario/settings.h"
#include "telemetry/cycle.h"

enum { FOLD_BINS = 200, MAX_FITTED_STAGES = MAX_LIST };
#define AUTO_STAGES SIZE_MAX

typedef struct {
    double count, phase, power; /* the last two are means */
} FoldBin;

typedef struct {
    FoldBin bins[FOLD_BINS]; /* those that have readings, in order of phase */
    size_t count;
    double noise; /* the variance that chance gives a bin's mean, times its count */
    double blur;  /* the meter's resolution, in cycles */
} FoldedCycle;

typedef struct {
    size_t count;
    double start; /* the cycle's phase where the first begins */
    double shares[MAX_FITTED_STAGES], powers[MAX_FITTED_STAGES];
} FittedStages;

/* Lists the readings of whole iterations, with the phase from 0 to 1 as x, and returns how many.
   `folded` has room for the series. */
size_t fold_readings(const Series *series, const Cycle *cycle, Knot *folded);

void fold_into_bins(const Knot *folded, size_t count, const Cycle *cycle, FoldedCycle *fold);

/* `wanted` may be AUTO_STAGES. It finds fewer if the readings cannot show so many, and leaves
   `stages` as they are if they cannot show two. */
void stages_fit(const FoldedCycle *fold, size_t wanted, FittedStages *stages);

/* The share of the mean cycle's variance that the stages miss. Noise does not count, nor do the
   readings next to an edge, which the meter blurs. */
double stages_unexplained(const FittedStages *stages, const FoldedCycle *fold);

/* At any phase of the cycle. */
double stages_power_at(const FittedStages *stages, double phase);

/* The phase where a stage begins, from `start` on. */
double stages_edge(const FittedStages *stages, size_t stage);

/* Makes that stage the first. */
void stages_rotate(FittedStages *stages, size_t first);

static inline double phase_within(double cycles)
{
    return cycles - floor(cycles);
}
