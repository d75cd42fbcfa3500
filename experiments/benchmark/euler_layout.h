/* The buffer of the Euler kernel. The host and the kernel both compile this. */
#pragma once

enum {
    WORK_ITEMS = 128,
    JOBS_EACH = 8,
    SLOTS = WORK_ITEMS * JOBS_EACH,
    MAX_LAG = 512, /* in steps */
    LAUNCH_POINTS = 16384,
};

typedef struct {
    int lag;
    float gain, setpoint, least, most;
} EulerPoint;

typedef struct {
    int steps;
    float duty, weight;
    float stride[SLOTS], start[SLOTS]; /* a slot without a job never computes */
    float end[SLOTS];                  /* the phases of the launch's last point */
    EulerPoint points[LAUNCH_POINTS];
} EulerBuffer;
