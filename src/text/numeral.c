#include "text/numeral.h"

#include <string.h>

/* Where the first separator of a number in groups of three would be, or NULL if it cannot be
   one. */
static const char *after_first_group(const char *cell)
{
    cell += strspn(cell, "+-");
    const size_t digits = count_digits(cell);
    return digits >= 1 && digits <= 3 && cell[0] != '0' ? cell + digits : NULL;
}

char numeral_decimal_mark(const char *cell)
{
    const char *first = strpbrk(cell, ".,");
    if (!first)
        return 0;
    const char *last = strchr(first, '\0');
    while (*last != '.' && *last != ',')
        last--;
    if (*last != *first)
        return *last;
    if (last != first)
        return *first == '.' ? ',' : '.';
    const bool may_group =
        first == after_first_group(cell) && count_digits(first + 1) == 3 && !strpbrk(first, "eE");
    if (may_group)
        return 0;
    return *first;
}

char numeral_mark_ahead(RowReader *rows, const size_t *columns, size_t count, size_t limit)
{
    const TextPosition start = rows->position;
    char mark = 0;
    bool saw_comma = false, has_one_column = true;
    while (!mark && rows_skim(rows, &limit))
        for (size_t i = 0; !mark && i < count; i++) {
            const char *cell = rows_cell(rows, columns[i]);
            if (!numeral_starts(cell) || strchr(cell, ':'))
                continue;
            mark = numeral_decimal_mark(cell);
            saw_comma |= strchr(cell, ',') != NULL;
            has_one_column &= rows->count == 1;
        }
    rows->position = start;
    /* Only semicolons between several columns hint at a country where "1.234" is a thousand. */
    if (!mark && !saw_comma && (rows->delimiter != ';' || has_one_column))
        return '.';
    return mark;
}

bool numeral_starts(const char *cell)
{
    cell += *cell == '+' || *cell == '-';
    cell += *cell == '.' || *cell == ',';
    return is_digit(*cell);
}

static size_t separator_length(const char *at, char decimal_mark)
{
    static const char *const separators[] = {
        ".", ",", " ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99"};
    for (size_t i = 0; i < COUNT_OF(separators) && *at != decimal_mark; i++)
        if (strncmp(at, separators[i], strlen(separators[i])) == 0)
            return strlen(separators[i]);
    return 0;
}

void numeral_remove_groups(char *cell, char decimal_mark)
{
    const char *first = after_first_group(cell);
    if (!first)
        return;
    for (char *at = cell + (first - cell);; at += 3) {
        const size_t length = separator_length(at, decimal_mark);
        if (length == 0 || count_digits(at + length) != 3)
            return;
        memmove(at, at + length, strlen(at + length) + 1);
    }
}

bool numeral_parse(char *cell, char decimal_mark, Unit unit, UnitSet units, Quantity *quantity,
                   Error *error)
{
    if (!decimal_mark) {
        if (strpbrk(cell, ".,"))
            return REFUSE(error,
                          "'%.40s' is ambiguous: nothing in the file shows whether '%c' marks "
                          "decimals or thousands; add a decimal place, or remove the mark",
                          cell, *strpbrk(cell, ".,"));
        decimal_mark = '.';
    }
    /* Nearly every cell is a plain number. */
    Decimal decimal;
    const char *rest = decimal_scan(cell, decimal_mark, &decimal);
    if (rest && *rest == '\0') {
        *quantity = (Quantity){decimal_value(&decimal, unit.exponent) * unit.factor, unit.scale};
        if (isfinite(quantity->number))
            return true;
    }
    numeral_remove_groups(cell, decimal_mark);
    return quantity_parse_in(cell, decimal_mark, unit, units, quantity, error);
}
