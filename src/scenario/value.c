#include "scenario/value.h"

#include <string.h>

/* Each word for false is followed by its word for true. */
static const char *const flag_words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};

bool value_is_none(const char *text)
{
    return word_index(text, WORDS("none", "null", "~")) >= 0;
}

static Phrase list_choices(const Key *key, unsigned chosen)
{
    Phrase list = {""};
    for (unsigned i = 0; key->choices[i]; i++)
        if (chosen & 1U << i)
            phrase_append(&list, key->choices[i]);
    return list;
}

static Phrase describe_range(const Key *key)
{
    const Range *range = &key->range;
    const Dimension dimension = key->units.dimension;
    const ShortString low = quantity_exact((Quantity){range->low, SCALE_SI}, dimension);
    const ShortString high = quantity_exact((Quantity){range->high, SCALE_SI}, dimension);
    const char *kind = key->type == KEY_LIST ? "a list of numbers, each " : "";
    const char *none = key->none_is_auto ? ", or auto" : ", or none";
    Phrase upper = {""};
    if (isfinite(range->high))
        upper = phrase_format(" and %s %s", range->below_high ? "below" : "at most", high.text);
    return phrase_format("%s%s %s%s%s", key->type == KEY_INTEGER ? "a whole number, " : kind,
                         range->above_low ? "above" : "at least", low.text, upper.text,
                         key->may_be_none ? none : "");
}

Phrase value_accepted(const Key *key)
{
    switch (key->type) {
    case KEY_FLAG:
        return (Phrase){"true or false"};
    case KEY_FILE:
        return (Phrase){"a path, or none"};
    case KEY_RECORDS:
        return (Phrase){"a list of rows"};
    case KEY_CHOICE:
        return phrase_format("one of %s", list_choices(key, ~0U).text);
    case KEY_CHOICE_SET:
        return phrase_format("any of %s", list_choices(key, ~0U).text);
    default:
        return describe_range(key);
    }
}

Quantity value_plain(const Key *key, Quantity value)
{
    if (value.scale != SCALE_PERCENT || key->units.dimension != UNITLESS)
        return value;
    /* Shifting the decimal point keeps 0.7% equal to 0.007, which dividing would not. */
    const ShortString digits = number_exact(value.number);
    Decimal decimal;
    if (decimal_scan(digits.text, '.', &decimal))
        value.number = decimal_value(&decimal, -2);
    return (Quantity){value.number, SCALE_SI};
}

bool value_check(const Key *key, Quantity value, Error *error)
{
    const Range *range = &key->range;
    const double x = value_plain(key, value).number;
    if ((range->above_low ? x > range->low : x >= range->low) &&
        (range->below_high ? x < range->high : x <= range->high) &&
        (key->type != KEY_INTEGER || x == floor(x)))
        return true;
    return REFUSE(error, "%s is out of range; it must be %s",
                  quantity_exact(value, key->units.dimension).text, value_accepted(key).text);
}

static bool parse_choice(const Key *key, const char *text, Quantity *value, Error *error)
{
    const int index = word_index(text, key->type == KEY_FLAG ? flag_words : key->choices);
    if (index < 0)
        return REFUSE(error, "'%.40s' is not %s", text, value_accepted(key).text);
    value->number = key->type == KEY_FLAG ? index % 2 : index;
    if (key->type == KEY_CHOICE_SET)
        value->number = 1U << index;
    return true;
}

bool value_parse(const Key *key, const char *text, Quantity *value, Error *error)
{
    *value = (Quantity){0, SCALE_SI};
    if (text[0] == '\0')
        return REFUSE(error, "the value is missing; it must be %s", value_accepted(key).text);
    const bool is_none = key->none_is_auto ? strcasecmp(text, "auto") == 0 : value_is_none(text);
    if (key->may_be_none && is_none) {
        value->number = INFINITY;
        return true;
    }
    if (key->type == KEY_FILE)
        return true;
    if (key->type != KEY_NUMBER && key->type != KEY_INTEGER && key->type != KEY_LIST)
        return parse_choice(key, text, value, error);
    if (!quantity_parse_in(text, '.', key_bare_unit(key), key->units, value, error))
        return false;
    return value_check(key, *value, error);
}

Phrase value_text(const Key *key, Quantity value)
{
    if (isinf(value.number))
        return key->none_is_auto ? (Phrase){"auto"} : (Phrase){"none"};
    switch (key->type) {
    case KEY_FLAG:
        return value.number != 0 ? (Phrase){"true"} : (Phrase){"false"};
    case KEY_CHOICE:
        return list_choices(key, 1U << (unsigned)value.number);
    case KEY_CHOICE_SET:
        return phrase_format("[%s]", list_choices(key, (unsigned)value.number).text);
    default:
        return phrase_format("%s", quantity_exact(value, key->units.dimension).text);
    }
}

void value_store(const Key *key, double si_value, Settings *settings)
{
    void *member = (char *)settings + key->offset;
    switch (key->type) {
    case KEY_NUMBER:
        *(double *)member = si_value;
        break;
    case KEY_INTEGER:
        *(int64_t *)member = isinf(si_value) ? NO_INTEGER : (int64_t)si_value;
        break;
    case KEY_CHOICE:
        *(int *)member = (int)si_value;
        break;
    case KEY_CHOICE_SET:
        *(unsigned *)member = (unsigned)si_value;
        break;
    case KEY_FLAG:
        *(bool *)member = si_value != 0;
        break;
    case KEY_RECORDS:
        *(size_t *)member = (size_t)si_value;
        break;
    case KEY_LIST:
        ((NumberList *)member)->count = (size_t)si_value;
        break;
    case KEY_FILE:
        *(bool *)member = isfinite(si_value);
        break;
    }
}
