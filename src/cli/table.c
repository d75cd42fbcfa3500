#include "cli/table.h"

#include "report/csv.h"
#include "report/slice_json.h"
#include "text/number.h"
#include "text/words.h"

#include <string.h>

enum { MIN_WIDTH = 11, SHOWN_DIGITS = 6 };

typedef struct {
    bool as_csv;
    size_t column;
    int widths[MAX_DIMS + MAX_FIELDS];
} TablePrinter;

static void print_cell(TablePrinter *printer, const char *text, bool is_number)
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

static void print_heading(TablePrinter *printer, const Metadata *metadata)
{
    const bool with_unit = !printer->as_csv && strcmp(metadata->unit, "1") != 0;
    const Phrase heading =
        phrase_format(with_unit ? "%s (%s)" : "%s", metadata->name, metadata->unit);
    printer->widths[printer->column] = (int)max_size(strlen(heading.text), MIN_WIDTH);
    print_cell(printer, heading.text, false);
}

static void print_number(TablePrinter *printer, const Metadata *metadata, double value)
{
    const bool in_full = printer->as_csv || metadata->type == CELL_INTEGER;
    print_cell(printer, (in_full ? number_exact(value) : number_rounded(value, SHOWN_DIGITS)).text,
               true);
}

static void end_row(TablePrinter *printer)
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
static bool next_row(const Layout *layout, const SliceAxes *axes, size_t *index_on)
{
    for (size_t i = axes->rank; i-- > 0;) {
        if (++index_on[axes->dims[i]] < layout->dims[axes->dims[i]].length)
            return true;
        index_on[axes->dims[i]] = 0;
    }
    return false;
}

bool print_table(const Layout *layout, const Slice *slices, size_t count, bool as_csv, Error *error)
{
    const SliceAxes axes = slice_axes(layout, slices, count);
    bool one_spans_all = false;
    for (size_t i = 0; i < count; i++)
        one_spans_all |= slices[i].rank == axes.rank;
    if (!one_spans_all)
        return REFUSE(error, "those variables lie on different axes, so they make no one table; "
                             "show them one at a time, or use --json");
    TablePrinter printer = {.as_csv = as_csv};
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
