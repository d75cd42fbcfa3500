#include "scenario/list_item.h"

#include "scenario/value.h"

#include <pthread.h>

enum { MAX_LIST_KEYS = 16 + MAX_RULES };

static ItemKey table_items[MAX_LIST_KEYS][MAX_LIST];

void item_key_init(ItemKey *item, const Key *list, size_t number)
{
    snprintf(item->name, sizeof item->name, "%s.%zu", list->name, number);
    item->key = *list;
    item->key.name = item->name;
    item->key.type = KEY_NUMBER;
    item->key.offset += offsetof(NumberList, values) + (number - 1) * sizeof(double);
    item->key.list = list;
    item->key.item = number;
}

static void make_table_items(void)
{
    size_t row = 0;
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (key->type != KEY_LIST)
            continue;
        assert(row < MAX_LIST_KEYS);
        for (size_t i = 0; i < MAX_LIST; i++)
            item_key_init(&table_items[row][i], key, i + 1);
        row++;
    }
}

const Key *table_item_key(const Key *list, size_t number)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_table_items);
    size_t row = 0;
    while (table_items[row][0].key.list != list)
        row++;
    return &table_items[row][number - 1].key;
}

bool split_item_name(const char *name, Phrase *list_name, size_t *number)
{
    const char *dot = strrchr(name, '.');
    if (!dot || !dot[1] || dot[1 + strspn(dot + 1, "0123456789")])
        return false;
    *list_name = phrase_format("%.*s", (int)(dot - name), name);
    *number = strtoul(dot + 1, NULL, 10);
    return true;
}

bool check_item_number(const Key *list, size_t number, Error *error)
{
    const size_t limit = list->max_items ? list->max_items : MAX_LIST;
    if (list->type != KEY_LIST)
        return REFUSE(error, "%s is not a list of numbers, so it has no item %zu", list->name,
                      number);
    if (number < 1 || number > limit)
        return REFUSE(error, "the items of %s are counted from 1, and up to %zu at most",
                      list->name, limit);
    return true;
}

bool check_item_exists(const Key *item, const Entry *list, Error *error)
{
    const size_t count = (size_t)list->value.number;
    if (item->item <= count)
        return true;
    return REFUSE(error, "there is no %s: the list has %zu item%s; set the whole of %s first",
                  item->name, count, count == 1 ? "" : "s", item->list->name);
}

bool item_assign(Entry *list, const Key *item, const char *text, Error *error)
{
    Quantity value;
    if (!check_item_exists(item, list, error))
        return false;
    if (!value_parse(item, text, &value, error))
        return WITHIN(error, "%s", item->name);
    value = value_plain(item, value);
    Quantity *own = &list->items[item->item - 1],
             *last = &list->items[(size_t)list->value.number - 1];
    if (item->sums_to_one && own != last)
        last->number += own->number - value.number;
    *own = value;
    list->given = true;
    return true;
}

void item_store(const Key *item, double si_value, Settings *settings)
{
    NumberList *list = (NumberList *)((char *)settings + item->list->offset);
    if (item->sums_to_one && item->item < list->count)
        list->values[list->count - 1] += list->values[item->item - 1] - si_value;
    list->values[item->item - 1] = si_value;
}
