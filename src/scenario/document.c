#include "scenario/document.h"

#include "scenario/merge_keys.h"
#include "text/words.h"

#include <string.h>

static bool refuse_broken_yaml(const yaml_parser_t *parser, const char *text, size_t *line,
                               Error *error)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return OUT_OF_MEMORY(error);
    *line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR)
        for (size_t i = 0; i < parser->problem_offset && text[i]; i++)
            *line += text[i] == '\n';

    Phrase context = {""};
    if (parser->context)
        context =
            phrase_format(" %s from line %zu", parser->context, parser->context_mark.line + 1);
    const bool has_tab_indent = text[0] == '\t' || strstr(text, "\n\t");
    return REFUSE(error, "broken YAML: %s%s%s", parser->problem ? parser->problem : "an error",
                  context.text, has_tab_indent ? "; indent with spaces, not tabs" : "");
}

/* libyaml takes time and memory that grow faster than the depth, so look before loading. */
static bool check_shape(yaml_parser_t *parser, const char *text, size_t *line, Error *error)
{
    int depth = 0, documents = 0;
    for (;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return refuse_broken_yaml(parser, text, line, error);
        const yaml_event_type_t type = event.type;
        const bool is_empty = type == YAML_SCALAR_EVENT && event.data.scalar.length == 0;
        *line = event.start_mark.line + 1;
        yaml_event_delete(&event);

        if (type == YAML_STREAM_END_EVENT)
            return true;
        documents += type == YAML_DOCUMENT_START_EVENT;
        depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
        if (depth > MAX_YAML_DEPTH)
            return REFUSE(error, "the YAML is nested too deeply; the limit is %d levels",
                          MAX_YAML_DEPTH);
        if (documents > 1 && (depth > 0 || (type == YAML_SCALAR_EVENT && !is_empty)))
            return REFUSE(error, "a second YAML document starts here; a file holds one scenario");
    }
}

static bool open_parser(yaml_parser_t *parser, const char *text, Error *error)
{
    if (!yaml_parser_initialize(parser))
        return OUT_OF_MEMORY(error);
    yaml_parser_set_input_string(parser, (const unsigned char *)text, strlen(text));
    return true;
}

bool document_load(yaml_document_t *document, const char *text, size_t *line, Error *error)
{
    yaml_parser_t parser;
    *line = 1;
    if (!open_parser(&parser, text, error))
        return false;
    bool ok = check_shape(&parser, text, line, error);
    yaml_parser_delete(&parser);
    if (!ok || !open_parser(&parser, text, error))
        return false;
    if (!yaml_parser_load(&parser, document))
        ok = refuse_broken_yaml(&parser, text, line, error);
    yaml_parser_delete(&parser);
    return ok && expand_merge_keys(document, line, error);
}
