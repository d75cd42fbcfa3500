/* capsync keys */
#include "cli/command.h"
#include "cli/prose.h"
#include "report/key_reference.h"

enum { INDENT = 4 };

static void print_key(const Key *key, bool as_markdown)
{
    const KeyDescription about = describe_key(key);
    if (as_markdown) {
        printf("| `%s` | %s | %s | %s | %s |\n", key->name, about.usual.text, key->help,
               about.values.text, about.readers.text);
        return;
    }
    printf("%s: %s\n", key->name, about.usual.text);
    print_wrapped(INDENT, "%s", key->help);
    print_wrapped(INDENT, "Takes %s. Read by %s.", about.values.text, about.readers.text);
}

static void print_common_keys(void)
{
    puts("Most scenarios need only these keys, shown with their defaults.\n");
    for (const Key *key = keys; key < keys + key_count; key++)
        if (key->summary)
            printf("  %-24s %-7s %s\n", key->name, key->default_text, key->summary);
    puts("\nHere is every key. 'capsync keys throttle' lists one section.\n");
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
    else if (!*section)
        print_common_keys();
    for (const Key *key = keys; key < keys + key_count; key++)
        if (is_listed_under(key, section))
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
