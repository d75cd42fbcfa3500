/* capsync show */
#include "cli/summary.h"
#include "cli/table.h"
#include "cli/view.h"
#include "report/slice_json.h"
#include "text/words.h"

#include <stdlib.h>

enum { AS_TEXT, AS_CSV = 'c', AS_JSON = 'j', AS_SCENARIO = 's', WITH_ERRORS = 'e' };

static bool averages(const View *view)
{
    for (size_t i = 0; i < MAX_DIMS; i++)
        if (view->selection.action[i] == AVERAGE)
            return true;
    return false;
}

static void print_caution_codes(const View *view)
{
    for (size_t i = 0; i < view->field_count; i++) {
        const Field *field = view->fields[i];
        for (unsigned bit = 0; field->cautions && field->cautions[bit]; bit++)
            printf("%s %u = %s\n", field->metadata.name, 1U << bit, field->cautions[bit]);
    }
}

/* The standard errors of a mean, as a variable of their own, which `field` then describes. */
static Slice errors_of(const Slice *mean, Field *field)
{
    const Metadata *about = &mean->field->metadata;
    field->metadata =
        metadata_of(phrase_format("%s_error", about->name).text, about->unit,
                    phrase_format("standard error: %s", about->long_name).text, CELL_REAL);
    Slice errors = *mean;
    errors.field = field;
    errors.values = mean->errors;
    return errors;
}

static bool print_slices(const View *view, const Slice *slices, int format, bool with_errors,
                         Error *error)
{
    Layout layout;
    selection_layout(&view->selection, &view->result->layout, &layout);
    Slice columns[MAX_FIELDS];
    Field error_fields[MAX_FIELDS];
    size_t count = 0;
    if (with_errors && 2 * view->field_count > MAX_FIELDS)
        return REFUSE(error, "--error takes at most %d variables; name some", MAX_FIELDS / 2);
    for (size_t i = 0; i < view->field_count; i++) {
        columns[count++] = slices[i];
        if (with_errors && slices[i].is_mean)
            columns[count++] = errors_of(&slices[i], &error_fields[i]);
    }
    if (format == AS_JSON)
        return write_slices_json(stdout, &layout, columns, count, error);
    return print_table(&layout, columns, count, format == AS_CSV, error);
}

static bool print_values(View *view, int format, bool with_errors, Error *error)
{
    /* The mean of a code means nothing, so the statuses are left out of an average. */
    if (view->field_count == 0)
        view->field_count = list_brief_fields(&view->result->layout, !averages(view), view->fields);
    Slice slices[MAX_FIELDS] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < view->field_count; i++)
        ok = slice_read(&slices[i], view->result, view->fields[i], &view->selection, error);
    if (ok)
        ok = print_slices(view, slices, format, with_errors, error);
    if (ok && format == AS_TEXT)
        print_caution_codes(view);
    for (size_t i = 0; ok && format == AS_TEXT && i < view->field_count; i++)
        ok = print_cautions(view->result, &view->selection, view->fields[i]->metadata.name, stderr,
                            error);
    for (size_t i = 0; i < view->field_count; i++)
        slice_free(&slices[i]);
    return ok;
}

static bool print_view(View *view, int format, bool with_errors, Error *error)
{
    if (with_errors && !averages(view))
        return REFUSE(error, "--error is the standard error of a mean, so it goes with --mean");
    if (format == AS_SCENARIO)
        return fputs(view->result->provenance.scenario, stdout) >= 0;
    if (format != AS_TEXT || view->field_count > 0 || averages(view))
        return print_values(view, format, with_errors, error);
    if (!print_contents(view->result, view->path, &view->selection, error))
        return false;
    return print_summary(view->result, &view->selection, NULL, error);
}

static bool show_main(int argc, char **argv, Error *error)
{
    static const struct option options[] = {
        {"at", required_argument, NULL, OPTION_AT},
        {"mean", required_argument, NULL, OPTION_MEAN},
        {"error", no_argument, NULL, WITH_ERRORS},
        {"csv", no_argument, NULL, AS_CSV},
        {"json", no_argument, NULL, AS_JSON},
        {"scenario", no_argument, NULL, AS_SCENARIO},
        {0},
    };
    View view = {0};
    int format = AS_TEXT;
    bool with_errors = false;
    for (int option; (option = next_option(argc, argv, "", options, error)) != OPTION_END;) {
        if (option == OPTION_BAD)
            return false;
        if (option == OPTION_AT || option == OPTION_MEAN) {
            if (!view_add_axis_option(&view, option, optarg, error))
                return false;
        } else if (option == WITH_ERRORS) {
            with_errors = true;
        } else if (format != AS_TEXT && format != option) {
            return REFUSE(error, "choose one of --csv, --json and --scenario");
        } else {
            format = option;
        }
    }
    bool ok = view_open(&view, argc - optind, argv + optind, error);
    if (ok)
        ok = print_view(&view, format, with_errors, error);
    view_close(&view);
    return ok;
}

const Command show_command = {
    .name = "show",
    .summary = "print what a result file holds",
    .help = "Usage: capsync show OUT.h5 [VARIABLE]... [OPTION]...\n"
            "Print an overview of a result file, or a table of some variables.\n"
            "The file may be unfinished, or still being written.\n"
            "\n"
            "  --at AXIS=VALUE  keep one coordinate, those in FROM:TO, or A,B,C; a bare number\n"
            "                   is in the axis's unit\n"
            "  --mean AXIS      average over an axis, leaving out unfinished points\n"
            "  --error          with --mean, add each variable's standard error\n"
            "  --csv            one row for each combination of axes, with every digit\n"
            "  --json           axes and nested arrays; NaN is null, and infinity \"inf\"\n"
            "  --scenario       the YAML that reproduces the file\n"
            "\n"
            "Example:\n"
            "  capsync show map.h5 dde_r --at harmonic=1 --at throttle.gain=0.5\n",
    .main = show_main,
};
