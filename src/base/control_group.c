#include "base/control_group.h"

#include "base/common.h"

#include <limits.h>
#include <stdio.h>

/* A file reads "max", "-1", "amount" or "amount period". */
static double read_limit(const char *folder, const char *name)
{
    char path[2 * PATH_MAX], line[64] = "", *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    const bool read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    const double amount = (double)strtoll(line, &rest, 10);
    if (!read || amount <= 0)
        return INFINITY;
    return amount / greater((double)strtoll(rest, NULL, 10), 1);
}

static void tighten(GroupLimits *limits, const char *folder)
{
    const double quota = read_limit(folder, "cpu.cfs_quota_us");
    if (isfinite(quota))
        limits->cpus = lesser(limits->cpus, quota / read_limit(folder, "cpu.cfs_period_us"));
    limits->cpus = lesser(limits->cpus, read_limit(folder, "cpu.max"));
    limits->bytes = lesser(limits->bytes, read_limit(folder, "memory.max"));
    limits->bytes = lesser(limits->bytes, read_limit(folder, "memory.limit_in_bytes"));
}

/* A line reads "4:cpu,cpuacct:/a/b". Version 2 names no controllers, and is mounted at the top. */
GroupLimits control_group_limits(const char *membership, const char *mount)
{
    GroupLimits limits = {.cpus = INFINITY, .bytes = INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file)
        return limits;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *group = line, folder[PATH_MAX + 256];
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group ||
            (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory")))
            continue;
        for (char *cut = strchrnul(group, '\n'); cut; cut = strrchr(group, '/')) {
            *cut = '\0';
            snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
            tighten(&limits, folder);
        }
    }
    fclose(file);
    return limits;
}
