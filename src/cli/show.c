/* capsync show */
#include "cli/summary.h"
#include "cli/table.h"
#include "cli/view.h"
#include "report/slice_json.h"

#include <stdlib.h>

enum { AS_TEXT, AS_CSV = 'c', AS_JSON = 'j', AS_SCENARIO = 's' };

static bool averages(const View *view)
{
    for (size_t i = 0; i < MAX_DIMS; i++)
        if (view->selection.action[i] == AVERAGE)
            return true;
    return false;
}

/* The mean of a code means nothing, so the statuses are left out of an average. */
static void choose_brief_fields(View *view)
{
    const Layout *layout = &view->result->layout;
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        if (is_brief(layout, field) && !(field->metadata.type == CELL_INTEGER && averages(view)))
            view->fields[view->field_count++] = field;
}

static void print_caution_codes(const View *view)
{
    for (size_t i = 0; i < view->field_count; i++) {
        const Field *field = view->fields[i];
        for (unsigned bit = 0; field->cautions && field->cautions[bit]; bit++)
            printf("%s %u = %s\n", field->metadata.name, 1U << bit, field->cautions[bit]);
    }
}

static bool print_values(View *view, int format, Error *error)
{
    if (view->field_count == 0)
        choose_brief_fields(view);
    const Layout *layout = &view->result->layout;
    Slice slices[MAX_FIELDS] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < view->field_count; i++)
        ok = slice_read(&slices[i], view->result, view->fields[i], &view->selection, error);
    if (ok && format == AS_JSON)
        ok = write_slices_json(stdout, layout, slices, view->field_count, error);
    else if (ok)
        ok = print_table(layout, slices, view->field_count, format == AS_CSV, error);
    if (ok && format == AS_TEXT)
        print_caution_codes(view);
    for (size_t i = 0; ok && format == AS_TEXT && i < view->field_count; i++)
        ok = print_cautions(view->result, &view->selection, view->fields[i]->metadata.name, stderr,
                            error);
    for (size_t i = 0; i < view->field_count; i++)
        free(slices[i].values);
    return ok;
}

static bool print_view(View *view, int format, Error *error)
{
    if (format == AS_SCENARIO)
        return fputs(view->result->provenance.scenario, stdout) >= 0;
    if (format != AS_TEXT || view->field_count > 0 || averages(view))
        return print_values(view, format, error);
    if (!print_contents(view->result, view->path, &view->selection, error))
        return false;
    return print_summary(view->result, &view->selection, NULL, error);
}

static bool show_main(int argc, char **argv, Error *error)
{
    static const struct option options[] = {
        {"at", required_argument, NULL, OPTION_AT},
        {"mean", required_argument, NULL, OPTION_MEAN},
        {"csv", no_argument, NULL, AS_CSV},
        {"json", no_argument, NULL, AS_JSON},
        {"scenario", no_argument, NULL, AS_SCENARIO},
        {0},
    };
    View view = {0};
    int format = AS_TEXT;
    for (int option; (option = next_option(argc, argv, "", options, error)) != OPTION_END;) {
        if (option == OPTION_BAD)
            return false;
        if (option == OPTION_AT || option == OPTION_MEAN) {
            if (!view_add_axis_option(&view, option, optarg, error))
                return false;
        } else if (format != AS_TEXT && format != option) {
            return REFUSE(error, "choose one of --csv, --json and --scenario");
        } else {
            format = option;
        }
    }
    bool ok = view_open(&view, argc - optind, argv + optind, error);
    if (ok)
        ok = print_view(&view, format, error);
    result_close(view.result);
    return ok;
}

const Command show_command = {
    .name = "show",
    .summary = "print what a result file holds",
    .help = "Usage: capsync show OUT.h5 [VARIABLE]... [OPTION]...\n"
            "Print an overview of a result file, or a table of some variables.\n"
            "The file may be unfinished, or still being written.\n"
            "\n"
            "  --at AXIS=VALUE  keep one coordinate; a bare number is in the axis's unit\n"
            "  --mean AXIS      average over an axis, leaving out unfinished points\n"
            "  --csv            one row for each combination of axes, with every digit\n"
            "  --json           axes and nested arrays; NaN is null, and infinity \"inf\"\n"
            "  --scenario       the YAML that reproduces the file\n"
            "\n"
            "Example:\n"
            "  capsync show map.h5 dde_r --at harmonic=1 --at throttle.gain=0.5\n",
    .main = show_main,
};
