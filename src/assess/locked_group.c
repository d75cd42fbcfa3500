#include "assess/locked_group.h"

#include "assess/coherence.h"
#include "base/array.h"

bool group_add_member(LockedGroup *group, size_t job, unsigned iterations)
{
    if (!array_reserve(&group->members, &group->capacity, group->count + 1, sizeof(Member)))
        return false;
    group->members[group->count++] = (Member){.job = job, .iterations = iterations};
    return true;
}

void group_list_free(GroupList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].members);
    free(list->items);
    *list = (GroupList){0};
}

static unsigned greatest_common_divisor(unsigned a, unsigned b)
{
    while (b != 0) {
        const unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

unsigned group_common_factor(const LockedGroup *group)
{
    unsigned factor = LEADER_ITERATIONS;
    for (size_t i = 0; i < group->count; i++)
        factor = greatest_common_divisor(factor, group->members[i].iterations);
    return factor;
}

static unsigned least_common_multiple(unsigned a, unsigned b)
{
    unsigned multiple = a;
    while (multiple % b != 0)
        multiple += a;
    return multiple;
}

double coherence_at_ratio(const JobSamples *samples, size_t leader, Member member,
                          unsigned harmonic)
{
    const unsigned common = harmonic * least_common_multiple(LEADER_ITERATIONS, member.iterations);
    PhasorSeries reference, own;
    job_phasors(samples, leader, common / LEADER_ITERATIONS, &reference);
    job_phasors(samples, member.job, common / member.iterations, &own);
    return coherence(&own, &reference, samples->count);
}

double group_coherence(const LockedGroup *group, const Fleet *fleet, const JobSamples *samples)
{
    double sum = 0, total = 0;
    for (size_t i = 1; i < group->count; i++) {
        const Member member = group->members[i];
        const double weight = of_job(fleet->weight, member.job);
        sum += weight * coherence_at_ratio(samples, group->members[0].job, member, group->harmonic);
        total += weight;
    }
    return total > 0 ? sum / total : 0;
}

/* At a ratio, each member counts with its harmonic at the lowest frequency that all share. */
double group_order(const LockedGroup *group, const Fleet *fleet, const JobSamples *samples)
{
    unsigned common = LEADER_ITERATIONS;
    for (size_t i = 0; i < group->count; i++)
        common = least_common_multiple(common, group->members[i].iterations);
    PhasorSeries sum = {{0}, {0}}, own;
    double total = 0, order = 0;
    for (const Member *member = group->members; member < group->members + group->count; member++) {
        raw_phasors(samples, member->job, group->harmonic * common / member->iterations, &own);
        phasors_add(&sum, (float)of_job(fleet->weight, member->job), &own, samples->count);
        total += of_job(fleet->weight, member->job);
    }
    for (size_t i = 0; i < samples->count; i++)
        order += hypotf(sum.re[i], sum.im[i]);
    return total > 0 ? lesser(order / total / (double)samples->count, 1) : 0;
}

/* Adds the job's power, less its mean, to the sum. Returns its variance. */
static double add_power(const JobSamples *samples, size_t job, double *sum)
{
    const float *watts = samples->watts + job * samples->count;
    double mean = 0, variance = 0;
    for (size_t i = 0; i < samples->count; i++)
        mean += watts[i];
    mean /= (double)samples->count;
    for (size_t i = 0; i < samples->count; i++) {
        sum[i] += watts[i] - mean;
        variance += square(watts[i] - mean);
    }
    return variance / (double)samples->count;
}

static void measure_swing(LockedGroup *group, const Fleet *fleet, const JobSamples *samples)
{
    double sum[MAX_JOB_SAMPLES] = {0}, own_variance = 0;
    group->power = group->aligned_swing = 0;
    for (const Member *member = group->members; member < group->members + group->count; member++) {
        const double variance = add_power(samples, member->job, sum);
        own_variance += variance;
        group->aligned_swing += sqrt(variance);
        group->power += of_job(fleet->compute_power, member->job);
    }
    double squares = 0, least = 0, most = 0;
    for (size_t i = 0; i < samples->count; i++) {
        squares += square(sum[i]);
        least = lesser(least, sum[i]);
        most = greater(most, sum[i]);
    }
    group->swing = sqrt(squares / (double)samples->count);
    group->own_swing = sqrt(own_variance);
    group->peak_to_peak = most - least;
}

/* A domain's jobs lie together, and a domain comes after those above it. */
static void place_in_domain(LockedGroup *group, const ControlTree *tree)
{
    size_t first = SIZE_MAX, last = 0;
    double weight = 0;
    for (const Member *member = group->members; member < group->members + group->count; member++) {
        first = min_size(first, member->job);
        last = max_size(last, member->job);
        weight += of_job(tree->fleet.weight, member->job);
    }
    group->domain = NO_DOMAIN;
    group->share = weight;
    for (size_t i = 0; i < tree->controller_count; i++) {
        const PowerSum *sum = &tree->controllers[i].sum;
        const bool is_part = sum->jobs.end - sum->jobs.first < tree->fleet.count;
        if (is_part && sum->jobs.first <= first && last < sum->jobs.end) {
            group->domain = i;
            group->share = weight * tree->fleet.swing / sum->power.swing;
        }
    }
}

void group_measure(LockedGroup *group, const ControlTree *tree, const JobSamples *samples)
{
    group->frequency = samples->rates[group->members[0].job];
    group->order = group_order(group, &tree->fleet, samples);
    group->coherence = group_coherence(group, &tree->fleet, samples);
    measure_swing(group, &tree->fleet, samples);
    place_in_domain(group, tree);
}

static int first_listed_first(const void *first, const void *second)
{
    const Member *a = first, *b = second;
    return (a->listed > b->listed) - (a->listed < b->listed);
}

void group_sort_members(LockedGroup *group, const Fleet *fleet)
{
    for (size_t i = 0; i < group->count; i++)
        group->members[i].listed = job_listed_index(fleet, group->members[i].job);
    qsort(group->members, group->count, sizeof(Member), first_listed_first);
}
