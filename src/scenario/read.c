#include "scenario/read.h"

#include "base/array.h"
#include "scenario/document.h"
#include "text/textfile.h"

#include <limits.h>

// NOLINTBEGIN(misc-no-recursion): sections nest only as deep as the keys' names

/* What a value does to its key. */
typedef enum { SET, SWEEP, CONTINUE, TABULATE } ReadMode;

/* The section of each mode but the first. */
static const char *const mode_names[] = {"", "sweep", "continuation", "points"};

/* Where a key was set or swept, to refuse a repeat. */
typedef struct {
    const Key *key;
    bool swept;
    size_t line;
} KeyLine;

typedef struct {
    Scenario *scenario;
    yaml_document_t document;
    const char *name; /* of the file; NULL for a value from the command line */
    const char *folder;
    size_t line; /* of the node in hand */
    KeyLine *seen;
    size_t seen_count, seen_capacity;
    bool has_continuation;
    Error *error;
} ScenarioReader;

static bool read_section(ScenarioReader *reader, const char *section, const yaml_node_t *node,
                         ReadMode mode);

/* Takes a node in hand, so that messages give its line. */
static const yaml_node_t *visit(ScenarioReader *reader, int id)
{
    const yaml_node_t *node = yaml_document_get_node(&reader->document, id);
    reader->line = node->start_mark.line + 1;
    return node;
}

/* The node's text, or NULL if it is a list or a mapping. */
static const char *text_of(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

static const char *text_at(ScenarioReader *reader, int id)
{
    return text_of(yaml_document_get_node(&reader->document, id));
}

static bool is_empty(const yaml_node_t *node)
{
    return text_of(node) && word_index(text_of(node), WORDS("", "~", "null")) >= 0;
}

/* The first pair of a mapping that has that name; the mapping's end if none has. */
static const yaml_node_pair_t *find_pair(ScenarioReader *reader, const yaml_node_t *mapping,
                                         const char *name)
{
    const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
    for (; pair < mapping->data.mapping.pairs.top; pair++)
        if (text_at(reader, pair->key) && strcasecmp(text_at(reader, pair->key), name) == 0)
            break;
    return pair;
}

/* The texts of a list, or of a single value. The caller frees `words`, even after a failure. */
static bool list_words(ScenarioReader *reader, const yaml_node_t *node, const char ***words,
                       size_t *count)
{
    const bool is_list = node->type == YAML_SEQUENCE_NODE;
    const yaml_node_item_t *items = is_list ? node->data.sequence.items.start : NULL;
    *count = is_list ? (size_t)(node->data.sequence.items.top - items) : 1;
    *words = malloc((*count + 1) * sizeof **words);
    if (!*words)
        return OUT_OF_MEMORY(reader->error);
    for (size_t i = 0; i < *count; i++) {
        (*words)[i] = is_list ? text_at(reader, items[i]) : text_of(node);
        if (!(*words)[i])
            return REFUSE(reader->error, "expected a value, not nested keys or lists");
    }
    return true;
}

static bool set_key(ScenarioReader *reader, const Key *key, const yaml_node_t *node)
{
    char origin[512];
    if (reader->name)
        snprintf(origin, sizeof origin, "%s:%zu", reader->name, reader->line);
    const char **words;
    size_t count;
    bool ok = list_words(reader, node, &words, &count);
    if (ok && key->list && count != 1)
        ok = REFUSE(reader->error, "%s takes one value; lists of values go under 'sweep'",
                    key->name);
    else if (ok && key->list)
        ok = item_assign(scenario_entry(reader->scenario, key), key, words[0], reader->error);
    else if (ok)
        ok = entry_assign(scenario_entry(reader->scenario, key), key, words, count,
                          reader->name ? origin : NULL, reader->folder, reader->error);
    else
        error_prefix(reader->error, "%s", key->name);
    free(words);
    if (ok && !reader->name)
        scenario_drop_axis(reader->scenario, key);
    return ok;
}

static bool read_range(ScenarioReader *reader, const Key *key, const yaml_node_t *node,
                       SweepAxis *axis)
{
    static const char *const names[] = {"from", "to", "count", "step", "scale", NULL};
    RangeText range = {0};
    const char **parts[] = {&range.from, &range.to, &range.count, &range.step, &range.scale};
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const char *name = text_of(visit(reader, pair->key)), *value = text_at(reader, pair->value);
        const int part = name ? word_index(name, names) : -1;
        if (part < 0)
            return REFUSE(reader->error,
                          "unknown key '%.40s'; a range has from, to, count, step and scale",
                          name ? name : "");
        if (*parts[part] || !value)
            return REFUSE(reader->error, "'%s' takes one value, once", name);
        *parts[part] = value;
    }
    return axis_from_range(axis, key, range, reader->error);
}

