#include "telemetry/unread_forms.h"

#include "telemetry/tools.h"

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
