/* The names are from DCGM's table of fields (dcgm_fields.cpp), amd-smi's source, and the output of
   nvidia-smi and rocm-smi. */
#include "telemetry/tools.h"

#include "text/heading.h"

#include <fnmatch.h>

const PowerField power_fields[] = {
    /* nvidia-smi --query-gpu. A module is a GPU with its CPU. */
    {.name = "power.draw.instant"},
    {.name = "power.draw", .is_averaged = true},
    {.name = "power.draw.average", .is_averaged = true},
    {.name = "module.power.draw.instant"},
    {.name = "module.power.draw.average", .is_averaged = true},
    /* nvidia-smi dmon */
    {.name = "pwr", .beside = "gpu"},
    /* dcgmi dmon, fields 157 and 155 */
    {.name = "POWINST", .beside = "Entity"},
    {.name = "POWER", .beside = "Entity", .is_averaged = true},
    /* dcgm-exporter, the same fields by their old and new names */
    {.name = "DCGM_FI_DEV_POWER_USAGE_INSTANT"},
    {.name = "DCGM_FI_DEV_BOARD_POWER_RAW_WATTS"},
    {.name = "DCGM_FI_DEV_POWER_USAGE", .is_averaged = true},
    {.name = "DCGM_FI_DEV_BOARD_POWER_WATTS", .is_averaged = true},
    /* amd-smi metric */
    {.name = "current_socket_power"},
    {.name = "socket_power", .beside = "gpu"},
    {.name = "average_socket_power", .is_averaged = true},
    /* amd-smi monitor, with and without --csv */
    {.name = "power_usage", .beside = "gpu"},
    {.name = "POWER", .beside = "XCP"},
    /* rocm-smi --csv */
    {.name = "Current Socket Graphics Package Power"},
    {.name = "Average Graphics Package Power", .is_averaged = true},
    {0},
};

bool is_field(const char *heading, const char *name)
{
    return strcasecmp(heading_without_unit(heading).text, name) == 0;
}

bool is_never_power(const char *heading)
{
    static const char *const patterns[] = {
        "*power.*limit", /* nvidia-smi */
        "power_smoothing.*",
        "clocks_@(event|throttle)_reasons*",
        "@(EPLMT|PMLMT|PMMIN|PMMAX|PMDEF|TOTEC|PVIOL)", /* dcgmi dmon */
        "DCGM_FI_!(DEV_POWER_USAGE*|DEV_BOARD_POWER_?(RAW_)WATTS*)",
        "@(PWR_CAP|power_management|throttle_status)", /* amd-smi */
        "Max Graphics Package Power",                  /* rocm-smi */
    };
    const Phrase name = heading_without_unit(heading);
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name.text, FNM_CASEFOLD | FNM_EXTMATCH) == 0)
            return true;
    return false;
}

bool may_name_partitions(const char *heading)
{
    return is_field(heading, "Entity") || is_field(heading, "XCP");
}

/* dcgmi's GPU and compute instances, and amd-smi's partitions after the first. */
bool names_a_partition(const char *heading, const char *cell)
{
    if (strncasecmp(heading, "XCP", 3) == 0)
        return cell[0] >= '1' && cell[0] <= '9';
    return strncmp(cell, "GPU-I", 5) == 0 || strncmp(cell, "GPU-CI", 6) == 0;
}
