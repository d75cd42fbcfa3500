#include "support.h"

#include "base/control_group.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

static char mount[] = "/tmp/capsync-test-XXXXXX";

static void make_mount(void)
{
    cr_assert(mkdtemp(mount));
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_mount(void)
{
    nftw(mount, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

TestSuite(control_group, .init = make_mount, .fini = remove_mount);

static void put(const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", mount, name);
    for (char *slash = strchr(path + sizeof mount, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

Test(control_group, version_1_has_a_quota_and_a_period)
{
    put("cpu,cpuacct/job/step/cpu.cfs_quota_us", "-1\n");
    put("cpu,cpuacct/job/step/cpu.cfs_period_us", "100000\n");
    put("cpu,cpuacct/job/cpu.cfs_quota_us", "150000\n");
    put("cpu,cpuacct/job/cpu.cfs_period_us", "50000\n");
    put("memory/memory.limit_in_bytes", "4000000000\n");
    const GroupLimits limits = control_group_limits(
        scratch_file("9:cpuset:/\n5:memory:/not/mounted\n4:cpu,cpuacct:/job/step\n0::/\n"), mount);
    cr_expect(limits.cpus == 3 && limits.bytes == 4e9);
}

Test(control_group, version_2_takes_the_tightest_of_the_parents)
{
    put("a/b/cpu.max", "max 100000\n");
    put("a/cpu.max", "250000 100000\n");
    put("a/b/memory.max", "1000000\n");
    put("a/memory.max", "max\n");
    const GroupLimits limits = control_group_limits(scratch_file("0::/a/b\n"), mount);
    cr_expect(limits.cpus == 2.5 && limits.bytes == 1e6);
    cr_expect(isinf(control_group_limits(scratch_file("0::/c\n"), mount).cpus));
}
