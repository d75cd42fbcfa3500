#include "base/curve.h"

#include <stdlib.h>

void curve_free(Curve *curve)
{
    free(curve->knots);
    *curve = (Curve){0};
}

static int by_x(const void *first, const void *second)
{
    const Knot *a = first, *b = second;
    return (a->x > b->x) - (a->x < b->x);
}

bool curve_arrange(Curve *curve, const char *x_name, Error *error)
{
    Knot *knots = curve->knots;
    if (curve->count > 1)
        qsort(knots, curve->count, sizeof *knots, by_x);
    size_t kept = 0;
    for (size_t i = 0; i < curve->count; i++) {
        if (kept == 0 || knots[i].x != knots[kept - 1].x)
            knots[kept++] = knots[i];
        else if (knots[i].y != knots[kept - 1].y)
            return REFUSE(error, "the %s %s comes twice, with different values", x_name,
                          number_exact(knots[i].x).text);
    }
    curve->count = kept;
    return kept >= 2 || REFUSE(error, "it needs at least two points, and has %zu", kept);
}

/* The first knot of the segment that holds x; the end segments hold all beyond them. */
static const Knot *segment_at(const Curve *curve, double x)
{
    size_t low = 0, high = curve->count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(curve->knots[middle].x <= x ? &low : &high) = middle;
    }
    return &curve->knots[low];
}

static double along_segment(const Knot *a, double x)
{
    return a->y + (a[1].y - a->y) * clamp((x - a->x) / (a[1].x - a->x), 0, 1);
}

double curve_mean(const Curve *curve, double from, double until)
{
    const Knot *knot = segment_at(curve, from), *last = curve->knots + curve->count - 1;
    double area = 0, x = from;
    for (; knot + 1 < last && knot[1].x < until; x = (++knot)->x)
        area += (knot[1].x - x) * along_segment(knot, (x + knot[1].x) / 2);
    const double rest = along_segment(knot, (x + until) / 2);
    return x == from ? rest : (area + (until - x) * rest) / (until - from);
}
