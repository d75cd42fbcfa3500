/* The limits that Linux control groups, of version 1 or 2, put on this process. */
#pragma once

typedef struct {
    double cpus, bytes; /* infinite if there is no limit */
} GroupLimits;

/* The tightest from the process's group up to the root. `membership` is a file like
   /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
GroupLimits control_group_limits(const char *membership, const char *mount);
