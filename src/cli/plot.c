/* capsync plot: decides what to draw, so that --at means what it does to `show`; Python draws. */
#include "cli/python.h"
#include "cli/view.h"
#include "store/output_file.h"
#include "text/units.h"
#include "text/words.h"

enum { OPTION_CURVES = 'c', OPTION_LOG = 'l', OPTION_LINEAR = 'n', OPTION_RANGE = 'r' };
enum { MAX_DRAWN_VARIABLES = 8 };

static const char *const sides[] = {"x", "y", "colour", "color", NULL};
enum { SIDES = 3 };

typedef struct {
    const char *figure;
    const char *curves;        /* the axis that they differ in; may be NULL */
    const char *scales[SIDES]; /* "log", "linear" or NULL */
    Phrase ranges[SIDES];      /* "LOW:HIGH", with nan for an end that is left open; or empty */
} PlotRequest;

static bool find_side(const char *option, const char *name, size_t *side, Error *error)
{
    const int index = word_index(name, sides);
    if (index < 0)
        return REFUSE(error, "%s takes x, y or colour, not '%.40s'", option, name);
    *side = min_size((size_t)index, SIDES - 1);
    return true;
}

static bool read_range(PlotRequest *request, char *argument, Error *error)
{
    char *text = split_assignment(argument, "--range", "SIDE=LOW:HIGH", error);
    size_t side;
    if (!text || !find_side("--range", argument, &side, error))
        return false;
    const char *low = strsep(&text, ":");
    if (!text)
        return REFUSE(error, "--range takes SIDE=LOW:HIGH; either end may be left out");
    Quantity ends[2] = {{.number = NAN}, {.number = NAN}};
    if ((*low && !quantity_parse(low, (UnitSet){UNITLESS, 0}, &ends[0], error)) ||
        (*text && !quantity_parse(text, (UnitSet){UNITLESS, 0}, &ends[1], error)))
        return WITHIN(error, "--range is in the unit that the picture shows");
    if (ends[0].number >= ends[1].number)
        return REFUSE(error, "--range needs LOW below HIGH");
    request->ranges[side] = phrase_format("%s:%s", number_exact(ends[0].number).text,
                                          number_exact(ends[1].number).text);
    return true;
}

static bool read_option(PlotRequest *request, View *view, int option, Error *error)
{
    size_t side;
    switch (option) {
    case OPTION_BAD:
        return false;
    case 'o':
        request->figure = optarg;
        return true;
    case OPTION_CURVES:
        if (request->curves)
            return REFUSE(error, "--curves takes one axis");
        request->curves = optarg;
        return true;
    case OPTION_LOG:
    case OPTION_LINEAR:
        if (!find_side(option == OPTION_LOG ? "--log" : "--linear", optarg, &side, error))
            return false;
        request->scales[side] = option == OPTION_LOG ? "log" : "linear";
        return true;
    case OPTION_RANGE:
        return read_range(request, optarg, error);
    default:
        return view_add_axis_option(view, option, optarg, error);
    }
}

/* As runs of indices, such as "0:5,9:10", so that a long range stays a short argument. */
static void write_subset(FILE *stream, const Subset *subset)
{
    for (size_t first = 0, end = 1; first < subset->count; first = end++) {
        while (end < subset->count && subset->indices[end] == subset->indices[end - 1] + 1)
            end++;
        fprintf(stream, "%s%zu:%zu", first ? "," : "", subset->indices[first],
                subset->indices[end - 1] + 1);
    }
}

/* One line for each argument that python/capsync_plots/cli.py takes after the two files. */
static void write_arguments(FILE *stream, const View *view, const PlotRequest *request,
                            size_t curves)
{
    const Layout *layout = &view->result->layout;
    for (size_t i = 0; i < view->field_count; i++)
        fprintf(stream, "%s%s", i ? "," : "", view->fields[i]->metadata.name);
    for (size_t i = 0; i < layout->dim_count; i++) {
        const char *name = layout->dims[i].metadata.name;
        if (view->selection.action[i] == PICK)
            fprintf(stream, "\npick %s %zu", name, view->selection.index[i]);
        if (view->selection.action[i] == AVERAGE)
            fprintf(stream, "\nmean %s", name);
        if (i == curves)
            fprintf(stream, "\ncurves %s", name);
        if (view->selection.subsets[i].indices) {
            fprintf(stream, "\nkeep %s ", name);
            write_subset(stream, &view->selection.subsets[i]);
        }
    }
    for (size_t side = 0; side < SIDES; side++) {
        if (request->scales[side])
            fprintf(stream, "\nscale %s %s", sides[side], request->scales[side]);
        if (request->ranges[side].text[0])
            fprintf(stream, "\nrange %s %s", sides[side], request->ranges[side].text);
    }
}

