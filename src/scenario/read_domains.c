#include "scenario/domains.h"
#include "scenario/reader.h"

#include <string.h>
#include <strings.h>

static const char *name_in(Reader *reader, const yaml_node_t *row)
{
    for (const yaml_node_pair_t *pair = row->data.mapping.pairs.start;
         pair < row->data.mapping.pairs.top; pair++) {
        const char *word = text_of(yaml_document_get_node(&reader->document, pair->key));
        if (word && strcasecmp(word, "name") == 0)
            return text_of(yaml_document_get_node(&reader->document, pair->value));
    }
    return NULL;
}

static bool read_list(Reader *reader, const yaml_node_t *list)
{
    domains_clear(reader->scenario);
    reader->mention_count = 0; /* the list is read before all else */
    ENTRY(reader->scenario, domains)->given = true;
    if (list->type != YAML_SEQUENCE_NODE)
        return true;
    for (const yaml_node_item_t *item = list->data.sequence.items.start;
         item < list->data.sequence.items.top; item++) {
        const yaml_node_t *node = visit(reader, *item);
        if (node->type != YAML_MAPPING_NODE)
            return REFUSE(reader->error, "domains: write each like {name: hall, cap: 12 MW}");
        const DomainRow *row = domains_add(reader->scenario, name_in(reader, node), reader->error);
        if (!row)
            return WITHIN(reader->error, "domains");
        char section[64];
        snprintf(section, sizeof section, "domains.%s", row->name);
        if (!read_section(reader, section, node, set_key))
            return false;
    }
    return true;
}

enum { NAME, PARENT, COUNT };

static bool read_shape(Reader *reader, DomainRow *row, int part, const char *text, Action *action)
{
    if (action != set_key)
        return REFUSE(reader->error, "it shapes the tree, so it cannot be swept");
    if (!text)
        return REFUSE(reader->error, "it takes one value");
    if (part == NAME)
        return strcasecmp(text, row->name) == 0 || REFUSE(reader->error, "it cannot be changed");
    return (part == PARENT ? domain_set_parent : domain_set_count)(row, text, reader->error);
}

bool read_domains(Reader *reader, const char *name, const yaml_node_t *node, Action *action)
{
    static const char *const shape[] = {"name", "parent", "count", NULL};
    static const char *const sections[] = {"throttle", "sensor", "dimmer", NULL};
    const char *dot = strchr(name, '.');
    if (!dot && action == set_key && (node->type == YAML_SEQUENCE_NODE || is_empty(node)))
        return read_list(reader, node);
    if (!dot && action == set_key && (text_of(node) || reader->scenario->domain_count == 0))
        return REFUSE(reader->error, "domains is a list, like [{name: hall, cap: 12 MW}]");
    if (!dot)
        return read_section(reader, name, node, action);

    char row_name[64];
    const char *member = strchrnul(dot + 1, '.');
    snprintf(row_name, sizeof row_name, "%.*s", (int)min_size((size_t)(member - dot - 1), 60),
             dot + 1);
    DomainRow *row = domains_find(reader->scenario, row_name, reader->error);
    if (!row)
        return false;
    if (!*member++ || word_index(member, sections) >= 0)
        return read_section(reader, name, node, action);
    const int part = word_index(member, shape);
    if (part >= 0)
        return read_shape(reader, row, part, text_of(node), action) ||
               WITHIN(reader->error, "%s", name);
    const Key *key = domain_key(row, member, reader->error);
    return key && action(reader, key, node);
}
