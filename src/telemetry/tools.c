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
    /* These fields of DCGM and nvidia-smi may hold none of the words below. */
    static const char fields[] = "@(EPLMT|PMLMT|PMMIN|PMMAX|PMDEF|TOTEC|PVIOL|power_smoothing.*|"
                                 "clocks_event_reasons*|"
                                 "DCGM_FI_!(DEV_POWER_USAGE*|DEV_BOARD_POWER_?(RAW_)WATTS*))";
    if (fnmatch(fields, heading_without_unit(heading).text, FNM_CASEFOLD | FNM_EXTMATCH) == 0)
        return true;
    return heading_has_word(heading,
                            WORDS("limit", "lim", "cap", "max", "min", "floor", "ceiling", "budget",
                                  "setpoint", "target", "threshold", "rated", "state", "management",
                                  "violation", "throttle", "energy", "joules", "counter", "count",
                                  "factor", "tdp", "percent", "pct", "ratio"));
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

#define AMD_COMMAND "amd-smi monitor --power-usage --csv --watch 1 > log.csv"
#define LOOP(command) "while sleep 1; do echo \"$(date +%s.%N),$(" command ")\"; done > log.csv"
#define JETSON_COMMAND                                                                           \
    "tegrastats | sed -nuE 's/^([^ ]+ [^ ]+) .*VDD_IN ([0-9]+).*/\\1,\\2 mW/p' > log.csv (name " \
    "the board's own rail in place of VDD_IN)"
#define IPMI_COMMAND LOOP("ipmitool dcmi power reading | awk '/Instantaneous/ {print $4, \"W\"}'")

/* A form is known by two texts near its start. */
static const struct {
    const char *marks[2], *name, *command;
} forms[] = {
    {{"NVSMI LOG", ""}, "the report of nvidia-smi -q", LOG_COMMAND},
    {{"Power Draw  ", " : "}, "a part of the report of nvidia-smi -q", LOG_COMMAND},
    {{"<nvidia_smi_log>", ""}, "the XML of nvidia-smi -q -x", LOG_COMMAND},
    {{"Pwr:Usage/Cap", ""}, "the screen of nvidia-smi", LOG_COMMAND},
    {{"W / ", "MiB / "}, "a part of the screen of nvidia-smi", LOG_COMMAND},
    {{"| NVIDIA-SMI ", ""}, "the screen of nvidia-smi", LOG_COMMAND},
    {{"ROCm System Management Interface", ""}, "the screen of rocm-smi", AMD_COMMAND},
    {{"GPU[", "Package Power (W):"}, "the report of rocm-smi", AMD_COMMAND},
    {{"SOCKET_POWER:", ""}, "the report of amd-smi metric", AMD_COMMAND},
    {{"| AMD-SMI ", ""}, "the screen of amd-smi", AMD_COMMAND},
    {{"RAM ", "_FREQ "}, "the output of a Jetson's tegrastats", JETSON_COMMAND},
    {{"Instantaneous power reading:", ""}, "the report of ipmitool", IPMI_COMMAND},
    {{"<?xml", ""}, "XML", LOG_COMMAND},
    {{"<html", ""}, "a web page", LOG_COMMAND},
};

bool check_form(const char *text, Error *error)
{
    char start[4096];
    *(char *)mempcpy(start, text, strnlen(text, sizeof start - 1)) = '\0';
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strstr(start, forms[i].marks[0]) && strstr(start, forms[i].marks[1]))
            return REFUSE(error, "this is %s, which is not read; log a table instead, with: %s",
                          forms[i].name, forms[i].command);
    return true;
}
