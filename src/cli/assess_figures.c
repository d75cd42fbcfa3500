#include "cli/assess_figures.h"

#include "cli/prose.h"

/* Wide enough for the titles of the limits. */
static int title_width(const LimitSettings *limits)
{
    size_t width = 22;
    for (size_t i = FIRST_RULE; i < ALL_LIMITS; i++)
        if (isfinite(limit_bound(limits, i)))
            width = max_size(width, strlen(limit_title(limits, i).text));
    return (int)width;
}

static void print_row(const Trial *trial, const char *title, const double values[RUNS],
                      const char *unit, double limit)
{
    if (isnan(values[RUN_RANDOM]))
        return;
    printf("  %-*s", title_width(&trial_settings(trial)->limits), title);
    for (int run = 0; run < RUNS; run++)
        printf("%*s", run == RUN_UNTHROTTLED ? 12 : 14,
               format_brief(values[run] * (*unit == '%' ? 100 : 1), unit).text);
    const bool broken = values[RUN_RANDOM] > limit || values[RUN_ALIGNED] > limit;
    if (isfinite(limit))
        printf(" %8s%s", format_brief(limit, unit).text, broken ? " broken" : "");
    putchar('\n');
}

static void print_metric(const Trial *trial, const char *title, size_t offset, const char *unit)
{
    double values[RUNS];
    for (int run = 0; run < RUNS; run++)
        values[run] = *(const double *)((const char *)&trial->metrics[run] + offset);
    print_row(trial, title, values, unit, INFINITY);
}

void print_figures(const Trial *trial)
{
    const LimitSettings *limits = &trial_settings(trial)->limits;
    printf("\n%-*s%12s%14s%14s%s\n", title_width(limits) + 2, "Power", "independent",
           "random start", "common start", limits_are_set(limits) ? "    limit" : "");
    print_metric(trial, "Mean", offsetof(RunMetrics, power_mean), "W");
    print_metric(trial, "Peak", offsetof(RunMetrics, power_peak), "W");
    print_metric(trial, trial->study->site.count > 1 ? "Most time over a cap" : "Time over the cap",
                 offsetof(RunMetrics, time_over_cap), "%");
    print_metric(trial, "Swing, RMS", offsetof(RunMetrics, power_std), "W");
    print_metric(trial, "Amplification", offsetof(RunMetrics, amplification), "");
    for (size_t i = 0; i < ALL_LIMITS; i++) {
        double values[RUNS];
        for (int run = 0; run < RUNS; run++)
            values[run] = limit_measure(&trial->metrics[run].measures, i);
        print_row(trial, limit_title(limits, i).text, values, limit_unit(i),
                  limit_bound(limits, i));
    }
    print_metric(trial, "Throughput", offsetof(RunMetrics, throughput), "%");
}
