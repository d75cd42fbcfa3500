/* Functions that can fail return false or NULL, and say why in an Error. */
#pragma once

#include "base/common.h"

typedef enum {
    FAULT_NONE,
    FAULT_INPUT,   /* the user can mend it; nothing was written */
    FAULT_RUNTIME, /* memory, disk or numerics gave out on the way */
    FAULT_STOPPED, /* the caller asked to stop */
} Fault;

typedef struct {
    Fault fault;
    char message[1024];
} Error;

void error_set(Error *error, Fault fault, const char *format, ...) PRINTF_LIKE(3, 4);

/* Puts "<context>: " before the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each records an error and is false, for `return REFUSE(error, ...)`. */
#define REFUSE(error, ...) (error_set(error, FAULT_INPUT, __VA_ARGS__), false)
#define FAIL(error, ...) (error_set(error, FAULT_RUNTIME, __VA_ARGS__), false)
#define WITHIN(error, ...) (error_prefix(error, __VA_ARGS__), false)
#define OUT_OF_MEMORY(error) FAIL(error, "out of memory")

/* Remarks that do not stop the work, such as a key that has no effect. */
typedef struct {
    char **lines;
    size_t count;
} Warnings;

void warnings_add(Warnings *warnings, const char *format, ...) PRINTF_LIKE(2, 3);
void warnings_free(Warnings *warnings);
