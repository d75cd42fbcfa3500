#include "scenario/scenario.h"

#include "scenario/domains.h"
#include "scenario/value.h"
#include "text/textfile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INPUT_BYTES = 2000000000 };

static void take_default(const Key *key, Entry *entry)
{
    Error ignored;
    if (key->type != KEY_LIST && key->type != KEY_RECORDS) {
        value_parse(key, key->default_text, &entry->value, &ignored);
        entry->value = value_plain(key, entry->value);
        return;
    }
    for (const char *at = key->default_text + 1; *at && *at != ']'; at += strspn(at, ", ")) {
        char item[32];
        const size_t length = strcspn(at, ",]");
        snprintf(item, sizeof item, "%.*s", (int)length, at);
        value_parse(key, item, &entry->items[(size_t)entry->value.number++], &ignored);
        at += length;
    }
}

Scenario *scenario_new(void)
{
    Scenario *scenario = calloc(1, sizeof *scenario);
    for (size_t i = 0; scenario && i < key_count; i++)
        take_default(&keys[i], &scenario->entries[i]);
    return scenario;
}

static bool copy_text(char **copy, const char *text)
{
    *copy = text ? strdup(text) : NULL;
    return *copy || !text;
}

bool entry_copy(Entry *copy, const Entry *entry)
{
    *copy = *entry;
    bool ok = copy_text(&copy->origin, entry->origin);
    ok &= copy_text(&copy->path, entry->path);
    return copy_text(&copy->contents, entry->contents) && ok;
}

Scenario *scenario_copy(const Scenario *scenario)
{
    Scenario *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *scenario;
    bool ok = true;
    for (size_t i = 0; i < key_count; i++)
        ok &= entry_copy(&copy->entries[i], &scenario->entries[i]);
    for (size_t i = 0; i < scenario->axis_count; i++)
        ok &= axis_copy(&copy->axes[i], &scenario->axes[i]);
    if (domains_copy(copy, scenario) && ok)
        return copy;
    scenario_free(copy);
    return NULL;
}

void entry_free(Entry *entry)
{
    free(entry->origin);
    free(entry->path);
    free(entry->contents);
}

void scenario_free(Scenario *scenario)
{
    if (!scenario)
        return;
    domains_clear(scenario);
    for (size_t i = 0; i < key_count; i++)
        entry_free(&scenario->entries[i]);
    for (size_t i = 0; i < scenario->axis_count; i++)
        axis_free(&scenario->axes[i]);
    free(scenario);
}

size_t scenario_key_count(const Scenario *scenario)
{
    return key_count + scenario->domain_count * DOMAIN_KEYS;
}

const Key *scenario_key(const Scenario *scenario, size_t index)
{
    if (index < key_count)
        return &keys[index];
    index -= key_count;
    return &scenario->domains[index / DOMAIN_KEYS]->keys[index % DOMAIN_KEYS];
}

size_t scenario_key_index(const Scenario *scenario, const Key *key)
{
    if (!key->domain)
        return key_index(key);
    size_t row = 0;
    while (scenario->domains[row]->name != key->domain)
        row++;
    return key_count + row * DOMAIN_KEYS + (size_t)(key - scenario->domains[row]->keys);
}

Entry *scenario_entry(const Scenario *scenario, const Key *key)
{
    return key->domain ? domain_entry(scenario, key) : (Entry *)&scenario->entries[key_index(key)];
}

static bool parse_words(const Key *key, const char *const *words, size_t count, Quantity *value,
                        Error *error)
{
    if (count == 0 || (count > 1 && key->type != KEY_CHOICE_SET))
        return REFUSE(error, "it takes %s, not a list of %zu; lists of values go under 'sweep'",
                      value_domain(key).text, count);
    if (!value_parse(key, words[0], value, error))
        return false;
    for (size_t i = 1; i < count; i++) {
        Quantity another;
        if (!value_parse(key, words[i], &another, error))
            return false;
        value->number = (unsigned)value->number | (unsigned)another.number;
    }
    *value = value_plain(key, *value);
    return true;
}

static bool parse_list(const Key *key, const char *const *words, size_t count, Entry *entry,
                       Error *error)
{
    if (count > MAX_LIST)
        return REFUSE(error, "the list has %zu items; the limit is %d", count, MAX_LIST);
    entry->value.number = (double)count;
    for (size_t i = 0; i < count; i++) {
        if (!value_parse(key, words[i], &entry->items[i], error))
            return false;
        entry->items[i] = value_plain(key, entry->items[i]);
    }
    return true;
}

static bool join_path(char **path, const char *folder, const char *name)
{
    if (!folder || name[0] == '/')
        return copy_text(path, name);
    if (asprintf(path, "%s/%s", folder, name) < 0)
        *path = NULL;
    return *path != NULL;
}

bool scenario_assign(Scenario *scenario, const Key *key, const char *const *words, size_t count,
                     Source source, Error *error)
{
    Entry entry = {.given = true};
    if (!(key->type == KEY_LIST ? parse_list(key, words, count, &entry, error)
                                : parse_words(key, words, count, &entry.value, error)))
        return WITHIN(error, "%s", key->name);
    const bool has_path = key->type == KEY_FILE && isfinite(entry.value.number);
    if (!copy_text(&entry.origin, source.origin) ||
        (has_path && !join_path(&entry.path, source.folder, words[0]))) {
        entry_free(&entry);
        return OUT_OF_MEMORY(error);
    }
    entry_free(scenario_entry(scenario, key));
    *scenario_entry(scenario, key) = entry;
    return true;
}

