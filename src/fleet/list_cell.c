#include "fleet/list_cell.h"

#include "scenario/value.h"

/* Turns whatever parts two numbers into spaces. A comma within a number is its decimal mark, but
   only in a cell that has no points, and other marks between its numbers. */
static void blank_separators(char *cell)
{
    for (char *at = cell; *at; at++) {
        const size_t blank = blank_at(at, 0);
        if (blank > 0 || strchr(";|\r\n[]()", *at))
            memset(at, ' ', max_size(blank, 1));
    }
    const char *first = cell + strspn(cell, " "), *gap = first + strcspn(first, " ");
    const bool has_decimal_commas = !strchr(cell, '.') && gap[strspn(gap, " ")] != '\0';
    for (char *at = cell; (at = strchr(at, ','));)
        *at = has_decimal_commas && is_digit(at[1]) ? '.' : ' ';
}

/* Cuts off the next number, with a percent sign that a space parts it from. NULL after the last. */
static char *next_item(char **rest)
{
    char *item = *rest + strspn(*rest, " ");
    if (!*item)
        return NULL;
    char *end = item + strcspn(item, " ");
    if (end[strspn(end, " ")] == '%')
        end += strspn(end, " ") + 1;
    *rest = end + (*end != '\0');
    *end = '\0';
    return item;
}

bool list_cell_parse(char *cell, const Key *key, Unit unit, NumberList *list, Error *error)
{
    list->count = 0;
    if (!*cell)
        return true;
    blank_separators(cell);
    for (const char *item; (item = next_item(&cell));) {
        if (list->count == MAX_LIST)
            return REFUSE(error, "the list is over the limit of %d items", MAX_LIST);
        Quantity value;
        if (!quantity_parse_in(item, '.', unit, key->units, &value, error) ||
            !value_check(key, value, error))
            return false;
        list->values[list->count++] = value_plain(key, value).number;
    }
    return true;
}
