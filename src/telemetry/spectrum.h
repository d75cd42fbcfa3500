/* The spectrum of a series with gaps: the mean of its stretches' spectra, by their lengths. */
#pragma once

#include "telemetry/series.h"

enum { MIN_SEGMENT = 16 }; /* readings */

typedef struct {
    UniformAxis frequencies; /* none if the stretches are too short */
    double *density;         /* for the caller to free */
} LogSpectrum;

/* `segment` is Welch's, in seconds. False if memory is short. */
bool spectrum_measure(LogSpectrum *spectrum, const Series *series, double segment);

/* The RMS between two frequencies; NaN if the spectrum cannot resolve them. */
double spectrum_band_rms(const LogSpectrum *spectrum, double low, double high);