static size_t axis_place(const Scenario *scenario, const Key *key)
{
    size_t place = 0;
    while (place < scenario->axis_count && !same_key(scenario->axes[place].key, key))
        place++;
    return place;
}

const SweepAxis *scenario_axis(const Scenario *scenario, const Key *key)
{
    const size_t place = axis_place(scenario, key);
    return place < scenario->axis_count ? &scenario->axes[place] : NULL;
}

size_t scenario_plain_axes(const Scenario *scenario)
{
    return axis_place(scenario, KEY(direction));
}

const SweepAxis *scenario_continuation(const Scenario *scenario)
{
    const size_t plain = scenario_plain_axes(scenario);
    return plain < scenario->axis_count ? &scenario->axes[plain + 1] : NULL;
}

static void remove_axes(Scenario *scenario, size_t place, size_t count)
{
    for (size_t i = place; i < place + count; i++)
        axis_free(&scenario->axes[i]);
    scenario->axis_count -= count;
    memmove(&scenario->axes[place], &scenario->axes[place + count],
            (scenario->axis_count - place) * sizeof(SweepAxis));
}

void scenario_drop_axis(Scenario *scenario, const Key *key)
{
    const size_t place = axis_place(scenario, key), plain = scenario_plain_axes(scenario);
    if (place < plain)
        remove_axes(scenario, place, 1);
    else if (place < scenario->axis_count)
        remove_axes(scenario, plain, 2);
}

static bool insert_axes(Scenario *scenario, size_t place, SweepAxis *axes, size_t count,
                        Error *error)
{
    if (scenario->axis_count + count > MAX_SWEEP_AXES) {
        axis_free(&axes[count - 1]);
        return REFUSE(error, "a sweep has at most %d axes", MAX_SWEEP_AXES);
    }
    memmove(&scenario->axes[place + count], &scenario->axes[place],
            (scenario->axis_count - place) * sizeof *axes);
    memcpy(&scenario->axes[place], axes, count * sizeof *axes);
    scenario->axis_count += count;
    return true;
}

bool scenario_add_axis(Scenario *scenario, SweepAxis axis, Error *error)
{
    const size_t place = min_size(axis_place(scenario, axis.key), scenario_plain_axes(scenario));
    scenario_drop_axis(scenario, axis.key);
    return insert_axes(scenario, place, &axis, 1, error);
}

static bool check_continuable(const SweepAxis *axis, Error *error)
{
    const char *name = axis->key->name;
    if (axis->key->type != KEY_NUMBER || key_is_in(axis->key, "start") ||
        key_is_in(axis->key, "run") || key_is_in(axis->key, "record"))
        return REFUSE(error, "a continuation carries the same jobs on, so it cannot walk %s", name);
    for (size_t i = 1; i < (axis->list ? axis->count : min_size(axis->count, 2)); i++)
        if (axis_value(axis, i).number < axis_value(axis, i - 1).number)
            return REFUSE(error, "a continuation goes up and then down, so give %s rising values",
                          name);
    return true;
}

bool scenario_continue(Scenario *scenario, SweepAxis axis, Error *error)
{
    if (!check_continuable(&axis, error)) {
        axis_free(&axis);
        return false;
    }
    scenario_drop_axis(scenario, KEY(direction));
    scenario_drop_axis(scenario, axis.key);
    SweepAxis axes[] = {{KEY(direction), .count = 2, .to = DIRECTION_DOWN}, axis};
    return insert_axes(scenario, scenario->axis_count, axes, 2, error);
}

bool scenario_states(const Scenario *scenario, const Key *key)
{
    return scenario_entry(scenario, key)->given || scenario_axis(scenario, key);
}

bool scenario_has(const Scenario *scenario, const Key *key)
{
    const Entry *entry = scenario_entry(scenario, key);
    return (isfinite(entry->value.number) && (entry->given || !key->domain)) ||
           scenario_axis(scenario, key);
}

bool scenario_has_cap(const Scenario *scenario)
{
    const Key *cap = KEY(throttle.cap);
    for (size_t i = 0; i < scenario->domain_count; i++)
        if (scenario_has(scenario, domain_key_for(scenario->domains[i], cap)))
            return true;
    return scenario_has(scenario, cap);
}

bool scenario_is_blank(const Scenario *scenario)
{
    for (const Key *key = keys; key < keys + key_count; key++)
        if (scenario_states(scenario, key))
            return false;
    return true;
}

bool scenario_sweep_overrides(const Scenario *scenario, const Key *key)
{
    return scenario_axis(scenario, key) && key != KEY(fleet.period);
}

bool scenario_read_inputs(Scenario *scenario, Error *error)
{
    for (size_t i = 0; i < key_count; i++) {
        Entry *entry = &scenario->entries[i];
        if (!entry->path || entry->contents)
            continue;
        entry->contents = textfile_read(entry->path, MAX_INPUT_BYTES, error);
        if (!entry->contents)
            return WITHIN(error, "%s", keys[i].name);
    }
    return true;
}
