#include "report/key_reference.h"

#include "report/json.h"
#include "scenario/value.h"

KeyDescription describe_key(const Key *key)
{
    Phrase usual = phrase_format(key->type == KEY_CHOICE_SET ? "[%s]" : "%s", key->default_text);
    if (key->default_rule)
        usual = phrase_format("%s, or %s", usual.text, key->default_rule);
    Phrase values = value_accepted(key), readers = {""};
    if (key->units.dimension != UNITLESS)
        values = phrase_format("%s; in %s", values.text, unit_set_text(key->units).text);
    else if (key->units.scales)
        values = phrase_format("%s; %s", values.text, unit_set_text(key->units).text);
    for (unsigned model = 0; model < MODEL_COUNT; model++)
        if (key->models & 1U << model)
            phrase_append(&readers, model_names[model]);
    return (KeyDescription){.usual = usual, .values = values, .readers = readers};
}

bool check_section(const char *section, Error *error)
{
    if (!*section || key_is_section(section) || key_find(section, error))
        return true;
    if (strchr(section, '.'))
        return false; /* key_find has said what may have been meant */
    Phrase sections = {""}, last = {"?"};
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden && !name_is_within(key->name, last.text)) {
            last = phrase_format("%.*s", (int)strcspn(key->name, "."), key->name);
            phrase_append(&sections, last.text);
        }
    return REFUSE(error, "unknown section '%.40s'; there are %s", section, sections.text);
}

bool is_listed_under(const Key *key, const char *section)
{
    return !key->hidden && (!*section || name_is_within(key->name, section));
}

bool write_keys_json(FILE *stream, const char *section, Error *error)
{
    const Json root = json_begin(stream);
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (!is_listed_under(key, section))
            continue;
        const Json entry = json_add_object(root, key->name);
        json_add_text(entry, "default", key->default_text);
        json_add_text(entry, "default_rule", key->default_rule);
        json_add_text(entry, "meaning", key->help);
        json_add_text(entry, "takes", describe_key(key).values.text);
        const Json readers = json_add_array(entry, "read_by");
        for (unsigned model = 0; model < MODEL_COUNT; model++)
            if (key->models & 1U << model)
                json_add_text(readers, NULL, model_names[model]);
        json_add_flag(entry, "common", key->summary != NULL);
    }
    return json_finish(root, error);
}
