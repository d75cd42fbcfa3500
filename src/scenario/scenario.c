#include "scenario/scenario.h"

#include "text/textfile.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INPUT_BYTES = 2000000000 };

Scenario *scenario_new(void)
{
    Scenario *scenario = calloc(1, sizeof *scenario);
    for (size_t i = 0; scenario && i < key_count; i++)
        entry_set_default(&scenario->entries[i], &keys[i]);
    return scenario;
}

Scenario *scenario_copy(const Scenario *scenario)
{
    Scenario *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *scenario;
    copy->source = scenario->source ? strdup(scenario->source) : NULL;
    bool ok = entries_unshare(copy->entries, key_count) && (copy->source || !scenario->source);
    for (size_t i = 0; i < scenario->domain_count; i++) {
        copy->domains[i] = domain_copy(scenario->domains[i]);
        ok &= copy->domains[i] != NULL;
    }
    for (size_t i = 0; i < scenario->axis_count; i++) {
        ok &= axis_copy(&copy->axes[i], &scenario->axes[i]);
        if (ok) /* a domain's keys lie in its row */
            copy->axes[i].key = scenario_own_key(copy, copy->axes[i].key);
    }
    if (ok)
        return copy;
    scenario_free(copy);
    return NULL;
}

void scenario_free(Scenario *scenario)
{
    if (!scenario)
        return;
    for (size_t i = 0; i < key_count; i++)
        entry_free(&scenario->entries[i]);
    for (size_t i = 0; i < scenario->axis_count; i++)
        free(scenario->axes[i].list);
    for (size_t i = 0; i < scenario->domain_count; i++)
        domain_free(scenario->domains[i]);
    free(scenario->source);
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

/* The count of rows if none has that name. */
static size_t domain_index(const Scenario *scenario, const char *name)
{
    size_t i = 0;
    while (i < scenario->domain_count && strcasecmp(scenario->domains[i]->name, name) != 0)
        i++;
    return i;
}

const Key *scenario_own_key(const Scenario *scenario, const Key *key)
{
    if (!key->domain)
        return key;
    const DomainRow *row = scenario->domains[domain_index(scenario, key->domain)];
    const Key *own = domain_key_for(row, key->base);
    return key->list ? item_key(row, own, key->item) : own;
}

Entry *scenario_entry(const Scenario *scenario, const Key *key)
{
    if (!key->domain)
        return (Entry *)&scenario->entries[key_index(key->list ? key->list : key)];
    DomainRow *row = scenario->domains[domain_index(scenario, key->domain)];
    return &row->entries[domain_key_for(row, key->base) - row->keys];
}

bool scenario_add_domain(Scenario *scenario, const char *name, Error *error)
{
    if (!name || !*name)
        return REFUSE(error, "a domain needs a name");
    if (domain_index(scenario, name) < scenario->domain_count)
        return REFUSE(error, "there are two domains named '%s'", name);
    if (scenario->domain_count == MAX_DOMAIN_ROWS)
        return REFUSE(error,
                      "the list is over the limit of %d; use 'count' for domains that are alike",
                      MAX_DOMAIN_ROWS);
    if (!domain_check_name(name, error))
        return false;
    DomainRow *row = domain_new(name);
    if (!row)
        return OUT_OF_MEMORY(error);
    scenario->domains[scenario->domain_count++] = row;
    ENTRY(scenario, domains)->value.number = (double)scenario->domain_count;
    return true;
}

void scenario_clear_domains(Scenario *scenario)
{
    for (size_t i = scenario->axis_count; i-- > 0;)
        if (i < scenario->axis_count && scenario->axes[i].key->domain)
            scenario_drop_axis(scenario, scenario->axes[i].key);
    while (scenario->domain_count > 0)
        domain_free(scenario->domains[--scenario->domain_count]);
    ENTRY(scenario, domains)->value.number = 0;
}

bool scenario_find_domain(const Scenario *scenario, const char *name, size_t *index, Error *error)
{
    *index = domain_index(scenario, name);
    if (*index < scenario->domain_count)
        return true;
    Suggestion suggestion = {.word = name};
    Phrase names = {""};
    for (size_t i = 0; i < scenario->domain_count; i++) {
        suggestion_offer(&suggestion, scenario->domains[i]->name);
        phrase_append(&names, scenario->domains[i]->name);
    }
    const Phrase known =
        phrase_format("'domains' lists %.280s", scenario->domain_count ? names.text : "none");
    return REFUSE(error, "unknown domain '%.40s'%s", name,
                  suggestion_phrase(&suggestion, known.text).text);
}

/* The count of axes if the key is not swept. */
static size_t axis_index(const Scenario *scenario, const Key *key)
{
    size_t index = 0;
    while (index < scenario->axis_count && !same_key(scenario->axes[index].key, key))
        index++;
    return index;
}

const SweepAxis *scenario_axis(const Scenario *scenario, const Key *key)
{
    const size_t index = axis_index(scenario, key);
    return index < scenario->axis_count ? &scenario->axes[index] : NULL;
}

size_t scenario_plain_axes(const Scenario *scenario)
{
    return axis_index(scenario, KEY(direction));
}

size_t scenario_table_axes(const Scenario *scenario)
{
    size_t count = 1;
    while (count < scenario->axis_count && scenario->axes[count].is_column)
        count++;
    return count > 1 ? count : 0;
}

const SweepAxis *scenario_continuation(const Scenario *scenario)
{
    const size_t plain = scenario_plain_axes(scenario);
    return plain < scenario->axis_count ? &scenario->axes[plain + 1] : NULL;
}

static void remove_axes(Scenario *scenario, size_t index, size_t count)
{
    for (size_t i = index; i < index + count; i++)
        free(scenario->axes[i].list);
    scenario->axis_count -= count;
    memmove(&scenario->axes[index], &scenario->axes[index + count],
            (scenario->axis_count - index) * sizeof(SweepAxis));
}

void scenario_drop_axis(Scenario *scenario, const Key *key)
{
    const size_t index = axis_index(scenario, key), plain = scenario_plain_axes(scenario);
    const size_t table = scenario_table_axes(scenario);
    if (index < table && (index == 0 || table == 2))
        remove_axes(scenario, 0, table);
    else if (index < plain)
        remove_axes(scenario, index, 1);
    else if (index < scenario->axis_count)
        remove_axes(scenario, plain, 2);
}

static bool insert_axes(Scenario *scenario, size_t index, SweepAxis *axes, size_t count,
                        Error *error)
{
    if (scenario->axis_count + count > MAX_SWEEP_AXES) {
        free(axes[count - 1].list);
        return REFUSE(error, "a sweep has at most %d axes", MAX_SWEEP_AXES);
    }
    memmove(&scenario->axes[index + count], &scenario->axes[index],
            (scenario->axis_count - index) * sizeof *axes);
    memcpy(&scenario->axes[index], axes, count * sizeof *axes);
    scenario->axis_count += count;
    return true;
}

bool scenario_add_axis(Scenario *scenario, SweepAxis axis, Error *error)
{
    if (axis_index(scenario, axis.key) < scenario_table_axes(scenario))
        scenario_drop_axis(scenario, axis.key);
    const size_t index = min_size(axis_index(scenario, axis.key), scenario_plain_axes(scenario));
    scenario_drop_axis(scenario, axis.key);
    return insert_axes(scenario, index, &axis, 1, error);
}

bool scenario_add_column(Scenario *scenario, SweepAxis column, Error *error)
{
    scenario_drop_axis(scenario, column.key);
    const size_t table = scenario_table_axes(scenario);
    const size_t rows = table > 0 ? scenario->axes[0].count : column.count;
    if (column.count != rows || rows > MAX_TABLE_ROWS) {
        free(column.list);
        if (rows > MAX_TABLE_ROWS)
            return REFUSE(error, "a table has at most %d rows", MAX_TABLE_ROWS);
        return REFUSE(error, "%s has %zu values, but the other points have %zu", column.key->name,
                      column.count, rows);
    }
    SweepAxis axes[] = {{.key = KEY(row), .count = rows, .from = 1, .to = (double)rows}, column};
    if (table > 0)
        return insert_axes(scenario, table, &column, 1, error);
    return insert_axes(scenario, 0, axes, 2, error);
}

static bool falls(const SweepAxis *axis)
{
    return axis_value(axis, axis->count - 1).number < axis_value(axis, 0).number;
}

static bool check_continuable(const SweepAxis *axis, Error *error)
{
    const char *name = axis->key->name;
    if (axis->key->type != KEY_NUMBER || key_is_in(axis->key, "start") ||
        key_is_in(axis->key, "run") || key_is_in(axis->key, "record") ||
        axis->key == KEY(pause.every))
        return REFUSE(error, "a continuation carries the same jobs on, so it cannot walk %s", name);
    if (axis->key == KEY(pause.length) &&
        axis_value(axis, falls(axis) ? axis->count - 1 : 0).number == 0)
        return REFUSE(error, "a continuation cannot turn pauses on, so give %s values above 0",
                      name);
    for (size_t i = 1; i < (axis->list ? axis->count : min_size(axis->count, 2)); i++)
        if ((axis_value(axis, i).number < axis_value(axis, i - 1).number) != falls(axis))
            return REFUSE(error,
                          "a continuation goes one way and then back, so give %s values that only "
                          "rise or only fall",
                          name);
    return true;
}

bool scenario_continue(Scenario *scenario, SweepAxis axis, Error *error)
{
    if (!check_continuable(&axis, error)) {
        free(axis.list);
        return false;
    }
    scenario_drop_axis(scenario, KEY(direction));
    scenario_drop_axis(scenario, axis.key);
    SweepAxis axes[] = {{.key = KEY(direction), .count = 2}, axis};
    axes[0].from = falls(&axis) ? DIRECTION_DOWN : DIRECTION_UP;
    axes[0].to = falls(&axis) ? DIRECTION_UP : DIRECTION_DOWN;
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
        entry->contents = textfile_read(entry->path, MAX_INPUT_BYTES, PLAIN_TEXT, error);
        if (!entry->contents)
            return WITHIN(error, "%s", keys[i].name);
    }
    return true;
}

