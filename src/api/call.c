#include "api/call.h"

static _Thread_local Error last_error;

const char *capsync_version(void)
{
    return CAPSYNC_VERSION;
}

const char *capsync_message(void)
{
    return last_error.message;
}

Error *begin_call(void)
{
    last_error.fault = FAULT_NONE;
    last_error.message[0] = '\0';
    return &last_error;
}

capsync_status status_of(bool ok, const Error *error)
{
    if (ok)
        return CAPSYNC_OK;
    if (error->fault == FAULT_INPUT)
        return CAPSYNC_BAD_INPUT;
    return error->fault == FAULT_STOPPED ? CAPSYNC_STOPPED : CAPSYNC_FAILED;
}

bool require(const void *argument, const char *name, Error *error)
{
    if (!argument)
        return REFUSE(error, "the %s is NULL", name);
    return true;
}
