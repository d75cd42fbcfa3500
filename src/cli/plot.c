/* capsync plot: decides what to draw, so that --at means what it does to `show`; Python draws. */
#include "cli/python.h"
#include "cli/view.h"
#include "store/output_file.h"
#include "text/words.h"

static bool draw_in_python(const View *view, const char *figure, int picture, Error *error)
{
    const Layout *layout = &view->result->layout;
    const char *variable = view->field_count ? view->fields[0]->metadata.name : "";
    const char *arguments[MAX_DIMS + 4] = {view->path, figure, variable};
    Phrase choices[MAX_DIMS];
    for (size_t i = 0, count = 3; i < layout->dim_count; i++) {
        if (view->selection.action[i] == KEEP)
            continue;
        choices[i] = phrase_format(view->selection.action[i] == PICK ? "%s=%zu" : "%s",
                                   layout->dims[i].metadata.name, view->selection.index[i]);
        arguments[count++] = choices[i].text;
    }
    return run_plots(arguments, picture, error);
}

static bool is_picture(const char *name)
{
    static const char *const suffixes[] = {".png", ".pdf", ".svg"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < COUNT_OF(suffixes); i++)
        if (strcasecmp(dot, suffixes[i]) == 0)
            return true;
    return false;
}

/* With no name, the picture takes the result's, in the current folder. */
static bool write_picture(const View *view, const char *name, Error *error)
{
    Path stem = path_with_suffix(basename(view->path), "");
    char *dot = strrchr(stem.text + 1, '.');
    if (dot)
        *dot = '\0';
    const Path figure = *name ? path_with_suffix(name, "") : path_with_suffix(stem.text, ".png");
    if (view->field_count > 1)
        return REFUSE(error, "plot takes one variable");
    if (!is_picture(figure.text))
        return REFUSE(error, "'%s' must end in one of .png, .pdf, .svg", figure.text);
    if (same_file(figure.text, view->path))
        return REFUSE(error, "'%s' is the result file itself; name the figure with -o",
                      figure.text);
    OutputFile output;
    if (!output_open(&output, figure.text, error))
        return false;
    const bool is_drawn = draw_in_python(view, figure.text, fileno(output.stream), error);
    if (!output_close(&output, is_drawn, error))
        return false;
    printf("Wrote %s\n", figure.text);
    return true;
}

static bool plot_main(int argc, char **argv, Error *error)
{
    static const struct option options[] = {
        {"at", required_argument, NULL, OPTION_AT},
        {"mean", required_argument, NULL, OPTION_MEAN},
        {"output", required_argument, NULL, 'o'},
        {0},
    };
    View view = {0};
    const char *figure = "";
    for (int option; (option = next_option(argc, argv, "o:", options, error)) != OPTION_END;) {
        if (option == 'o')
            figure = optarg;
        else if (option == OPTION_BAD || !view_add_axis_option(&view, option, optarg, error))
            return false;
    }
    bool ok = view_open(&view, argc - optind, argv + optind, error);
    if (ok)
        ok = write_picture(&view, figure, error);
    result_close(view.result);
    return ok;
}

const Command plot_command = {
    .name = "plot",
    .summary = "draw a result file",
    .help =
        "Usage: capsync plot OUT.h5 [VARIABLE] [OPTION]...\n"
        "Draw a variable, by default the order parameter: curves over one axis, a map over\n"
        "two, a row of maps over three. One point gives its power, order and spectrum.\n"
        "\n"
        "  --at AXIS=VALUE    keep one coordinate; a map shows the strongest harmonic unless told\n"
        "  --mean AXIS        average over an axis; curves get its standard error\n"
        "  -o, --output FILE  a .png, .pdf or .svg (default: the file's name with .png)\n"
        "\n"
        "It needs Python 3 with matplotlib and h5py; CAPSYNC_PYTHON names which.\n"
        "\n"
        "Example:\n"
        "  capsync plot map.h5 dde_amplification --at fleet.spread=0.02 -o swing.pdf\n",
    .main = plot_main,
};
