/* Finds the lag at which a series repeats, from the dips of its variogram, after the YIN pitch
   finder (de Cheveigné and Kawahara 2002). Steps and drifts add little at short lags, so idle
   stretches do not hide a cycle as they would in a spectrum. */
#pragma once

#include "telemetry/series.h"

typedef struct {
    double period;  /* NaN if nothing repeats */
    double residue; /* the share of the variation within a period that does not repeat */
    double slower;  /* a much longer period that explains more, or NaN */
} Repetition;

/* Only periods from `min` to `max` count. False if memory is short. */
bool find_repetition(const Series *series, double min, double max, Repetition *found);
