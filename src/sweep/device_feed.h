/* The threads that keep a device busy. Each sets up a batch of points, and sleeps while the kernel
   runs. Every task then goes on to the pool's workers, which finish what the kernel has solved, and
   solve the other models and the points that it does not cover. Once the device has failed, all
   tasks go straight on. */
#pragma once

#include "device/device.h"
#include "sweep/task_list.h"

/* A task whose next point is ready for a worker. It owns the task and the run. */
typedef struct Assignment {
    struct Assignment *next;
    Task *task;
    struct KernelRun *run; /* NULL if the CPU is to solve it all */
    Placement placement;
    size_t bytes;
} Assignment;

void assignment_free(Assignment *assignment);

/* Takes over an assignment, on one of the feed's threads, and may wait for room. NULL stands for
   one that was lost for lack of memory. */
typedef void Delivery(void *owner, Assignment *);

typedef struct DeviceFeed DeviceFeed;

/* For a pool of that many workers. NULL if no thread can start. */
DeviceFeed *feed_start(const Study *study, Device *device, int workers, Delivery *deliver,
                       void *owner);

/* How many tasks keep all its threads busy. */
size_t feed_capacity(const DeviceFeed *feed);

/* Takes over some tasks. */
void feed_add(DeviceFeed *feed, TaskList *tasks);

/* Abandons the tasks in hand, and ends the threads. */
void feed_stop(DeviceFeed *feed);