static bool draw_in_python(const View *view, const PlotRequest *request, const char *figure,
                           int picture, Error *error)
{
    size_t curves = SIZE_MAX, length;
    if (request->curves && !find_axis(&view->result->layout, request->curves, &curves, error))
        return WITHIN(error, "--curves");
    char *text = NULL;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return OUT_OF_MEMORY(error);
    write_arguments(stream, view, request, curves);
    bool ok = fclose(stream) == 0 || OUT_OF_MEMORY(error);
    const char *arguments[2 * MAX_DIMS + 2 * SIDES + 5] = {view->path, figure};
    char *rest = text;
    for (size_t i = 2; ok && rest && i + 1 < COUNT_OF(arguments); i++)
        arguments[i] = strsep(&rest, "\n");
    if (ok)
        ok = run_plots(arguments, picture, error);
    free(text);
    return ok;
}

static bool is_picture(const char *name)
{
    static const char *const suffixes[] = {".png", ".pdf", ".svg", ".gif"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < COUNT_OF(suffixes); i++)
        if (strcasecmp(dot, suffixes[i]) == 0)
            return true;
    return false;
}

/* With no name, the picture takes the result's, in the current folder. */
static bool write_picture(const View *view, const PlotRequest *request, Error *error)
{
    const char *name = request->figure;
    Path stem = path_with_suffix(basename(view->path), "");
    char *dot = strrchr(stem.text + 1, '.');
    if (dot)
        *dot = '\0';
    const Path figure = *name ? path_with_suffix(name, "") : path_with_suffix(stem.text, ".png");
    if (view->field_count > MAX_DRAWN_VARIABLES)
        return REFUSE(error, "plot takes at most %d variables", MAX_DRAWN_VARIABLES);
    if (!is_picture(figure.text))
        return REFUSE(error, "'%s' must end in one of .png, .pdf, .svg, .gif", figure.text);
    if (same_file(figure.text, view->path))
        return REFUSE(error, "'%s' is the result file itself; name the figure with -o",
                      figure.text);
    OutputFile output;
    if (!output_open(&output, figure.text, error))
        return false;
    const bool is_drawn = draw_in_python(view, request, figure.text, fileno(output.stream), error);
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
        {"curves", required_argument, NULL, OPTION_CURVES},
        {"log", required_argument, NULL, OPTION_LOG},
        {"linear", required_argument, NULL, OPTION_LINEAR},
        {"range", required_argument, NULL, OPTION_RANGE},
        {"output", required_argument, NULL, 'o'},
        {0},
    };
    View view = {0};
    PlotRequest request = {.figure = ""};
    for (int option; (option = next_option(argc, argv, "o:", options, error)) != OPTION_END;)
        if (!read_option(&request, &view, option, error))
            return false;
    bool ok = view_open(&view, argc - optind, argv + optind, error);
    if (ok)
        ok = write_picture(&view, &request, error);
    view_close(&view);
    return ok;
}

const Command plot_command = {
    .name = "plot",
    .summary = "draw a result file",
    .help =
        "Usage: capsync plot OUT.h5 [VARIABLE]... [OPTION]...\n"
        "Draw variables, by default the order parameter: curves over one axis, a map over\n"
        "two, a row of maps over three. One point gives its power, order and spectrum, or\n"
        "with record.phase_series its jobs.\n"
        "\n"
        "  --at AXIS=VALUE    keep one coordinate, those in FROM:TO, or A,B,C; a map shows the\n"
        "                     strongest harmonic unless told\n"
        "  --mean AXIS        average over an axis; curves get its standard error\n"
        "  --curves AXIS      a curve for each coordinate of that axis, in place of a map\n"
        "  --log SIDE         a logarithmic x, y or colour; --linear SIDE is the opposite\n"
        "  --range SIDE=LOW:HIGH  the ends of x, y or colour, in the unit that is shown\n"
        "  -o, --output FILE  a .png, .pdf or .svg (default: the file's name with .png); a .gif\n"
        "                     animates one point's phases, and needs record.phase_series\n"
        "\n"
        "It needs Python 3 with matplotlib and h5py; CAPSYNC_PYTHON names which.\n"
        "\n"
        "Example:\n"
        "  capsync plot map.h5 dde_amplification --at fleet.spread=0.02 -o swing.pdf\n",
    .main = plot_main,
};
