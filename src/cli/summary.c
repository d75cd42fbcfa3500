#include "cli/summary.h"

#include "scenario/settings.h"
#include "text/units.h"
#include "text/words.h"

#include <math.h>
#include <string.h>

enum { NAME_WIDTH = 24, VALUE_WIDTH = 30, BITS = 31, CHUNK = 4096 };

/* Found in one pass, so that a summary needs no memory to speak of. */
typedef struct {
    size_t points, width; /* `width` values a point */
    double least[MAX_HARMONICS], most[MAX_HARMONICS];
    size_t with_bit[BITS];
} Extremes;

bool is_brief(const Layout *layout, const Field *field)
{
    return field->own_rank == 0 ||
           (field->own_rank == 1 && field->count <= MAX_HARMONICS &&
            strcmp(layout->dims[field->own_dims[0]].metadata.name, "harmonic") == 0);
}

static void note(Extremes *extremes, const Field *field, size_t column, double value)
{
    extremes->least[column] = fmin(extremes->least[column], value);
    extremes->most[column] = fmax(extremes->most[column], value);
    if (field->metadata.type == CELL_INTEGER)
        for (unsigned bits = (unsigned)value & INT32_MAX; bits; bits &= bits - 1)
            extremes->with_bit[__builtin_ctz(bits)]++;
}

static bool scan(const Result *result, const Field *field, const Selection *selection,
                 Extremes *extremes, Error *error)
{
    const Hyperslab slab = selection_hyperslab(selection, &result->layout, field);
    const size_t width = field->own_rank ? slab.length[slab.rank - 1] : 1;
    *extremes = (Extremes){.points = hyperslab_size(&slab) / width, .width = width};
    for (size_t i = 0; i < width; i++)
        extremes->least[i] = extremes->most[i] = NAN;
    for (size_t first = 0; first < hyperslab_size(&slab); first += CHUNK) {
        double values[CHUNK];
        const size_t count = min_size(CHUNK, hyperslab_size(&slab) - first);
        if (!result_read(result, field, &slab, first, count, values, error))
            return false;
        for (size_t i = 0; i < count; i++)
            note(extremes, field, (first + i) % width, values[i]);
    }
    return true;
}

static void print_line(const char *name, const char *value, const char *remark)
{
    printf("  %-*s %-*s  %s\n", NAME_WIDTH, name, VALUE_WIDTH, value, remark);
}

static Phrase describe_range(double least, double most, const char *unit)
{
    Phrase phrase = {"-"};
    if (!isnan(least))
        snprintf(phrase.text, sizeof phrase.text, "%s%s%s", format_value(least, unit).text,
                 least < most ? " to " : "", least < most ? format_value(most, unit).text : "");
    return phrase;
}

static void print_field(const Field *field, const Extremes *extremes, size_t first_harmonic)
{
    for (size_t i = 0; i < extremes->width; i++) {
        char name[NAME_SIZE + 24];
        snprintf(name, sizeof name, field->own_rank ? "%s[%zu]" : "%s", field->metadata.name,
                 first_harmonic + i);
        char remark[160] = "";
        if (i == 0)
            snprintf(remark, sizeof remark, "%s%s", field->metadata.long_name,
                     field->own_rank ? ", by harmonic" : "");
        const Phrase range =
            describe_range(extremes->least[i], extremes->most[i], field->metadata.unit);
        if (i == 0)
            print_line(name, range.text, remark);
        else
            printf("  %-*s %s\n", NAME_WIDTH, name, range.text);
    }
}

static void print_cautions(const Field *field, const Extremes *extremes)
{
    const int model_length = (int)(strlen(field->metadata.name) - strlen("_status"));
    for (size_t bit = 0; bit < BITS && field->cautions[bit]; bit++) {
        if (extremes->with_bit[bit] == 0)
            continue;
        printf("Note, %.*s", model_length, field->metadata.name);
        if (extremes->points > 1)
            printf(" at %zu of %zu points", extremes->with_bit[bit], extremes->points);
        printf(": %s\n", field->cautions[bit]);
    }
}

static void print_long_field(const Layout *layout, const Field *field)
{
    Phrase axes = {""};
    for (size_t i = 0; i < field->own_rank; i++)
        phrase_append(&axes, layout->dims[field->own_dims[i]].metadata.name);
    char text[sizeof axes.text + 8];
    snprintf(text, sizeof text, "over %s", axes.text);
    print_line(field->metadata.name, text, field->metadata.long_name);
}

static bool is_headline(const Layout *headlines, const Field *field)
{
    const size_t found = layout_find_field(headlines, field->metadata.name);
    return found < headlines->field_count && headlines->fields[found].headline;
}

bool print_summary(const Result *result, const Selection *selection, const Layout *headlines,
                   Error *error)
{
    const Layout *layout = &result->layout;
    const Field *end = layout->fields + layout->field_count;
    Extremes extremes;
    for (const Field *field = layout->fields; field < end; field++) {
        if (field->metadata.type == CELL_INTEGER || (headlines && !is_headline(headlines, field)))
            continue;
        if (!is_brief(layout, field)) {
            print_long_field(layout, field);
            continue;
        }
        if (!scan(result, field, selection, &extremes, error))
            return false;
        print_field(field, &extremes,
                    field->own_rank ? selection->index[field->own_dims[0]] + 1 : 0);
    }
    for (const Field *field = layout->fields; field < end; field++) {
        if (!field->cautions || field->own_rank > 0)
            continue;
        if (!scan(result, field, selection, &extremes, error))
            return false;
        print_cautions(field, &extremes);
    }
    return true;
}

static void print_axis(const Dim *dim, bool picked, size_t index)
{
    const size_t first = picked ? index : 0, last = picked ? index : dim->length - 1;
    Phrase values = {""};
    if (dim->metadata.type == CELL_TEXT || last - first < 4) {
        for (size_t i = first; i <= last; i++)
            phrase_append(&values, dim->metadata.type == CELL_TEXT
                                       ? dim_label(dim, i)
                                       : format_value(dim->value(dim, i), dim->metadata.unit).text);
    } else {
        snprintf(values.text, sizeof values.text, "%s to %s",
                 format_value(dim->value(dim, first), dim->metadata.unit).text,
                 format_value(dim->value(dim, last), dim->metadata.unit).text);
    }
    char count[48];
    snprintf(count, sizeof count, "%s%zu value%s", picked ? "one of " : "", dim->length,
             dim->length == 1 ? "" : "s");
    print_line(dim->metadata.name, values.text, count);
}

bool print_contents(const Result *result, const char *path, const Selection *selection,
                    Error *error)
{
    const Layout *layout = &result->layout;
    Extremes status;
    if (!scan(result, layout->fields, selection, &status, error))
        return false;
    const size_t done = status.with_bit[0], failed = status.with_bit[1];
    printf("%s: ", path);
    if (result->provenance.shard_count)
        printf("shard %zu/%zu, ", result->provenance.shard_index, result->provenance.shard_count);
    if (result->provenance.is_analysis)
        fputs("an analysis of logs", stdout);
    else
        printf("%zu of %zu points done", done, status.points);
    if (failed > 0)
        printf(", %zu failed", failed);
    if (done + failed < status.points)
        printf(", %zu pending", status.points - done - failed);
    printf(" (capsync %s)\nAxes\n", result->version);
    for (size_t i = 0; i < layout->dim_count; i++)
        print_axis(&layout->dims[i], selection->action[i] == PICK, selection->index[i]);
    puts("Variables");
    return true;
}
