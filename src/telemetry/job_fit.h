/* The job that goes into a fleet file for each logged one, and how well it reproduces the log. */
#pragma once

#include "telemetry/pauses.h"
#include "telemetry/total_power.h"

enum { FIT_STD, FIT_SWING, FIT_RAMP, FIT_BAND_RMS, FIT_HARMONIC, FIT_HARMONICS = 3 };
enum { FIT_MEASURES = FIT_HARMONIC + FIT_HARMONICS, MAX_FOLDED = 1000 };

typedef struct {
    FittedStages stages; /* none if the job has no cycle */
    FittedPauses pauses;
    double unexplained;
    double logged[FIT_MEASURES], fitted[FIT_MEASURES]; /* NaN for what the log cannot show */
    Knot *folded; /* up to MAX_FOLDED of the readings, with the phase from the first stage as x */
    size_t folded_count;
} JobFit;

typedef struct {
    JobFit *items; /* one for each job */
    size_t count;
    size_t wanted;  /* stages, or AUTO_STAGES; with 0, jobs have two levels and no pauses */
    double band[2]; /* Hz */
} JobFits;

/* The caller sets `wanted` in a zeroed `fits`. False if memory is short. */
bool fit_jobs(JobFits *fits, const LoggedJobs *jobs, const TotalPower *power, int threads);
void job_fits_free(JobFits *fits);

/* False for a band or a harmonic that is slight in both the log and the fitted job. */
bool fit_measure_matters(const JobFit *fit, size_t measure);

/* Warns of the jobs that do not reproduce their logs. */
void job_fits_warn(const JobFits *fits, const LoggedJobs *jobs, Warnings *warnings);
