/* The fields of the tools that log a GPU's power, by their exact names. */
#pragma once

#include "base/error.h"

#define LOG_COMMAND \
    "nvidia-smi --query-gpu=timestamp,index,power.draw.instant --format=csv -lms 100 > log.csv"

/* A whole device's power, in watts. */
typedef struct {
    const char *name;
    const char *beside; /* for a name that others use too, a heading that shows the tool; or NULL */
    bool is_averaged;
} PowerField;

/* The best comes first, and the last has no name. */
extern const PowerField power_fields[];

/* Whether the heading, less its unit, is that name. */
bool is_field(const char *heading, const char *name);

/* A limit, floor, counter or the like, which may well be in watts or mention power. */
bool is_never_power(const char *heading);

/* The column that tells a GPU's partitions apart, each of which repeats the GPU's power. */
#define PARTITION_FIELD "GPU_I_ID"

/* Some tools give a partition a name of its own, and the power to the whole GPU's row too. */
bool may_name_partitions(const char *heading);
bool names_a_partition(const char *heading, const char *cell);

/* Refuses a screen or a report, with what it is and the command to log with instead. */
bool check_form(const char *text, Error *error);
