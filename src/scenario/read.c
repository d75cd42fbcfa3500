#include "scenario/read.h"

#include "base/array.h"
#include "scenario/reader.h"
#include "text/textfile.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool is_empty(const yaml_node_t *node)
{
    static const char *const nothing[] = {"", "~", "null", NULL};
    return text_of(node) && word_index(text_of(node), nothing) >= 0;
}

/* The texts of a list, or of a single value, for the caller to free. */
static const char **list_words(Reader *reader, const yaml_node_t *node, size_t *count)
{
    const bool is_list = node->type == YAML_SEQUENCE_NODE;
    const yaml_node_item_t *items = is_list ? node->data.sequence.items.start : NULL;
    *count = is_list ? (size_t)(node->data.sequence.items.top - items) : 1;
    const char **words = malloc((*count + 1) * sizeof *words);
    if (!words) {
        (void)OUT_OF_MEMORY(reader->error);
        return NULL;
    }
    for (size_t i = 0; i < *count; i++) {
        words[i] = text_of(is_list ? yaml_document_get_node(&reader->document, items[i]) : node);
        if (!words[i]) {
            error_set(reader->error, FAULT_INPUT, "expected a value, not nested keys or lists");
            free(words);
            return NULL;
        }
    }
    return words;
}

static bool note_line(Reader *reader, const Key *key, bool swept)
{
    for (size_t i = 0; i < reader->mention_count; i++)
        if (reader->mentions[i].key == key && reader->mentions[i].swept == swept)
            return REFUSE(reader->error, "repeated key '%s'; it is also on line %zu", key->name,
                          reader->mentions[i].line);
    if (!array_reserve(&reader->mentions, &reader->mention_room, reader->mention_count + 1,
                       sizeof(Mention)))
        return OUT_OF_MEMORY(reader->error);
    reader->mentions[reader->mention_count++] = (Mention){key, swept, reader->line};
    return true;
}

bool set_key(Reader *reader, const Key *key, const yaml_node_t *node)
{
    if (!note_line(reader, key, false))
        return false;
    size_t count;
    const char **words = list_words(reader, node, &count);
    if (!words)
        return WITHIN(reader->error, "%s", key->name);
    char origin[512];
    if (reader->name)
        snprintf(origin, sizeof origin, "%s:%zu", reader->name, reader->line);
    const Source source = {reader->name ? origin : NULL, reader->folder};
    const bool ok = scenario_assign(reader->scenario, key, words, count, source, reader->error);
    free(words);
    if (ok && !reader->name)
        scenario_drop_axis(reader->scenario, key);
    return ok;
}

static bool read_range(Reader *reader, const yaml_node_t *node, RangeText *range)
{
    static const char *const names[] = {"from", "to", "count", "step", "scale", NULL};
    const char **parts[] = {&range->from, &range->to, &range->count, &range->step, &range->scale};
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const char *value = text_of(visit(reader, pair->value));
        const char *name = text_of(visit(reader, pair->key));
        const int part = name ? word_index(name, names) : -1;
        if (part < 0)
            return REFUSE(reader->error,
                          "unknown key '%.40s'; a range has from, to, count, "
                          "step and scale",
                          name ? name : "");
        if (*parts[part] || !value)
            return REFUSE(reader->error, "'%s' takes one value, once", name);
        *parts[part] = value;
    }
    return true;
}

static bool read_axis(Reader *reader, const Key *key, const yaml_node_t *node, SweepAxis *axis)
{
    if (text_of(node))
        return axis_from_text(axis, key, text_of(node), reader->error);
    if (node->type == YAML_MAPPING_NODE) {
        RangeText range = {0};
        return read_range(reader, node, &range) && axis_from_range(axis, key, range, reader->error);
    }
    size_t count;
    const char **words = list_words(reader, node, &count);
    const bool ok = words && axis_from_list(axis, key, words, count, reader->error);
    free(words);
    return ok;
}

static bool sweep_key(Reader *reader, const Key *key, const yaml_node_t *node)
{
    SweepAxis axis;
    if (!note_line(reader, key, true))
        return false;
    if (!read_axis(reader, key, node, &axis))
        return WITHIN(reader->error, "sweep of %s", key->name);
    axis.from_file = reader->name != NULL;
    return scenario_add_axis(reader->scenario, axis, reader->error);
}

static bool continue_key(Reader *reader, const Key *key, const yaml_node_t *node)
{
    SweepAxis axis;
    if (reader->has_continuation)
        return REFUSE(reader->error, "a continuation walks one key; put %s under 'sweep'",
                      key->name);
    reader->has_continuation = true;
    if (!note_line(reader, key, true))
        return false;
    if (!read_axis(reader, key, node, &axis))
        return WITHIN(reader->error, "continuation of %s", key->name);
    axis.from_file = reader->name != NULL;
    return scenario_continue(reader->scenario, axis, reader->error);
}

static bool is_within(const char *name, const char *section)
{
    return strncasecmp(name, section, strlen(section)) == 0 && strchr(".", name[strlen(section)]);
}