static bool read_axis(ScenarioReader *reader, const Key *key, const yaml_node_t *node,
                      ReadMode mode, SweepAxis *axis)
{
    if (mode == TABULATE && node->type != YAML_SEQUENCE_NODE)
        return REFUSE(reader->error, "give a list, with one value for each point");
    if (text_of(node))
        return axis_from_text(axis, key, text_of(node), reader->error);
    if (node->type == YAML_MAPPING_NODE)
        return read_range(reader, key, node, axis);
    const char **words;
    size_t count;
    bool ok = list_words(reader, node, &words, &count);
    if (ok)
        ok = axis_from_list(axis, key, words, count, mode == TABULATE, reader->error);
    free(words);
    return ok;
}

static bool read_key(ScenarioReader *reader, const Key *key, const yaml_node_t *node, ReadMode mode)
{
    Error *error = reader->error;
    if (mode == CONTINUE && reader->has_continuation)
        return REFUSE(error, "a continuation walks one key; put %s under 'sweep'", key->name);
    reader->has_continuation |= mode == CONTINUE;

    const KeyLine here = {.key = key, .swept = mode != SET, .line = reader->line};
    for (size_t i = 0; i < reader->seen_count; i++)
        if (reader->seen[i].key == key && reader->seen[i].swept == here.swept)
            return REFUSE(error, "repeated key '%s'; it is also on line %zu", key->name,
                          reader->seen[i].line);
    if (!array_reserve(&reader->seen, &reader->seen_capacity, reader->seen_count + 1, sizeof here))
        return OUT_OF_MEMORY(error);
    reader->seen[reader->seen_count++] = here;

    if (mode == SET)
        return set_key(reader, key, node);
    SweepAxis axis;
    if (!read_axis(reader, key, node, mode, &axis))
        return WITHIN(error, "%s of %s", mode_names[mode], key->name);
    axis.from_file = reader->name != NULL;
    if (mode == SWEEP)
        return scenario_add_axis(reader->scenario, axis, error);
    if (mode == TABULATE)
        return scenario_add_column(reader->scenario, axis, error);
    return scenario_continue(reader->scenario, axis, error);
}

/* The key that a name stands for, in a domain's row or else in the table. NULL if there is none. */
static const Key *find_key(const DomainRow *row, const char *name, Error *error)
{
    Phrase list_name;
    size_t number;
    const bool is_item = split_item_name(name, &list_name, &number);
    if (is_item)
        name = list_name.text;
    const Key *key = row ? domain_key(row, name, error) : key_find(name, error);
    if (!key || !is_item)
        return key;
    return check_item_number(key, number, error) ? item_key(row, key, number) : NULL;
}

const Key *scenario_find_key(const Scenario *scenario, const char *name, Error *error)
{
    const char *first = strchr(name, '.'), *second = first ? strchr(first + 1, '.') : NULL;
    if (!second || !name_is_within(name, "domains"))
        return find_key(NULL, name, error);
    size_t index;
    const Phrase row_name = phrase_format("%.*s", (int)(second - first - 1), first + 1);
    if (!scenario_find_domain(scenario, row_name.text, &index, error))
        return NULL;
    return find_key(scenario->domains[index], second + 1, error);
}

