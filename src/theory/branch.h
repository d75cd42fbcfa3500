/* The curves of periodic states that a fleet has as the gain varies, by pseudo-arclength
   continuation. One leaves the scattered state at onset. Others pass through the states that an
   aligned fleet keeps, which need not lie on the first. None depends on the point's own gain. */
#pragma once

#include "theory/onset.h"
#include "theory/periodic_state.h"

enum { MAX_BRANCH_POINTS = 192 };

typedef struct {
    double gain; /* NaN parts one curve from the next */
    double amplitude, frequency, clusters, locked_share;
    bool rises;       /* whether the gain does on the way here; if not, the state is unstable */
    double strongest; /* the order parameter of its clusters, whether or not that is recorded */
    double r[MAX_HARMONICS];
} BranchPoint;

typedef struct {
    BranchPoint points[MAX_BRANCH_POINTS];
    size_t count;
    double onset_gain;
    double fold_gain; /* the least of any point, or the onset's */
    double fold_clusters;
    bool is_unfinished; /* a curve was lost where it might have led to a lesser gain */
    /* What simulation from an aligned start shows, a little below the fold and a little above. */
    bool is_ordered_below, is_confirmed_above;
} Branches;

bool find_branches(Branches *branches, StateSolver *solver, const Point *point, CriticalPoint onset,
                   const Context *context, Error *error);

/* The state at a gain on a stretch where the gain rises: that with the fewest clusters, and then
   the greatest amplitude. False if there is none. */
bool branch_state_at(const Branches *branches, double gain, BranchPoint *state);
