/* capsync keys */
#include "cli/command.h"
#include "cli/prose.h"
#include "scenario/value.h"

#include <string.h>

enum { INDENT = 4 };

static void print_key(const Key *key, bool as_markdown)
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

    if (as_markdown) {
        printf("| `%s` | %s | %s | %s | %s |\n", key->name, usual.text, key->help, values.text,
               readers.text);
        return;
    }
    printf("%s: %s\n", key->name, usual.text);
    print_wrapped(INDENT, "%s", key->help);
    print_wrapped(INDENT, "Takes %s. Read by %s.", values.text, readers.text);
}

static bool check_section(const char *section, Error *error)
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

static bool keys_main(int argc, char **argv, Error *error)
{
    static const struct option options[] = {{"markdown", no_argument, NULL, 'm'}, {0}};
    bool as_markdown = false;
    for (int option; (option = next_option(argc, argv, "", options, error)) != OPTION_END;) {
        if (option == OPTION_BAD)
            return false;
        as_markdown = true;
    }
    if (argc - optind > 1)
        return REFUSE(error, "name one section or key");
    const char *section = optind < argc ? argv[optind] : "";
    if (!check_section(section, error))
        return false;
    if (as_markdown)
        puts("| Key | Default | Meaning | Values | Read by |\n|---|---|---|---|---|");
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden && (!*section || name_is_within(key->name, section)))
            print_key(key, as_markdown);
    return true;
}

const Command keys_command = {
    .name = "keys",
    .summary = "list the keys of a scenario",
    .help = "Usage: capsync keys [SECTION | KEY] [--markdown]\n"
            "List the keys of a scenario with their defaults, ranges and units.\n"
            "\n"
            "  --markdown  as a Markdown table\n"
            "\n"
            "Example:\n"
            "  capsync keys throttle\n",
    .main = keys_main,
};
