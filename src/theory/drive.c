#include "theory/drive.h"

#include "base/roots.h"

void drive_set_clocks(Drive *drive)
{
    for (size_t c = 0; c < drive->clock_set->count; c++) {
        PeriodicClock *clock = &drive->clocks[c];
        clock->reading[0] = 0;
        for (size_t i = 0; i < DRIVE_CELLS; i++) {
            const double speed = 1 - drive->clock_set->susceptibility[c] * drive->slowdown[i];
            clock->reading[i + 1] = clock->reading[i] + speed / DRIVE_CELLS;
            clock->slowness[i] = 1 / speed;
        }
        clock->mean_slowness = 1 / clock->reading[DRIVE_CELLS];
        for (unsigned part = 0, cell = 0; part < DRIVE_CELLS; part++) {
            const double reading = clock->reading[DRIVE_CELLS] * part / DRIVE_CELLS;
            while (clock->reading[cell + 1] <= reading)
                cell++;
            clock->cell_at[part] = cell;
        }
    }
}

typedef struct {
    const Drive *drive;
    double start, cycles;
} LockCondition;

static double overrun(double period, void *context)
{
    const LockCondition *lock = context;
    return drive_duration(lock->drive, period, lock->start) - lock->cycles;
}

/* No speed reaches 2, so a job with twice the period always overruns. */
double drive_locked_period(const Drive *drive, double start, double cycles)
{
    LockCondition lock = {.drive = drive, .start = start, .cycles = cycles};
    return solve_root_roughly(overrun, &lock, 0, 2 * cycles, 1e-9);
}