/* A section with a misspelt name is best reported by the first key in it. */
static bool refuse_unknown(Reader *reader, const char *name, const yaml_node_t *node)
{
    Suggestion block = {.word = name};
    suggestion_offer(&block, "sweep");
    suggestion_offer(&block, "continuation");
    if (block.best)
        return REFUSE(reader->error, "unknown key '%s'%s", name,
                      suggestion_phrase(&block, "").text);
    if (strchr(name, '.') || node->type != YAML_MAPPING_NODE ||
        node->data.mapping.pairs.start == node->data.mapping.pairs.top)
        return false;
    const char *first =
        text_of(yaml_document_get_node(&reader->document, node->data.mapping.pairs.start->key));
    char full_name[256];
    snprintf(full_name, sizeof full_name, "%.100s.%.100s", name, first ? first : "");
    key_find(full_name, reader->error);
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): sections nest only as deep as the keys' names
static bool read_named(Reader *reader, const char *name, const yaml_node_t *node, Action *action)
{
    static const struct {
        const char *name;
        Action *action;
    } blocks[] = {{"sweep", sweep_key}, {"continuation", continue_key}};
    for (size_t i = 0; action == set_key && i < COUNT_OF(blocks); i++) {
        const size_t length = strlen(blocks[i].name);
        if (is_within(name, blocks[i].name))
            return name[length] ? read_named(reader, name + length + 1, node, blocks[i].action)
                                : read_section(reader, "", node, blocks[i].action);
    }
    if (is_within(name, "domains"))
        return read_domains(reader, name, node, action);
    if (key_is_section(name))
        return read_section(reader, name, node, action);
    const Key *key = key_find(name, reader->error);
    return key ? action(reader, key, node) : refuse_unknown(reader, name, node);
}

static bool repeats_earlier_name(Reader *reader, const yaml_node_t *node,
                                 const yaml_node_pair_t *pair, const char *name)
{
    for (const yaml_node_pair_t *earlier = node->data.mapping.pairs.start; earlier < pair;
         earlier++) {
        const yaml_node_t *other = yaml_document_get_node(&reader->document, earlier->key);
        if (text_of(other) && strcasecmp(text_of(other), name) == 0) {
            error_set(reader->error, FAULT_INPUT, "repeated key '%s'; it is also on line %zu", name,
                      other->start_mark.line + 1);
            return true;
        }
    }
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion)
bool read_section(Reader *reader, const char *section, const yaml_node_t *node, Action *action)
{
    if (is_empty(node))
        return true;
    if (node->type != YAML_MAPPING_NODE)
        return REFUSE(reader->error, "%s%sexpected lines of 'key: value'", section,
                      *section ? " is a section: " : "");
    /* The list of domains goes first, as other keys may name them. */
    for (int pass = 0; pass < 2; pass++)
        for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
             pair < node->data.mapping.pairs.top; pair++) {
            const yaml_node_t *value = visit(reader, pair->value);
            const char *word = text_of(visit(reader, pair->key));
            if (!word)
                return REFUSE(reader->error, "a key must be a word");
            if ((strcasecmp(word, "domains") != 0) != pass)
                continue;
            if ((!*section || is_within(section, "domains")) &&
                repeats_earlier_name(reader, node, pair, word))
                return false;
            char name[256];
            snprintf(name, sizeof name, "%.100s%s%.100s", section, *section ? "." : "", word);
            if (!read_named(reader, name, value, action))
                return false;
        }
    return true;
}

bool scenario_read_text(Scenario *scenario, const char *text, const char *name, const char *folder,
                        Error *error)
{
    Reader reader = {.scenario = scenario, .name = name, .folder = folder, .error = error};
    if (!document_load(&reader.document, text, &reader.line, error))
        return WITHIN(error, "%s:%zu", name, reader.line);
    const bool ok = !yaml_document_get_root_node(&reader.document) ||
                    read_section(&reader, "", visit(&reader, 1), set_key);
    yaml_document_delete(&reader.document);
    free(reader.mentions);
    return ok || WITHIN(error, "%s:%zu", name, reader.line);
}

bool scenario_read_file(Scenario *scenario, const char *path, Error *error)
{
    char *text = textfile_read(path, MAX_YAML_BYTES, error);
    if (!text)
        return false;
    const char *slash = strrchr(path, '/');
    char *folder = slash ? strndup(path, (size_t)(slash - path)) : NULL;
    const bool ok = slash && !folder ? OUT_OF_MEMORY(error)
                                     : scenario_read_text(scenario, text, path, folder, error);
    free(folder);
    free(text);
    return ok;
}

/* Only text that starts like a list, a mapping or a quotation goes through the YAML parser, so
   that a path may hold "#" or ": ". */
static bool read_argument(Scenario *scenario, const char *name, const char *text, Action *action,
                          Error *error)
{
    Reader reader = {.scenario = scenario, .line = 1, .error = error};
    text += strspn(text, " ");
    if (!*text || !strchr("[{\"'", *text)) {
        const yaml_node_t node = {.type = YAML_SCALAR_NODE,
                                  .data.scalar.value = (yaml_char_t *)text};
        const bool ok = read_named(&reader, name, &node, action);
        free(reader.mentions);
        return ok;
    }
    if (!document_load(&reader.document, text, &reader.line, error))
        return WITHIN(error, "%s", name);
    const bool ok = read_named(&reader, name, visit(&reader, 1), action);
    yaml_document_delete(&reader.document);
    free(reader.mentions);
    return ok;
}

bool scenario_set(Scenario *scenario, const char *name, const char *value, Error *error)
{
    return read_argument(scenario, name, value, set_key, error);
}

bool scenario_sweep(Scenario *scenario, const char *name, const char *values, Error *error)
{
    return read_argument(scenario, name, values, sweep_key, error);
}
