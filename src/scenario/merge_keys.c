#include "scenario/merge_keys.h"

/* These are far more than a scenario can use, and keep a hostile one from taking long. */
enum { MAX_MERGED_KEYS = 200, MAX_MERGE_DEPTH = 16 };

static const char *key_text(yaml_document_t *document, yaml_node_pair_t pair)
{
    const yaml_node_t *key = yaml_document_get_node(document, pair.key);
    return key->type == YAML_SCALAR_NODE ? (const char *)key->data.scalar.value : "";
}

static yaml_node_pair_t *find_key(yaml_document_t *document, const yaml_node_t *mapping,
                                  const char *text)
{
    for (yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++)
        if (strcmp(key_text(document, *pair), text) == 0)
            return pair;
    return NULL;
}

static bool add_missing_pairs(yaml_document_t *document, int id, const yaml_node_t *source,
                              Error *error)
{
    const yaml_node_t *mapping = yaml_document_get_node(document, id);
    for (ptrdiff_t i = 0; source->data.mapping.pairs.start + i < source->data.mapping.pairs.top;
         i++) {
        const yaml_node_pair_t pair = source->data.mapping.pairs.start[i];
        if (i == MAX_MERGED_KEYS ||
            mapping->data.mapping.pairs.top - mapping->data.mapping.pairs.start > MAX_MERGED_KEYS)
            return REFUSE(error, "'<<' makes over %d keys here", MAX_MERGED_KEYS);
        if (!find_key(document, mapping, key_text(document, pair)) &&
            !yaml_document_append_mapping_pair(document, id, pair.key, pair.value))
            return OUT_OF_MEMORY(error);
    }
    return true;
}

/* The key is taken out first, so a mapping that merges itself comes to an end. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool expand(yaml_document_t *document, int id, int depth, Error *error)
{
    yaml_node_t *mapping = yaml_document_get_node(document, id);
    if (mapping->type != YAML_MAPPING_NODE || depth > MAX_MERGE_DEPTH)
        return REFUSE(error, "'<<' takes a mapping, or a list of them, at most %d deep",
                      MAX_MERGE_DEPTH);
    yaml_node_pair_t *pair = find_key(document, mapping, "<<");
    if (!pair)
        return true;
    const int value = pair->value;
    memmove(pair, pair + 1, (size_t)(--mapping->data.mapping.pairs.top - pair) * sizeof *pair);
    const yaml_node_t *list = yaml_document_get_node(document, value);
    const bool is_list = list->type == YAML_SEQUENCE_NODE;
    const int *end = is_list ? list->data.sequence.items.top : &value + 1;
    for (const int *source = is_list ? list->data.sequence.items.start : &value; source < end;
         source++)
        if (!expand(document, *source, depth + 1, error) ||
            !add_missing_pairs(document, id, yaml_document_get_node(document, *source), error))
            return false;
    if (find_key(document, mapping, "<<"))
        return REFUSE(error, "'<<' comes twice; give it a list instead");
    return true;
}

bool expand_merge_keys(yaml_document_t *document, size_t *line, Error *error)
{
    for (int id = 1; yaml_document_get_node(document, id); id++) {
        const yaml_node_t *node = yaml_document_get_node(document, id);
        *line = node->start_mark.line + 1;
        if (node->type == YAML_MAPPING_NODE && !expand(document, id, 0, error))
            return false;
    }
    return true;
}
