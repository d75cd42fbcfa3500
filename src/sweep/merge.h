/* Puts shards together into the file that one run would have written. */
#pragma once

#include "sweep/sweep_output.h"
#include "text/words.h"

typedef struct {
    size_t points, done;
    size_t shard_count, missing_count;
    Phrase missing;  /* "1, 4-7" */
    bool is_current; /* whether this capsync could solve what is left */
} Merged;

/* Shards may be missing or unfinished; their points stay pending. If the destination already holds
   the same sweep, its gaps are filled. Nothing is written unless every shard belongs. */
bool merge_shards(char *const *paths, size_t count, Destination destination, Merged *merged,
                  Error *error);
