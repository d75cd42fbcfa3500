#include "scenario/axis.h"

#include "scenario/value.h"

#include <stdlib.h>
#include <string.h>

/* Rounds to 13 digits, so that a step of 0.1 passes through 0.3, and two ranges that share a value
   agree on its bits. Steps too small to survive that are left alone. */
static double round_decimal(double value, double step)
{
    const double decimals = 12 - floor(log10(value));
    /* A double holds powers of ten exactly up to the 22nd. */
    if (!(fabs(decimals) <= 22) || fabs(step) < 1e-9 * value)
        return value;
    const double shift = pow(10, fabs(decimals));
    return decimals < 0 ? nearbyint(value / shift) * shift : nearbyint(value * shift) / shift;
}

static double range_value(const SweepAxis *axis, size_t index)
{
    if (index == 0 || index + 1 == axis->count)
        return index == 0 ? axis->from : axis->to;
    const double steps = (double)(axis->count - 1), share = (double)index / steps;
    const double value =
        axis->logarithmic
            ? axis->from * pow(axis->to / axis->from, share)
            : (axis->from * (steps - (double)index) + axis->to * (double)index) / steps;
    const double step = (axis->to - axis->from) / steps;
    if (axis->key->type == KEY_INTEGER)
        return axis->logarithmic ? nearbyint(value) : axis->from + step * (double)index;
    return round_decimal(value, step);
}

Quantity axis_value(const SweepAxis *axis, size_t index)
{
    return (Quantity){axis->list ? axis->list[index] : range_value(axis, index), axis->scale};
}

bool check_sweepable(const Key *key, Error *error)
{
    if (key->type != KEY_NUMBER && key->type != KEY_INTEGER && key->type != KEY_CHOICE)
        return REFUSE(error, "only a number or a choice can be swept");
    return true;
}

/* An axis has one unit. Zero and none fit any, and a ratio may mix 0.01 with 2%. */
static bool unify_scales(SweepAxis *axis, Quantity *values, size_t count, Error *error)
{
    unsigned scales = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i].number != 0 && isfinite(values[i].number))
            scales |= 1U << values[i].scale;
    if (scales & (scales - 1)) {
        scales = 0;
        for (size_t i = 0; i < count; i++) {
            values[i] = value_plain(axis->key, values[i]);
            scales |= 1U << values[i].scale;
        }
    }
    if (scales & (scales - 1))
        return REFUSE(error, "the values mix %s with other units; give them all in one",
                      unit_symbol(UNITLESS, (Scale)__builtin_ctz(scales & ~1U)));
    axis->scale = scales ? (Scale)__builtin_ctz(scales) : values[0].scale;
    return true;
}

static int compare_quantities(const void *a, const void *b)
{
    const double x = ((const Quantity *)a)->number, y = ((const Quantity *)b)->number;
    return (x > y) - (x < y);
}

bool axis_from_column(SweepAxis *axis, const Key *key, Quantity *values, size_t count, Error *error)
{
    *axis = (SweepAxis){.key = key, .count = count, .is_column = true};
    if (!unify_scales(axis, values, count, error))
        return false;
    axis->list = malloc(count * sizeof(double));
    if (!axis->list)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        axis->list[i] = values[i].number;
    return true;
}

/* It sorts `values`. */
static bool check_distinct(const Key *key, Quantity *values, size_t count, Error *error)
{
    qsort(values, count, sizeof *values, compare_quantities);
    for (size_t i = 1; i < count; i++)
        if (values[i].number == values[i - 1].number)
            return REFUSE(error, "%s is listed twice", value_text(key, values[i]).text);
    return true;
}

bool axis_from_list(SweepAxis *axis, const Key *key, const char *const *items, size_t count,
                    bool is_column, Error *error)
{
    if (!check_sweepable(key, error))
        return false;
    if (count == 0)
        return REFUSE(error, "the list of values is empty");
    Quantity *values = calloc(count, sizeof *values);
    bool ok = values || OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < count; i++)
        ok = value_parse(key, items[i], &values[i], error);
    if (ok)
        ok = axis_from_column(axis, key, values, count, error);
    if (ok && !is_column && !check_distinct(key, values, count, error)) {
        free(axis->list);
        ok = false;
    }
    axis->is_column = is_column;
    free(values);
    return ok;
}

/* Like a for loop, a step stops at the last value that does not pass `to`. */
static bool count_steps(SweepAxis *axis, double step, double *count, Error *error)
{
    if (axis->logarithmic)
        return REFUSE(error, "a log scale takes a count, not a step");
    if (step == 0 || (step < 0 && axis->to > axis->from))
        return REFUSE(error, "that step never gets from 'from' to 'to'");
    const double steps = floor(fabs((axis->to - axis->from) / step) * (1 + 1e-12));
    const double last = axis->from + copysign(steps * step, axis->to - axis->from);
    if (fabs(last - axis->to) > 1e-9 * fabs(step))
        axis->to = axis->key->type == KEY_INTEGER ? last : round_decimal(last, step);
    *count = steps + 1;
    return true;
}

