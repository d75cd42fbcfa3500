/* The walk over a YAML document that read.c and read_domains.c share. */
#pragma once

#include "scenario/document.h"
#include "scenario/scenario.h"

typedef struct {
    const Key *key;
    bool swept;
    size_t line;
} Mention;

typedef struct {
    Scenario *scenario;
    yaml_document_t document;
    const char *name; /* of the file; NULL for a value from the command line */
    const char *folder;
    size_t line; /* of the node in hand */
    Mention *mentions;
    size_t mention_count, mention_room;
    bool has_continuation;
    Error *error;
} Reader;

/* What to do with a key's value: set the key, sweep it, or walk it up and down. */
typedef bool Action(Reader *, const Key *, const yaml_node_t *);

Action set_key;

static inline const yaml_node_t *visit(Reader *reader, int id)
{
    const yaml_node_t *node = yaml_document_get_node(&reader->document, id);
    reader->line = node->start_mark.line + 1;
    return node;
}

/* The node's text, or NULL if it is a list or a mapping. */
static inline const char *text_of(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

bool is_empty(const yaml_node_t *node);

/* Reads a mapping whose keys all start with `section`. */
bool read_section(Reader *reader, const char *section, const yaml_node_t *node, Action *action);

/* Reads the value of "domains", or of any name below it. */
bool read_domains(Reader *reader, const char *name, const yaml_node_t *node, Action *action);
