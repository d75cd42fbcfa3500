/* capsync keys */
#include "cli/command.h"
#include "cli/prose.h"
#include "scenario/value.h"

#include <string.h>

enum { INDENT = 4 };

static Phrase describe_default(const Key *key)
{
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, key->type == KEY_CHOICE_SET ? "[%s]%s%s" : "%s%s%s",
             key->default_text, key->default_rule ? ", or " : "",
             key->default_rule ? key->default_rule : "");
    return phrase;
}

static Phrase describe_values(const Key *key)
{
    Phrase phrase = value_domain(key);
    if (key->measure.dimension != UNITLESS || key->measure.scales) {
        const size_t length = strlen(phrase.text);
        snprintf(phrase.text + length, sizeof phrase.text - length, "; %s%s",
                 key->measure.dimension == UNITLESS ? "" : "in ", measure_units(key->measure).text);
    }
    return phrase;
}

static Phrase list_readers(const Key *key)
{
    Phrase phrase = {""};
    for (unsigned model = 0; model < MODEL_COUNT; model++)
        if (key->models & 1U << model)
            phrase_append(&phrase, model_names[model]);
    return phrase;
}

static void print_key(const Key *key, bool as_markdown)
{
    if (as_markdown) {
        printf("| `%s` | %s | %s | %s | %s |\n", key->name, describe_default(key).text, key->help,
               describe_values(key).text, list_readers(key).text);
        return;
    }
    char details[1024];
    snprintf(details, sizeof details, "Takes %s. Read by %s.", describe_values(key).text,
             list_readers(key).text);
    printf("%s: %s\n", key->name, describe_default(key).text);
    print_wrapped(INDENT, "%s", key->help);
    print_wrapped(INDENT, "%s", details);
}

static bool is_within(const Key *key, const char *section)
{
    return !*section || key_is_in(key, section) || strcasecmp(key->name, section) == 0;
}

static bool check_section(const char *section, Error *error)
{
    if (!*section || key_is_section(section) || key_find(section, error))
        return true;
    if (strchr(section, '.'))
        return false;
    Phrase sections = {""};
    char last[32] = "?";
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden && !is_within(key, last)) {
            snprintf(last, sizeof last, "%.*s", (int)strcspn(key->name, "."), key->name);
            phrase_append(&sections, last);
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
        if (!key->hidden && is_within(key, section))
            print_key(key, as_markdown);
    return true;
}

const Command keys_command = {
    "keys",
    "list the keys of a scenario",
    "Usage: capsync keys [SECTION | KEY] [--markdown]\n"
    "List the keys of a scenario with their defaults, ranges and units.\n"
    "\n"
    "  --markdown  as a Markdown table\n"
    "\n"
    "Example:\n"
    "  capsync keys throttle\n",
    keys_main,
};
