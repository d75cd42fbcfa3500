#include "report/json.h"

#include "scenario/key_table.h"
#include "text/encoding.h"
#include "text/number.h"

#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

/* json-c takes NULL for null, so a failed allocation would pass for a value. The root's user data
   marks a document that has lost one. */
static void mark_incomplete(Json json)
{
    if (json.root)
        json_object_set_userdata(json.root, json.root, NULL);
}

/* Takes `value` over, and returns whether it is in place. */
static bool attach(Json parent, const char *name, json_object *value)
{
    if (parent.node && name && json_object_object_add(parent.node, name, value) == 0)
        return true;
    if (parent.node && !name && json_object_array_add(parent.node, value) == 0)
        return true;
    json_object_put(value);
    mark_incomplete(parent);
    return false;
}

static Json add(Json parent, const char *name, json_object *value)
{
    if (!value)
        mark_incomplete(parent);
    parent.node = attach(parent, name, value) ? value : NULL;
    return parent;
}

Json json_begin(FILE *stream)
{
    json_object *root = json_object_new_object();
    return (Json){.root = root, .node = root, .stream = stream};
}

bool json_finish(Json json, Error *error)
{
    enum {
        STYLE = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE
    };
    const bool is_whole = json.root && !json_object_get_userdata(json.root);
    const char *text = is_whole ? json_object_to_json_string_ext(json.root, STYLE) : NULL;
    if (!text) {
        json_object_put(json.root);
        return OUT_OF_MEMORY(error);
    }
    write_utf8(json.stream, text);
    fputc('\n', json.stream);
    json_object_put(json.root);
    return true;
}

Json json_add_object(Json parent, const char *name)
{
    return add(parent, name, json_object_new_object());
}

Json json_add_array(Json parent, const char *name)
{
    return add(parent, name, json_object_new_array());
}

void json_add_text(Json parent, const char *name, const char *text)
{
    if (text)
        add(parent, name, json_object_new_string(text));
    else
        attach(parent, name, NULL);
}

void json_add_flag(Json parent, const char *name, bool value)
{
    add(parent, name, json_object_new_boolean(value));
}

void json_add_number(Json parent, const char *name, double value)
{
    if (isfinite(value))
        add(parent, name, json_object_new_double_s(value, number_exact(value).text));
    else
        json_add_text(parent, name, isnan(value) ? NULL : number_exact(value).text);
}

void json_add_numbers(Json parent, const char *name, const double *values, size_t count)
{
    const Json array = json_add_array(parent, name);
    for (size_t i = 0; i < count; i++)
        json_add_number(array, NULL, values[i]);
}

static void add_limit(Json limits, const char *name, double value)
{
    json_add_number(limits, name, isinf(value) ? NAN : value);
}

void json_add_limits(Json parent, const LimitSettings *limits)
{
    const Json json = json_add_object(parent, "limits");
    add_limit(json, "swing", limits->swing);
    add_limit(json, "window", limits->window);
    add_limit(json, "ramp", limits->ramp);
    add_limit(json, "ramp_time", limits->ramp_time);
    add_limit(json, "band_rms", limits->band_rms);
    json_add_numbers(json, "band", limits->band.values, limits->band.count);
    const Json rules = json_add_object(json, "rules");
    for (size_t i = 0; i < MAX_RULES; i++) {
        const RuleSettings *rule = &limits->rules[i];
        if (!rule_is_set(rule))
            continue;
        const Json own = json_add_object(rules, phrase_format("rule%zu", i + 1).text);
        json_add_text(own, "measure", rule_measure_names[rule->measure]);
        json_add_number(own, "max", rule->max);
        json_add_number(own, "window", rule->window);
        json_add_numbers(own, "band", rule->band.values, rule->band.count);
    }
}

void json_add_measures(Json parent, const LimitMeasures *measures)
{
    json_add_number(parent, "swing", measures->swing);
    json_add_number(parent, "ramp", measures->ramp);
    json_add_number(parent, "band_rms", measures->band_rms);
    for (size_t i = 0; i < MAX_RULES; i++)
        if (!isnan(measures->rules[i]))
            json_add_number(parent, phrase_format("rule%zu", i + 1).text, measures->rules[i]);
}

void json_add_warnings(Json parent, const Warnings *warnings)
{
    const Json array = json_add_array(parent, "warnings");
    for (size_t i = 0; i < warnings->count; i++)
        json_add_text(array, NULL, warnings->lines[i]);
}

typedef struct {
    FILE *stream;
    JsonWriter *write;
    const void *source;
} StreamedMember;

/* The text that json-c has gathered so far goes out first, to keep the order. */
static int serialize_streamed(json_object *placeholder, printbuf *gathered, int depth, int style)
{
    (void)depth;
    (void)style;
    const StreamedMember *member = json_object_get_userdata(placeholder);
    write_utf8(member->stream, gathered->buf);
    printbuf_reset(gathered);
    member->write(member->stream, member->source);
    return 0;
}

void json_add_streamed(Json parent, const char *name, JsonWriter *write, const void *source)
{
    json_object *placeholder = json_add_array(parent, name).node;
    StreamedMember *member = placeholder ? malloc(sizeof *member) : NULL;
    if (!member) {
        mark_incomplete(parent);
        return;
    }
    *member = (StreamedMember){.stream = parent.stream, .write = write, .source = source};
    json_object_set_serializer(placeholder, serialize_streamed, member, json_object_free_userdata);
}

void json_write_number(FILE *stream, double value)
{
    if (isnan(value))
        fputs("null", stream);
    else
        fprintf(stream, isinf(value) ? "\"%s\"" : "%s", number_exact(value).text);
}
