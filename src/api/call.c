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

Scenario *copy_scenario(const capsync_scenario *scenario, Error *error)
{
    if (!require(scenario, "scenario", error))
        return NULL;
    Scenario *copy = scenario_copy((const Scenario *)scenario);
    if (!copy)
        (void)OUT_OF_MEMORY(error);
    return copy;
}

bool json_output_open(JsonOutput *output, char **text, Error *error)
{
    *output = (JsonOutput){.text = text};
    if (!require(text, "place for the JSON", error))
        return false;
    *text = NULL;
    output->stream = open_memstream(text, &output->length);
    return output->stream || OUT_OF_MEMORY(error);
}

capsync_status json_output_close(JsonOutput *output, bool ok, Error *error)
{
    if (!output->stream)
        return status_of(false, error);
    const bool is_whole = !ferror(output->stream);
    if ((fclose(output->stream) != 0 || !is_whole) && ok)
        ok = OUT_OF_MEMORY(error);
    if (!ok) {
        free(*output->text);
        *output->text = NULL;
    }
    return status_of(ok, error);
}

void leave_warnings(const Warnings *warnings, Error *error)
{
    error->message[0] = '\0';
    for (size_t i = 0; i < warnings->count; i++) {
        const size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "%s%s", i ? "\n" : "",
                 warnings->lines[i]);
    }
}

void capsync_json_free(char *json)
{
    free(json);
}
