/* Copies solved points from a result file into a run's output. Merging and reuse both come to this.
 */
#pragma once

#include "store/result.h"
#include "sweep/sweep_output.h"

#define NO_POINT SIZE_MAX

/* Which point of the output's study a point of the source is, or NO_POINT. */
typedef struct {
    size_t (*point_of)(size_t source_point, const void *context); /* NULL if they are the same */
    const void *context;
    bool with_failures; /* also copy the marks of points that failed */
} Mapping;

/* Refuses a source that is not laid out as its own study gives it, that is from another revision
   than `study`, or that lacks one of its variables. */
bool check_copyable(const Study *study, const Study *own, const Result *source, Error *error);

/* Tasks that are done already, or belong to another shard, are passed over. A new file stays under
   its temporary name meanwhile, so it may replace the very file that it is copied from. */
bool copy_points(SweepOutput *output, const Result *source, Mapping mapping, CancelCallback cancel,
                 Error *error);
