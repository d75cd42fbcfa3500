#include "cli/summary.h"

#include "report/cautions.h"
#include "store/field_stats.h"
#include "text/units.h"
#include "text/words.h"

#include <string.h>

enum { NAME_WIDTH = 24, VALUE_WIDTH = 30, MAX_LISTED = 4 };

static bool is_brief(const Layout *layout, const Field *field)
{
    return field->own_rank == 0 ||
           (field->own_rank == 1 && field->count <= MAX_HARMONICS &&
            strcmp(layout->dims[field->own_dims[0]].metadata.name, "harmonic") == 0);
}

size_t list_brief_fields(const Layout *layout, bool with_codes, const Field **fields)
{
    size_t count = 0;
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        if (is_brief(layout, field) && (with_codes || field->metadata.type != CELL_INTEGER))
            fields[count++] = field;
    return count;
}

static void print_line(const char *name, const char *value, const char *remark)
{
    printf("  %-*s %-*s  %s\n", NAME_WIDTH, name, VALUE_WIDTH, value, remark);
}

static Phrase describe_range(double min, double max, const char *unit)
{
    if (min < max)
        return phrase_format("%s to %s", format_value(min, unit).text,
                             format_value(max, unit).text);
    return phrase_format("%s", isnan(min) ? "-" : format_value(min, unit).text);
}

static void print_field(const Field *field, const FieldStats *stats, const Selection *selection)
{
    const Metadata *about = &field->metadata;
    for (size_t i = 0, lines = 0; i < stats->width; i++) {
        if (stats->counts[i] == 0)
            continue;
        const Phrase range = describe_range(stats->min[i], stats->max[i], about->unit);
        if (field->own_rank == 0) {
            print_line(about->name, range.text, about->long_name);
            return;
        }
        const size_t harmonic = selection->index[field->own_dims[0]] + 1 + i;
        const Phrase name = phrase_format("%s[%zu]", about->name, harmonic);
        if (lines++ == 0)
            print_line(name.text, range.text,
                       phrase_format("%s, by harmonic", about->long_name).text);
        else
            printf("  %-*s %s\n", NAME_WIDTH, name.text, range.text);
    }
}

bool print_cautions(const Result *result, const Selection *selection, const char *variable,
                    FILE *stream, Error *error)
{
    Warnings cautions = {0};
    const bool ok = list_cautions(result, selection, variable, &cautions, error);
    for (size_t i = 0; i < cautions.count; i++)
        fprintf(stream, "Note, %s\n", cautions.lines[i]);
    warnings_free(&cautions);
    return ok;
}

static void print_long_field(const Layout *layout, const Field *field)
{
    Phrase axes = {""};
    for (size_t i = 0; i < field->own_rank; i++)
        phrase_append(&axes, layout->dims[field->own_dims[i]].metadata.name);
    print_line(field->metadata.name, phrase_format("over %s", axes.text).text,
               field->metadata.long_name);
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
    FieldStats stats;
    for (const Field *field = layout->fields; field < end; field++) {
        if (field->metadata.type == CELL_INTEGER || (headlines && !is_headline(headlines, field)))
            continue;
        if (!is_brief(layout, field)) {
            print_long_field(layout, field);
            continue;
        }
        if (!gather_stats(result, field, selection, &stats, error))
            return false;
        print_field(field, &stats, selection);
    }
    return print_cautions(result, selection, NULL, stdout, error);
}

static void print_axis(const Dim *dim, bool picked, size_t index)
{
    const size_t first = picked ? index : 0, last = picked ? index : dim->length - 1;
    Phrase values = {""};
    if (dim->metadata.type == CELL_TEXT || last - first < MAX_LISTED) {
        for (size_t i = first; i <= last; i++)
            phrase_append(&values, dim->metadata.type == CELL_TEXT
                                       ? dim_label(dim, i)
                                       : format_value(dim->value(dim, i), dim->metadata.unit).text);
    } else {
        values =
            phrase_format("%s to %s", format_value(dim->value(dim, first), dim->metadata.unit).text,
                          format_value(dim->value(dim, last), dim->metadata.unit).text);
    }
    const Phrase count = phrase_format("%s%zu value%s", picked ? "one of " : "", dim->length,
                                       dim->length == 1 ? "" : "s");
    print_line(dim->metadata.name, values.text, count.text);
}

bool print_contents(const Result *result, const char *path, const Selection *selection,
                    Error *error)
{
    const Layout *layout = &result->layout;
    FieldStats status;
    if (!gather_stats(result, layout->fields, selection, &status, error))
        return false;
    const size_t done = status.with_bit[0], failed = status.with_bit[1];
    printf("%s: ", path);
    if (result->provenance.shard_count)
        printf("shard %zu/%zu, ", result->provenance.shard_index, result->provenance.shard_count);
    if (result->provenance.is_analysis)
        fputs("an analysis of logs", stdout);
    else
        printf("%zu of %zu points done", done, status.counts[0]);
    if (failed > 0)
        printf(", %zu failed", failed);
    if (done + failed < status.counts[0])
        printf(", %zu pending", status.counts[0] - done - failed);
    printf(" (capsync %s)\nAxes\n", result->version);
    Layout narrowed;
    selection_layout(selection, layout, &narrowed);
    for (size_t i = 0; i < layout->dim_count; i++)
        print_axis(&narrowed.dims[i], selection->action[i] == PICK, selection->index[i]);
    puts("Variables");
    return true;
}
