#include "cli/table.h"

#include "cli/csv.h"
#include "cli/json.h"
#include "text/number.h"
#include "text/words.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t rank, dims[MAX_DIMS];
} Axes;

static Axes axes_of(const Layout *layout, const Slice *slices, size_t count)
{
    bool used[MAX_DIMS] = {false};
    Axes axes = {0};
    /* The longest slice first, so that its own order of axes is the order of the rows. */
    for (size_t rank = MAX_RANK; rank > 0; rank--)
        for (const Slice *slice = slices; slice < slices + count; slice++)
            for (size_t i = 0; slice->rank == rank && i < rank; i++)
                if (!used[slice->dims[i]] && slice->dims[i] < layout->dim_count) {
                    used[slice->dims[i]] = true;
                    axes.dims[axes.rank++] = slice->dims[i];
                }
    return axes;
}

typedef struct {
    bool as_csv;
    size_t column;
    int widths[MAX_DIMS + MAX_FIELDS];
} Printer;

static void print_cell(Printer *printer, const char *text, bool is_number)
{
    const size_t column = printer->column++;
    if (column > 0)
        fputs(printer->as_csv ? "," : "  ", stdout);
    if (!printer->as_csv)
        printf("%*s", printer->widths[column], text);
    else if (is_number)
        fputs(text, stdout);
    else
        write_csv_text(stdout, text);
}

static void print_heading(Printer *printer, const Metadata *metadata)
{
    char text[128];
    const bool with_unit = !printer->as_csv && strcmp(metadata->unit, "1") != 0;
    const int length =
        snprintf(text, sizeof text, with_unit ? "%s (%s)" : "%s", metadata->name, metadata->unit);
    printer->widths[printer->column] = length > 11 ? length : 11;
    print_cell(printer, text, false);
}

static void print_number(Printer *printer, const Metadata *metadata, double value)
{
    const bool in_full = printer->as_csv || metadata->type == CELL_INTEGER;
    print_cell(printer, (in_full ? number_exact(value) : number_rounded(value, 6)).text, true);
}

static void end_row(Printer *printer)
{
    putchar('\n');
    printer->column = 0;
}

static double value_at(const Layout *layout, const Slice *slice, const size_t *index_on)
{
    size_t place = 0;
    for (size_t i = 0; i < slice->rank; i++)
        place = place * layout->dims[slice->dims[i]].length + index_on[slice->dims[i]];
    return slice->values[place];
}

/* Counts up with the last axis fastest; false once it wraps round. */
static bool next_row(const Layout *layout, const Axes *axes, size_t *index_on)
{
    for (size_t i = axes->rank; i-- > 0;) {
        if (++index_on[axes->dims[i]] < layout->dims[axes->dims[i]].length)
            return true;
        index_on[axes->dims[i]] = 0;
    }
    return false;
}

static bool check_one_table(const Axes *axes, const Slice *slices, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++)
        if (slices[i].rank == axes->rank)
            return true;
    return REFUSE(error, "those variables lie on different axes, so they make no one table; show "
                         "them one at a time, or use --json");
}

bool print_table(const Layout *layout, const Slice *slices, size_t count, bool as_csv, Error *error)
{
    const Axes axes = axes_of(layout, slices, count);
    if (!check_one_table(&axes, slices, count, error))
        return false;
    Printer printer = {.as_csv = as_csv};
    for (size_t i = 0; i < axes.rank; i++)
        print_heading(&printer, &layout->dims[axes.dims[i]].metadata);
    for (size_t i = 0; i < count; i++)
        print_heading(&printer, &slices[i].field->metadata);
    end_row(&printer);

    size_t index_on[MAX_DIMS] = {0};
    do {
        for (size_t i = 0; i < axes.rank; i++) {
            const Dim *dim = &layout->dims[axes.dims[i]];
            if (dim->metadata.type == CELL_TEXT)
                print_cell(&printer, dim_label(dim, index_on[axes.dims[i]]), false);
            else
                print_number(&printer, &dim->metadata, dim->value(dim, index_on[axes.dims[i]]));
        }
        for (size_t i = 0; i < count; i++)
            print_number(&printer, &slices[i].field->metadata,
                         value_at(layout, &slices[i], index_on));
        end_row(&printer);
    } while (next_row(layout, &axes, index_on) && !ferror(stdout));
    return true;
}

static void open_json_entry(const Metadata *metadata, bool is_first)
{
    fputs(is_first ? "\n    " : ",\n    ", stdout);
    write_quoted(stdout, metadata->name);
    fputs(": {\"units\": ", stdout);
    write_quoted(stdout, metadata->unit);
    fputs(", \"long_name\": ", stdout);
    write_quoted(stdout, metadata->long_name);
}

static void print_json_axis(const Dim *dim)
{
    for (size_t i = 0; i < dim->length; i++) {
        fputs(i ? ", " : ", \"values\": [", stdout);
        if (dim->metadata.type == CELL_TEXT)
            write_quoted(stdout, dim_label(dim, i));
        else
            print_json_number(dim->value(dim, i));
    }
    fputs("]}", stdout);
}

/* One bracket for each axis that begins, or ends, at value number `place`. */
static void print_brackets(const Layout *layout, const Slice *slice, size_t place, char bracket)
{
    for (size_t i = slice->rank; i-- > 0 && place % layout->dims[slice->dims[i]].length == 0;) {
        putchar(bracket);
        place /= layout->dims[slice->dims[i]].length;
    }
}

static void print_json_slice(const Layout *layout, const Slice *slice)
{
    fputs(", \"axes\": [", stdout);
    for (size_t i = 0; i < slice->rank; i++) {
        fputs(i ? ", " : "", stdout);
        write_quoted(stdout, layout->dims[slice->dims[i]].metadata.name);
    }
    fputs("], \"values\": ", stdout);
    for (size_t i = 0; i < slice->count; i++) {
        fputs(i ? ", " : "", stdout);
        print_brackets(layout, slice, i, '[');
        print_json_number(slice->values[i]);
        print_brackets(layout, slice, i + 1, ']');
    }
    putchar('}');
}

void print_json(const Layout *layout, const Slice *slices, size_t count)
{
    const Axes axes = axes_of(layout, slices, count);
    fputs("{\n  \"axes\": {", stdout);
    for (size_t i = 0; i < axes.rank; i++) {
        open_json_entry(&layout->dims[axes.dims[i]].metadata, i == 0);
        print_json_axis(&layout->dims[axes.dims[i]]);
    }
    fputs("\n  },\n  \"variables\": {", stdout);
    for (size_t i = 0; i < count; i++) {
        open_json_entry(&slices[i].field->metadata, i == 0);
        print_json_slice(layout, &slices[i]);
    }
    fputs("\n  }\n}\n", stdout);
}
