#include "dde/job_status.h"

#include "base/random.h"
#include "fleet/phase.h"

static bool counts_iterations(const Fleet *fleet, size_t job)
{
    return of_job(fleet->schedule.pause_counts_iterations, job) != 0;
}

/* Puts a job anywhere in its cycle of pauses. Were none within a pause, they would be missing from
   that part of every later cycle, which would read as a swing. */
static void scatter_pause(JobStatus *status, const Fleet *fleet, size_t job, double speed,
                          double number)
{
    const double every = of_job(fleet->schedule.pause_every, job);
    const double length = of_job(fleet->schedule.pause_length, job);
    const double draw = random_uniform(fleet->seed, STREAM_PAUSE, job_listed_index(fleet, job), 0);
    const double period =
        of_job(fleet->period, job) * job_stretch(fleet, job, job_waveform(fleet, job), speed);
    const double paused = pause_share(fleet, job, period, false);
    if (draw < paused) {
        status->activity = PAUSED;
        status->resumes_at = length * (1 - draw / paused);
    }
    if (counts_iterations(fleet, job))
        status->next_pause = number + ceil(every * lesser((1 - draw) / (1 - paused), 1));
    else
        status->next_pause = every * (1 - draw);
}

JobStatus starting_status(const Fleet *fleet, size_t job, bool pauses_together, double speed,
                          double *phase)
{
    const double start = of_job(fleet->schedule.start, job), number = floor(*phase);
    const double every = of_job(fleet->schedule.pause_every, job);
    const double so_far = counts_iterations(fleet, job) ? number : start;
    JobStatus status = {.resumes_at = start, .activity = start > 0 ? NOT_STARTED : ITERATING};
    if (!job_pauses(fleet, job))
        status.next_pause = INFINITY;
    else if (pauses_together)
        status.next_pause = every * (floor(so_far / every) + 1);
    else if (start > 0)
        status.next_pause = so_far + every;
    else
        scatter_pause(&status, fleet, job, speed, number);
    if (status.activity != ITERATING)
        *phase = number;
    return status;
}

bool begin_any_pause(JobStatus *status, const Fleet *fleet, size_t job, double number, double now)
{
    const double overdue = (counts_iterations(fleet, job) ? number : now) - status->next_pause;
    if (overdue < 0)
        return false;
    const double every = of_job(fleet->schedule.pause_every, job);
    status->next_pause += every * (floor(overdue / every) + 1);
    status->resumes_at = now + of_job(fleet->schedule.pause_length, job);
    status->time_paused += of_job(fleet->schedule.pause_length, job);
    status->activity = PAUSED;
    return true;
}

JobStatus status_after(JobStatus status, const Fleet *fleet, size_t job, double duration)
{
    status.resumes_at = greater(status.resumes_at - duration, 0);
    if (!counts_iterations(fleet, job))
        status.next_pause -= duration;
    return status;
}

void list_stops(const Fleet *fleet, JobRange jobs, double duration, Heap *stops)
{
    for (size_t i = jobs.first; fleet->schedule.is_used && i < jobs.end; i++)
        if (of_job(fleet->schedule.stop, i) <= duration)
            heap_push(stops,
                      (HeapEntry){.due = of_job(fleet->schedule.stop, i), .job = i - jobs.first});
}