static bool read_domain_list(ScenarioReader *reader, const yaml_node_t *list)
{
    scenario_clear_domains(reader->scenario);
    reader->seen_count = 0; /* the list is read before all else */
    ENTRY(reader->scenario, domains)->given = true;
    if (list->type != YAML_SEQUENCE_NODE)
        return true;
    for (const yaml_node_item_t *item = list->data.sequence.items.start;
         item < list->data.sequence.items.top; item++) {
        const yaml_node_t *row = visit(reader, *item);
        if (row->type != YAML_MAPPING_NODE)
            return REFUSE(reader->error, "domains: write each like {name: hall, cap: 12 MW}");
        const yaml_node_pair_t *pair = find_pair(reader, row, "name");
        const char *name = pair < row->data.mapping.pairs.top ? text_at(reader, pair->value) : NULL;
        if (!scenario_add_domain(reader->scenario, name, reader->error))
            return WITHIN(reader->error, "domains");
        if (!read_section(reader, phrase_format("domains.%s", name).text, row, SET))
            return false;
    }
    return true;
}

/* Reads a row's name, parent or count. */
static bool read_tree_member(DomainRow *row, const char *member, const char *text, ReadMode mode,
                             Error *error)
{
    if (mode != SET)
        return REFUSE(error, "it shapes the tree, so it cannot be swept");
    if (!text)
        return REFUSE(error, "it takes one value");
    if (strcasecmp(member, "parent") == 0)
        return domain_set_parent(row, text, error);
    if (strcasecmp(member, "count") == 0)
        return domain_set_count(row, text, error);
    if (strcasecmp(text, row->name) != 0)
        return REFUSE(error, "it cannot be changed");
    return true;
}

/* Reads the value of "domains", or of any name below it. */
static bool read_domains(ScenarioReader *reader, const char *name, const yaml_node_t *node,
                         ReadMode mode)
{
    const char *dot = strchr(name, '.');
    if (!dot && mode == SET && (node->type == YAML_SEQUENCE_NODE || is_empty(node)))
        return read_domain_list(reader, node);
    if (!dot && mode == SET && (text_of(node) || reader->scenario->domain_count == 0))
        return REFUSE(reader->error, "domains is a list, like [{name: hall, cap: 12 MW}]");
    if (!dot)
        return read_section(reader, name, node, mode);

    const Phrase row_name = phrase_format("%.*s", (int)strcspn(dot + 1, "."), dot + 1);
    size_t index;
    if (!scenario_find_domain(reader->scenario, row_name.text, &index, reader->error))
        return false;
    DomainRow *row = reader->scenario->domains[index];
    dot = strchr(dot + 1, '.');
    if (!dot || word_index(dot + 1, WORDS("throttle", "sensor", "dimmer")) >= 0)
        return read_section(reader, name, node, mode);
    if (word_index(dot + 1, WORDS("name", "parent", "count")) >= 0) {
        if (!read_tree_member(row, dot + 1, text_of(node), mode, reader->error))
            return WITHIN(reader->error, "%s", name);
        return true;
    }
    const Key *key = find_key(row, dot + 1, reader->error);
    if (!key)
        return false;
    return read_key(reader, key, node, mode);
}

