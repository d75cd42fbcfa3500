/* The public function that describes the keys. */
#include "api/call.h"
#include "report/key_reference.h"

capsync_status capsync_keys(const char *section, char **json)
{
    Error *error = begin_call();
    JsonOutput output;
    if (!section)
        section = "";
    const bool ok = json_output_open(&output, json, error) && check_section(section, error) &&
                    write_keys_json(output.stream, section, error);
    return json_output_close(&output, ok, error);
}
