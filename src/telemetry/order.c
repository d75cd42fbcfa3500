/* How far the jobs are in step: their order parameters, and the amplification of their swing. */
#include "telemetry/analysis.h"

#include <complex.h>
#include <stdlib.h>

/* Of the weight of the jobs that have begun and not ended, this much must have a phase: a few jobs
   always look ordered. */
#define QUORUM 0.8

typedef struct {
    double present, expected;
    size_t jobs;
} Attendance;

static bool has_quorum(Attendance attendance, size_t jobs)
{
    return attendance.jobs >= min_size(jobs, 2) &&
           attendance.present >= QUORUM * attendance.expected;
}

static void add_job(const Cycle *cycle, Ticking times, size_t harmonics, double complex *sums,
                    Attendance *attendance)
{
    const double weight = cycle->high - cycle->low;
    for (size_t i = 0, cursor = 0; i < times.count; i++) {
        const double time = tick_time(times, i), phase = phase_at(cycle, time, &cursor).cycles;
        if (time >= cycle->beats->time && time < cycle->beats[cycle->beat_count - 1].time)
            attendance[i].expected += weight;
        if (isnan(phase))
            continue;
        attendance[i].present += weight;
        attendance[i].jobs++;
        const double complex turn = cexp(I * TWO_PI * (phase - floor(phase)));
        double complex term = weight;
        for (size_t m = 0; m < harmonics; m++)
            sums[i * harmonics + m] += term *= turn;
    }
}

static void take_order(Analysis *analysis, double complex *sums, Attendance *attendance)
{
    Totality *fleet = &analysis->fleet;
    const size_t harmonics = (size_t)fleet->settings.record.harmonics;
    double total = 0, squares = 0, known = 0;
    for (const Job *job = analysis->jobs; job < analysis->jobs + analysis->job_count; job++)
        if (!isnan(job->cycle.period)) {
            add_job(&job->cycle, fleet->order_times, harmonics, sums, attendance);
            total += job->cycle.high - job->cycle.low;
            squares += square(job->cycle.high - job->cycle.low);
        }
    fleet->order_floor = sqrt(squares) / total;
    for (size_t i = 0; i < fleet->order_times.count; i++) {
        const bool counts = has_quorum(attendance[i], analysis->cycling_jobs);
        known += counts;
        for (size_t m = 0; m < harmonics; m++) {
            const double r = lesser(cabs(sums[i * harmonics + m]) / attendance[i].present, 1);
            fleet->order[i * harmonics + m] = counts ? r : NAN;
            fleet->mean_order[m] += counts ? r : 0;
        }
    }
    for (size_t m = 0; m < harmonics; m++)
        fleet->mean_order[m] /= known;
}

/* The jobs' own variances stand for independent jobs', so a meter's smoothing cancels. */
static bool take_amplification(Analysis *analysis)
{
    Totality *fleet = &analysis->fleet;
    const Ticking times = fleet->power_times;
    double *together = calloc(times.count, sizeof *together), apart = 0, sum = 0;
    if (!together)
        return false;
    for (const Job *job = analysis->jobs; job < analysis->jobs + analysis->job_count; job++)
        for (size_t i = 0, sample = 0, beat = 0; !isnan(job->cycle.period) && i < times.count;
             i++) {
            const double time = tick_time(times, i);
            const size_t nearest = min_size((size_t)(time / fleet->order_times.step + 0.5),
                                            fleet->order_times.count - 1);
            const double excess = series_at(&job->series, time, &sample) - job->cycle.mean;
            if (isnan(excess + phase_at(&job->cycle, time, &beat).cycles +
                      fleet->order[nearest * (size_t)fleet->settings.record.harmonics]))
                continue;
            together[i] += excess;
            apart += square(excess);
        }
    for (size_t i = 0; i < times.count; i++)
        sum += square(together[i]);
    fleet->amplification = sqrt(sum / apart);
    free(together);
    return true;
}

bool measure_order(Analysis *analysis)
{
    Totality *fleet = &analysis->fleet;
    if (!fleet->power || analysis->cycling_jobs == 0)
        return true;
    const double step = fleet->settings.record.interval;
    const double span = tick_time(fleet->power_times, fleet->power_times.count - 1);
    fleet->order_times = (Ticking){0, step, (size_t)(span / step) + 1};
    const size_t count = fleet->order_times.count * (size_t)fleet->settings.record.harmonics;
    double complex *sums = calloc(count, sizeof *sums);
    Attendance *attendance = calloc(fleet->order_times.count, sizeof *attendance);
    fleet->order = calloc(count, sizeof *fleet->order);
    const bool ok = sums && attendance && fleet->order;
    if (ok)
        take_order(analysis, sums, attendance);
    free(sums);
    free(attendance);
    return ok && take_amplification(analysis);
}