static bool same_domains(const Scenario *a, const Scenario *b)
{
    bool same = a->domain_count == b->domain_count;
    for (size_t i = 0; same && i < a->domain_count; i++) {
        const DomainRow *ours = a->domains[i], *theirs = b->domains[i];
        same = strcmp(ours->name, theirs->name) == 0 && ours->count == theirs->count &&
               strcasecmp(ours->parent, theirs->parent) == 0;
    }
    return same;
}

const char *scenario_differing_key(const Scenario *a, const bool *in_use, const Scenario *b,
                                   bool numbers_only)
{
    if (!same_domains(a, b))
        return "list of domains";
    for (size_t i = 0; i < scenario_key_count(a); i++) {
        const Key *key = scenario_key(a, i);
        const Entry *ours = scenario_entry(a, key), *theirs = scenario_entry(b, key);
        const bool swept = scenario_sweep_overrides(a, key) || scenario_sweep_overrides(b, key);
        if (!in_use[i] || swept || (numbers_only && key->chooses_variables))
            continue;
        const bool one_inherits = key->domain && ours->given != theirs->given;
        if (one_inherits || !entry_equal(ours, theirs))
            return key->name;
    }
    return NULL;
}

bool scenario_same_axes(const Scenario *a, const Scenario *b)
{
    bool same = a->axis_count == b->axis_count;
    for (size_t i = 0; same && i < a->axis_count; i++)
        same = axis_equal(&a->axes[i], &b->axes[i]);
    return same;
}