static bool set_count(SweepAxis *axis, double count, Error *error)
{
    if (count < 1 || count != floor(count))
        return REFUSE(error, "the count must be a whole number from 1, not %s",
                      number_exact(count).text);
    if (count > MAX_POINTS)
        return REFUSE(error, "%.4g points are too many; the limit is %d", count, MAX_POINTS);
    axis->count = (size_t)count;
    if (axis->count == 1)
        axis->to = axis->from;
    if (axis->count > 1 && axis->from == axis->to)
        return REFUSE(error, "'from' equals 'to', so the count must be 1");
    if (axis->logarithmic && lesser(axis->from, axis->to) <= 0)
        return REFUSE(error, "a log scale cannot reach 0");
    if (axis->key->type != KEY_INTEGER || axis->count == 1)
        return true;
    if (!axis->logarithmic && fmod(axis->to - axis->from, (double)(axis->count - 1)) != 0)
        return REFUSE(error, "%zu even steps from %.0f to %.0f are not whole numbers",
                      axis->count - 1, axis->from, axis->to);
    for (size_t i = 1; axis->logarithmic && i < axis->count; i++)
        if (range_value(axis, i) == range_value(axis, i - 1))
            return REFUSE(error, "rounded to whole numbers, %.0f comes twice; lower the count",
                          range_value(axis, i));
    return true;
}

bool axis_from_range(SweepAxis *axis, const Key *key, RangeText range, Error *error)
{
    if (!check_sweepable(key, error))
        return false;
    if (key->type == KEY_CHOICE)
        return REFUSE(error, "a choice is swept over a list, not a range");
    if (!range.from || !range.to || !range.count == !range.step)
        return REFUSE(error, "a range needs 'from', 'to', and either 'count' or 'step'");
    const int spacing = range.scale ? word_index(range.scale, WORDS("linear", "log")) : 0;
    if (spacing < 0)
        return REFUSE(error, "the scale is linear or log, not '%.40s'", range.scale);

    *axis = (SweepAxis){.key = key, .logarithmic = spacing == 1};
    Quantity parts[3] = {0}, count;
    if (!value_parse(key, range.from, &parts[0], error) ||
        !value_parse(key, range.to, &parts[1], error) ||
        (range.step &&
         !quantity_parse_in(range.step, '.', key_bare_unit(key), key->units, &parts[2], error)) ||
        !unify_scales(axis, parts, range.step ? 3 : 2, error))
        return false;
    axis->from = parts[0].number;
    axis->to = parts[1].number;
    if (isinf(axis->from + axis->to))
        return REFUSE(error, "a range cannot end at none");
    if (range.step && !count_steps(axis, parts[2].number, &count.number, error))
        return false;
    if (range.count && !quantity_parse(range.count, (UnitSet){UNITLESS, 0}, &count, error))
        return WITHIN(error, "the count");
    return set_count(axis, count.number, error);
}

/* Cuts `text` at each separator, in place, and trims the parts. */
static size_t split(char *text, const char *separator, const char **parts)
{
    size_t count = 0;
    for (char *part; (part = strsep(&text, separator));) {
        part += strspn(part, " ");
        for (size_t length = strlen(part); length > 0 && part[length - 1] == ' ';)
            part[--length] = '\0';
        parts[count++] = part;
    }
    return count;
}

bool axis_from_text(SweepAxis *axis, const Key *key, const char *text, Error *error)
{
    const bool is_range = strchr(text, ':');
    char *copy = strdup(text);
    const char **parts = calloc(strlen(text) + 2, sizeof *parts); /* with a NULL after the last */
    const size_t count = copy && parts ? split(copy, is_range ? ":" : ",", parts) : 0;
    bool ok;
    if (count == 0)
        ok = OUT_OF_MEMORY(error);
    else if (!is_range)
        ok = axis_from_list(axis, key, parts, count, false, error);
    else if (count == 3 || count == 4)
        ok = axis_from_range(
            axis, key,
            (RangeText){.from = parts[0], .to = parts[1], .count = parts[2], .scale = parts[3]},
            error);
    else
        ok = REFUSE(error, "a range is FROM:TO:COUNT or FROM:TO:COUNT:log");
    free(copy);
    free(parts);
    return ok;
}

bool axis_equal(const SweepAxis *a, const SweepAxis *b)
{
    if (!same_key(a->key, b->key) || a->scale != b->scale || a->count != b->count ||
        a->is_column != b->is_column)
        return false;
    if (!a->list && !b->list && a->logarithmic == b->logarithmic)
        return a->from == b->from && a->to == b->to;
    for (size_t i = 0; i < a->count; i++)
        if (axis_value(a, i).number != axis_value(b, i).number)
            return false;
    return true;
}

void axis_write_yaml(const SweepAxis *axis, FILE *stream)
{
    if (!axis->list) {
        fprintf(stream, "{from: %s, to: %s, count: %zu%s}",
                value_text(axis->key, axis_value(axis, 0)).text,
                value_text(axis->key, axis_value(axis, axis->count - 1)).text, axis->count,
                axis->logarithmic ? ", scale: log" : "");
        return;
    }
    for (size_t i = 0; i < axis->count; i++)
        fprintf(stream, "%s%s", i ? ", " : "[", value_text(axis->key, axis_value(axis, i)).text);
    fputc(']', stream);
}

bool axis_copy(SweepAxis *copy, const SweepAxis *axis)
{
    *copy = *axis;
    if (!axis->list)
        return true;
    copy->list = malloc(axis->count * sizeof *copy->list);
    if (copy->list)
        memcpy(copy->list, axis->list, axis->count * sizeof *copy->list);
    return copy->list != NULL;
}
