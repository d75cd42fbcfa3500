#include "report/chart.h"

#include "report/html.h"
#include "text/units.h"

enum { WIDTH = 700, HEIGHT = 215, LEFT = 62, RIGHT = 680, TOP = 10, BOTTOM = 175 };
enum { MOST_COLUMNS = 1200, MEGA = 1000000 };

typedef struct {
    double low, high, tick;
    double from, to; /* where those lie in the picture */
} ChartAxis;

/* Ticks are 1, 2 or 5 times a power of ten apart. */
static ChartAxis axis_over(double low, double high, double ticks, double from, double to)
{
    high = greater(high, low + 1e-6 * greater(fabs(low), 1e-6));
    const double rough = (high - low) / ticks, decade = pow(10, floor(log10(rough)));
    const double tick = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    return (ChartAxis){.low = low, .high = high, .tick = tick, .from = from, .to = to};
}

static double place_on(const ChartAxis *axis, double value)
{
    return axis->from + (axis->to - axis->from) * (value - axis->low) / (axis->high - axis->low);
}

static ChartAxis power_axis(const Chart *chart)
{
    double least = chart->least, most = chart->most;
    for (size_t i = 0; i <= chart->count; i++) {
        const double watts = i < chart->count ? chart->watts[i] : chart->limit;
        if (isfinite(watts)) {
            least = lesser(least, watts);
            most = greater(most, watts);
        }
    }
    ChartAxis axis = axis_over(least / MEGA, (most + 0.1 * (most - least)) / MEGA, 6, BOTTOM, TOP);
    axis.low = floor(axis.low / axis.tick) * axis.tick;
    return axis;
}

static void write_axes(FILE *page, const Chart *chart, const ChartAxis *x, const ChartAxis *y)
{
    for (int64_t n = llround(y->low / y->tick); (double)n * y->tick <= y->high; n++) {
        const double at = place_on(y, (double)n * y->tick);
        fprintf(page,
                "<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
                "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
                LEFT, at, RIGHT, LEFT - 5, at + 4, number_rounded((double)n * y->tick, 8).text);
    }
    for (int64_t n = (int64_t)ceil(x->low / x->tick); (double)n * x->tick <= x->high; n++) {
        const double at = place_on(x, (double)n * x->tick);
        fprintf(page,
                "<path class=\"grid\" d=\"M%.1f %dV%d\"/>"
                "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                at, TOP, BOTTOM, at, BOTTOM + 16, number_rounded((double)n * x->tick, 8).text);
    }
    fprintf(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", (LEFT + RIGHT) / 2,
            HEIGHT - 5, chart->x_title);
    fprintf(page,
            "<text transform=\"translate(12 %d) rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
            (TOP + BOTTOM) / 2, chart->y_title);
}

/* Where samples share a column, its least and greatest are drawn, so that no peak is lost. */
static void write_curve(FILE *page, const Chart *chart, const ChartAxis *x, const ChartAxis *y)
{
    const size_t stride = (chart->count + MOST_COLUMNS - 1) / MOST_COLUMNS;
    fputs("<polyline class=\"curve\" points=\"", page);
    for (size_t first = 0; first < chart->count; first += stride) {
        size_t least = first, most = first;
        for (size_t i = first; i < min_size(first + stride, chart->count); i++) {
            least = chart->watts[i] < chart->watts[least] ? i : least;
            most = chart->watts[i] > chart->watts[most] ? i : most;
        }
        const size_t drawn[] = {min_size(least, most), max_size(least, most)};
        for (size_t k = 0; k < (least == most ? 1U : 2U); k++)
            fprintf(page, "%.1f,%.1f ",
                    place_on(x, chart->first_x + (double)drawn[k] * chart->step),
                    place_on(y, chart->watts[drawn[k]] / MEGA));
    }
    fputs("\"/>\n", page);
}

void write_chart(FILE *page, const Chart *chart)
{
    const double last_x = chart->first_x + (double)(chart->count - 1) * chart->step;
    const ChartAxis x = axis_over(chart->first_x, last_x, 10, LEFT, RIGHT), y = power_axis(chart);
    fprintf(page, "<figure>\n<svg viewBox=\"0 0 %d %d\" role=\"img\">\n", WIDTH, HEIGHT);
    write_axes(page, chart, &x, &y);
    write_curve(page, chart, &x, &y);
    if (isfinite(chart->limit)) {
        const double at = place_on(&y, chart->limit / MEGA);
        fprintf(page,
                "<path class=\"limit\" d=\"M%d %.1fH%d\"/>"
                "<text class=\"limit\" x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s %s</text>\n",
                LEFT, at, RIGHT, RIGHT - 4, at - 5, chart->limit_name,
                format_brief(chart->limit, "W").text);
    }
    fputs("</svg>\n", page);
    html_element(page, "figcaption", chart->caption);
    fputs("</figure>\n", page);
}
