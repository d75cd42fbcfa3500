#include "scenario/write.h"

#include "scenario/value.h"
#include "text/encoding.h"

#include <stdlib.h>
#include <string.h>

static void write_value(const Key *key, const Entry *entry, FILE *stream)
{
    if (entry->path) {
        write_quoted(stream, entry->path);
    } else if (key->type == KEY_LIST) {
        fputc('[', stream);
        for (size_t i = 0; i < (size_t)entry->value.number; i++)
            fprintf(stream, "%s%s", i ? ", " : "", value_text(key, entry->items[i]).text);
        fputc(']', stream);
    } else {
        fputs(value_text(key, entry->value).text, stream);
    }
}

static bool is_written(const Scenario *scenario, const bool *in_use, const Key *key)
{
    return in_use[scenario_key_index(scenario, key)] && !scenario_sweep_overrides(scenario, key);
}

static void write_domain(const Scenario *scenario, const bool *in_use, const DomainRow *row,
                         FILE *stream)
{
    fputs("\n  - {name: ", stream);
    write_quoted(stream, row->name);
    if (row->parent[0]) {
        fputs(", parent: ", stream);
        write_quoted(stream, row->parent);
    }
    if (row->count > 1)
        fprintf(stream, ", count: %zu", row->count);
    for (size_t i = 0; i < DOMAIN_KEYS; i++) {
        const Key *key = &row->keys[i];
        if (!row->entries[i].given || !is_written(scenario, in_use, key))
            continue;
        fprintf(stream, ", %s: ", key->name + strlen("domains..") + strlen(row->name));
        write_value(key, &row->entries[i], stream);
    }
    fputc('}', stream);
}

static void write_keys(const Scenario *scenario, const bool *in_use, FILE *stream)
{
    const char *previous = "";
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (!is_written(scenario, in_use, key) ||
            (key->type == KEY_RECORDS && !scenario->domain_count))
            continue;
        const char *dot = strchr(key->name, '.');
        const int section_length = dot ? (int)(dot - key->name) : 0;
        if (dot && strncmp(previous, key->name, (size_t)section_length + 1) != 0)
            fprintf(stream, "%.*s:\n", section_length, key->name);
        previous = key->name;

        fprintf(stream, "%s%s:", dot ? "  " : "", dot ? dot + 1 : key->name);
        if (key->type == KEY_RECORDS) {
            for (size_t i = 0; i < scenario->domain_count; i++)
                write_domain(scenario, in_use, scenario->domains[i], stream);
        } else {
            fputc(' ', stream);
            write_value(key, scenario_entry(scenario, key), stream);
        }
        fputc('\n', stream);
    }
}

static void write_axes(const Scenario *scenario, FILE *stream)
{
    for (size_t i = 0; i < scenario->axis_count; i++) {
        if (i == scenario_plain_axes(scenario)) {
            fputs("continuation:\n", stream);
            continue;
        }
        if (scenario->axes[i].key == KEY(row)) {
            fputs("points:\n", stream);
            continue;
        }
        if (i == scenario_table_axes(scenario))
            fputs("sweep:\n", stream);
        fprintf(stream, "  %s: ", scenario->axes[i].key->name);
        axis_write_yaml(&scenario->axes[i], stream);
        fputc('\n', stream);
    }
}

char *scenario_to_yaml(const Scenario *scenario, const bool *in_use)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    write_keys(scenario, in_use, stream);
    write_axes(scenario, stream);
    char *valid = fclose(stream) == 0 ? escape_stray_bytes(text) : NULL;
    free(text);
    return valid;
}
