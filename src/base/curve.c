#include "base/curve.h"

void curve_free(Curve *curve)
{
    free(curve->knots);
    *curve = (Curve){0};
}

/* The first knot of the segment that holds x; the end segments hold all beyond them. */
static const Knot *segment_at(const Curve *curve, double x)
{
    size_t low = 0, high = curve->count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (curve->knots[middle].x <= x)
            low = middle;
        else
            high = middle;
    }
    return &curve->knots[low];
}

static double along_segment(const Knot *a, double x)
{
    return a->y + (a[1].y - a->y) * clamp((x - a->x) / (a[1].x - a->x), 0, 1);
}

double curve_at(const Curve *curve, double x)
{
    return along_segment(segment_at(curve, x), x);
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