static bool read_named(ScenarioReader *reader, const char *name, const yaml_node_t *node,
                       ReadMode mode)
{
    for (ReadMode inner = SWEEP; mode == SET && inner <= TABULATE; inner++) {
        if (!name_is_within(name, mode_names[inner]))
            continue;
        const char *dot = strchr(name, '.');
        if (dot)
            return read_named(reader, dot + 1, node, inner);
        if (inner == TABULATE && text_of(node) && !is_empty(node))
            return REFUSE(reader->error,
                          "points holds a list for each key; for a file, use --points");
        return read_section(reader, "", node, inner);
    }
    if (name_is_within(name, "domains"))
        return read_domains(reader, name, node, mode);
    if (key_is_section(name))
        return read_section(reader, name, node, mode);
    const Key *key = find_key(NULL, name, reader->error);
    if (key)
        return read_key(reader, key, node, mode);

    Suggestion suggestion = {.word = name};
    for (ReadMode inner = SWEEP; inner <= TABULATE; inner++)
        suggestion_offer(&suggestion, mode_names[inner]);
    if (suggestion.best)
        return REFUSE(reader->error, "unknown key '%s'%s", name,
                      suggestion_phrase(&suggestion, "").text);
    /* A section with a misspelt name is best reported by the first key in it. */
    if (!strchr(name, '.') && node->type == YAML_MAPPING_NODE &&
        node->data.mapping.pairs.start < node->data.mapping.pairs.top) {
        const char *first = text_at(reader, node->data.mapping.pairs.start->key);
        key_find(phrase_format("%.100s.%.100s", name, first ? first : "").text, reader->error);
    }
    return false;
}

/* Reads a mapping whose keys all start with `section`. */
static bool read_section(ScenarioReader *reader, const char *section, const yaml_node_t *node,
                         ReadMode mode)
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
            const yaml_node_t *value = yaml_document_get_node(&reader->document, pair->value);
            const char *word = text_of(visit(reader, pair->key));
            if (!word)
                return REFUSE(reader->error, "a key must be a word");
            if ((strcasecmp(word, "domains") != 0) != pass)
                continue;
            const yaml_node_pair_t *first = find_pair(reader, node, word);
            if (first < pair && (!*section || name_is_within(section, "domains")))
                return REFUSE(
                    reader->error, "repeated key '%s'; it is also on line %zu", word,
                    yaml_document_get_node(&reader->document, first->key)->start_mark.line + 1);
            const Phrase name = phrase_format("%.100s%s%.100s", section, *section ? "." : "", word);
            if (!read_named(reader, name.text, value, mode))
                return false;
        }
    return true;
}

// NOLINTEND(misc-no-recursion)

bool scenario_read_text(Scenario *scenario, const char *text, const char *name, const char *folder,
                        Error *error)
{
    ScenarioReader reader = {.scenario = scenario, .name = name, .folder = folder, .error = error};
    bool ok = document_load(&reader.document, text, &reader.line, error);
    if (ok && yaml_document_get_root_node(&reader.document))
        ok = read_section(&reader, "", visit(&reader, 1), SET);
    if (!ok)
        error_prefix(error, "%s:%zu", name, reader.line);
    yaml_document_delete(&reader.document);
    free(reader.seen);
    return ok;
}

bool scenario_read_file(Scenario *scenario, const char *path, Error *error)
{
    char *text = textfile_read(path, MAX_YAML_BYTES, PLAIN_TEXT, error);
    if (!text)
        return false;
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - path) : 0, path);
    const bool ok = scenario_read_text(scenario, text, path, slash ? folder : NULL, error);
    free(text);
    return ok;
}

/* Only text that starts like a list, a mapping or a quotation goes through the YAML parser, so
   that a path may hold "#" or ": ". */
static bool read_argument(Scenario *scenario, const char *name, const char *text, ReadMode mode,
                          Error *error)
{
    ScenarioReader reader = {.scenario = scenario, .line = 1, .error = error};
    text += strspn(text, " ");
    const yaml_node_t plain = {.type = YAML_SCALAR_NODE, .data.scalar.value = (yaml_char_t *)text};
    const yaml_node_t *node = &plain;
    if (*text && strchr("[{\"'", *text)) {
        if (!document_load(&reader.document, text, &reader.line, error))
            return WITHIN(error, "%s", name);
        node = visit(&reader, 1);
    }
    const bool ok = read_named(&reader, name, node, mode);
    yaml_document_delete(&reader.document);
    free(reader.seen);
    return ok;
}

bool scenario_set(Scenario *scenario, const char *name, const char *value, Error *error)
{
    return read_argument(scenario, name, value, SET, error);
}

bool scenario_sweep(Scenario *scenario, const char *name, const char *values, Error *error)
{
    return read_argument(scenario, name, values, SWEEP, error);
}
