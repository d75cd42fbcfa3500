#include "assess/group_search.h"

#include "assess/coherence.h"
#include "base/array.h"

enum { MOST_CLUSTERS = 8, FEWEST_IN_BAND = 4, REFINEMENTS = 3 };

/* Shares of a rate. Bands overlap by half, and reach further for members once they have order. */
#define BAND_WIDTH 0.04
#define MEMBER_REACH 0.05
#define FOLLOWER_REACH 0.01

/* Two jobs with this coherence slip a third as often as they would uncoupled (Adler 1946). */
#define LOCKED_COHERENCE 0.7

/* The least share of a domain's swing for a job to be tried as a leader, which bounds the tries. */
#define LEADER_SHARE 0.005

/* Jobs at a ratio share only a harmonic. If one side has less than this of the other's weight, they
   add too little to count, and would blur the order of the larger side. */
#define COMPARABLE 0.3

/* What the groups so far have made of a job. One in a harmless group may yet be in a worse one. */
typedef enum { UNGROUPED, FOLLOWS_A_LEADER, IN_STEP } JobStanding;

typedef struct {
    double key;
    size_t job;
} SortedJob;

typedef struct {
    const ControlTree *tree;
    const JobSamples *samples;
    GroupList *found;
    JobStanding *standing;
    bool *is_member;    /* of the group that is being formed */
    SortedJob *by_rate; /* the jobs of one domain that swing and are not in step yet */
    size_t count;
} GroupSearch;

static int lowest_first(const void *first, const void *second)
{
    const SortedJob *a = first, *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->job > b->job) - (a->job < b->job);
}

static size_t first_at_rate(const GroupSearch *search, double rate)
{
    size_t low = 0, high = search->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (search->by_rate[middle].key < rate)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The places in `by_rate` of the jobs within that share of a rate. */
static JobRange near_rate(const GroupSearch *search, double rate, double reach)
{
    return (JobRange){.first = first_at_rate(search, rate * (1 - reach)),
                      .end = first_at_rate(search, rate * (1 + reach))};
}

static bool is_free(const GroupSearch *search, size_t job)
{
    return search->standing[job] != IN_STEP && !search->is_member[job];
}

static double weight_of(const GroupSearch *search, size_t job)
{
    return of_job(search->tree->fleet.weight, job);
}

static bool add_member(GroupSearch *search, LockedGroup *group, Member member)
{
    search->is_member[member.job] = true;
    return group_add_member(group, member.job, member.iterations);
}

static void drop_members_from(GroupSearch *search, LockedGroup *group, size_t first)
{
    while (group->count > first)
        search->is_member[group->members[--group->count].job] = false;
}

static double weight_from(const GroupSearch *search, const LockedGroup *group, size_t first)
{
    double weight = 0;
    for (size_t i = first; i < group->count; i++)
        weight += weight_of(search, group->members[i].job);
    return weight;
}

static bool add_followers_at(GroupSearch *search, LockedGroup *group, unsigned iterations)
{
    const size_t leader = group->members[0].job;
    const double rate = search->samples->rates[leader] * iterations / LEADER_ITERATIONS;
    const JobRange near = near_rate(search, rate, FOLLOWER_REACH);
    for (size_t i = near.first; i < near.end; i++) {
        const Member member = {.job = search->by_rate[i].job, .iterations = iterations};
        if (is_free(search, member.job) &&
            coherence_at_ratio(search->samples, leader, member, 1) > LOCKED_COHERENCE &&
            !add_member(search, group, member))
            return false;
    }
    return true;
}

static bool add_followers(GroupSearch *search, LockedGroup *group)
{
    /* 2:1, 1:2, 3:1, 1:3, 3:2 and 2:3 */
    static const unsigned ratios[] = {12, 3, 18, 2, 9, 4};
    if (!add_followers_at(search, group, LEADER_ITERATIONS))
        return false;
    const double at_one_rate = weight_from(search, group, 0);
    for (size_t k = 0; k < COUNT_OF(ratios); k++) {
        const size_t first = group->count;
        if (!add_followers_at(search, group, ratios[k]))
            return false;
        const double at_ratio = weight_from(search, group, first);
        if (lesser(at_ratio, at_one_rate) < COMPARABLE * greater(at_ratio, at_one_rate))
            drop_members_from(search, group, first);
    }
    return true;
}

/* Takes over the group's members if they are several, and leaves it empty. */
static bool keep_group(GroupSearch *search, LockedGroup *group, JobStanding otherwise)
{
    GroupList *found = search->found;
    if (group->count < 2) {
        drop_members_from(search, group, 0);
        return true;
    }
    if (!array_reserve(&found->items, &found->capacity, found->count + 1, sizeof *group))
        return false;
    group_measure(group, search->tree, search->samples);
    const JobStanding standing = group_is_beyond_chance(group) ? IN_STEP : otherwise;
    for (const Member *member = group->members; member < group->members + group->count; member++) {
        search->standing[member->job] = standing;
        search->is_member[member->job] = false;
    }
    found->items[found->count++] = *group;
    *group = (LockedGroup){0};
    return true;
}

/* Every member counts alike, so that one large job cannot hide the others. Returns the mean square
   of the field, which is about the number of members if they are independent. */
static double mean_field(const JobSamples *samples, const LockedGroup *group, unsigned harmonic,
                         PhasorSeries *field)
{
    PhasorSeries own;
    *field = (PhasorSeries){{0}, {0}};
    for (size_t i = 0; i < group->count; i++) {
        job_phasors(samples, group->members[i].job, harmonic, &own);
        phasors_add(field, 1, &own, samples->count);
    }
    return phasors_mean_square(field, samples->count);
}

/* One tight cluster raises every harmonic alike, so this is the lowest of the strong ones. It is 0
   if none is beyond chance. */
static unsigned ordered_harmonic(const JobSamples *samples, const LockedGroup *group)
{
    const double jobs = (double)group->count;
    double strengths[MOST_CLUSTERS], greatest = 0;
    PhasorSeries field;
    for (unsigned m = 0; m < MOST_CLUSTERS; m++) {
        strengths[m] = sqrt(mean_field(samples, group, m + 1, &field) / jobs);
        greatest = greater(greatest, strengths[m]);
    }
    if (greatest <= threshold_for(sqrt(jobs)))
        return 0;
    unsigned m = 0;
    while (strengths[m] < 0.85 * greatest)
        m++;
    return m + 1;
}

/* A member is compared with the field of the others. */
static double coherence_with_field(const GroupSearch *search, size_t job, unsigned harmonic,
                                   const PhasorSeries *field)
{
    const size_t count = search->samples->count;
    PhasorSeries own, others;
    job_phasors(search->samples, job, harmonic, &own);
    if (!search->is_member[job])
        return coherence(&own, field, count);
    memcpy(others.re, field->re, count * sizeof(float));
    memcpy(others.im, field->im, count * sizeof(float));
    phasors_add(&others, -1, &own, count);
    return coherence(&own, &others, count);
}

/* Replaces the members, which are in order of rate, by the jobs that follow their mean field. What
   is asked of a job falls with the order, so weak order keeps all and no lucky few. */
static bool follow_mean_field(GroupSearch *search, LockedGroup *group)
{
    const JobSamples *samples = search->samples;
    PhasorSeries field;
    const double order =
        sqrt(mean_field(samples, group, group->harmonic, &field)) / (double)group->count;
    const double least = LOCKED_COHERENCE * order - 1 / sqrt((double)samples->count);
    const double middle_rate = samples->rates[group->members[group->count / 2].job];
    const JobRange near = near_rate(search, middle_rate, MEMBER_REACH);
    LockedGroup next = {.harmonic = group->harmonic};
    bool ok = true;
    for (size_t i = near.first; ok && i < near.end; i++) {
        const size_t job = search->by_rate[i].job;
        if (search->standing[job] != IN_STEP &&
            coherence_with_field(search, job, group->harmonic, &field) > least)
            ok = group_add_member(&next, job, LEADER_ITERATIONS);
    }
    drop_members_from(search, group, 0);
    free(group->members);
    *group = next;
    for (size_t i = 0; i < group->count; i++)
        search->is_member[group->members[i].job] = true;
    return ok;
}

/* The member in the middle, by rate, is the most firmly held. */
static void choose_leader(LockedGroup *group)
{
    const Member first = group->members[0];
    group->members[0] = group->members[group->count / 2];
    group->members[group->count / 2] = first;
}

static bool try_band(GroupSearch *search, LockedGroup *group, JobRange band)
{
    for (size_t i = band.first; i < band.end; i++) {
        const Member member = {.job = search->by_rate[i].job, .iterations = LEADER_ITERATIONS};
        if (is_free(search, member.job) && !add_member(search, group, member))
            return false;
    }
    group->harmonic = group->count < FEWEST_IN_BAND ? 0 : ordered_harmonic(search->samples, group);
    if (group->harmonic == 0)
        drop_members_from(search, group, 0);
    for (int i = 0; i < REFINEMENTS && group->count > 1; i++)
        if (!follow_mean_field(search, group))
            return false;
    if (group->count > 1) {
        choose_leader(group);
        if (!add_followers(search, group))
            return false;
    }
    return keep_group(search, group, UNGROUPED);
}

static JobRange band_from(const GroupSearch *search, size_t first)
{
    const double rate = search->by_rate[first].key;
    return (JobRange){.first = first, .end = first_at_rate(search, rate * (1 + BAND_WIDTH))};
}

/* The fullest bands go first, so that a group is met at its middle. `list` is room for sorting. */
static bool try_bands(GroupSearch *search, LockedGroup *group, SortedJob *list)
{
    size_t bands = 0;
    for (size_t first = 0; first < search->count;) {
        const double jobs = (double)(band_from(search, first).end - first);
        list[bands++] = (SortedJob){.key = -jobs, .job = first};
        first = first_at_rate(search, search->by_rate[first].key * (1 + BAND_WIDTH / 2));
    }
    qsort(list, bands, sizeof *list, lowest_first);
    for (size_t i = 0; i < bands; i++)
        if (!try_band(search, group, band_from(search, list[i].job)))
            return false;
    return true;
}

static bool try_leaders(GroupSearch *search, LockedGroup *group, SortedJob *list, double share)
{
    size_t leaders = 0;
    for (size_t i = 0; i < search->count; i++) {
        const size_t job = search->by_rate[i].job;
        if (weight_of(search, job) > LEADER_SHARE * share)
            list[leaders++] = (SortedJob){.key = -weight_of(search, job), .job = job};
    }
    qsort(list, leaders, sizeof *list, lowest_first);
    for (size_t i = 0; i < leaders; i++) {
        if (search->standing[list[i].job] != UNGROUPED)
            continue;
        group->harmonic = 1;
        const Member leader = {.job = list[i].job, .iterations = LEADER_ITERATIONS};
        if (!add_member(search, group, leader) || !add_followers(search, group) ||
            !keep_group(search, group, FOLLOWS_A_LEADER))
            return false;
    }
    return true;
}

static bool search_domain(GroupSearch *search, const PowerSum *sum, SortedJob *list)
{
    search->count = 0;
    for (size_t job = sum->jobs.first; job < sum->jobs.end; job++) {
        const double rate = search->samples->rates[job];
        if (search->standing[job] == IN_STEP || weight_of(search, job) == 0 || !(rate > 0))
            continue;
        search->standing[job] = UNGROUPED;
        search->by_rate[search->count++] = (SortedJob){.key = rate, .job = job};
    }
    qsort(search->by_rate, search->count, sizeof(SortedJob), lowest_first);
    LockedGroup group = {0};
    const bool ok = try_bands(search, &group, list) &&
                    try_leaders(search, &group, list, sum->power.swing / search->tree->fleet.swing);
    free(group.members);
    return ok;
}

bool search_for_groups(GroupList *found, const ControlTree *tree, const JobSamples *samples)
{
    const size_t jobs = tree->fleet.count;
    GroupSearch search = {.tree = tree,
                          .samples = samples,
                          .found = found,
                          .standing = calloc(jobs, sizeof(JobStanding)),
                          .is_member = calloc(jobs, sizeof(bool)),
                          .by_rate = malloc(jobs * sizeof(SortedJob))};
    SortedJob *list = malloc(jobs * sizeof *list);
    bool ok = search.standing && search.is_member && search.by_rate && list &&
              search_domain(&search, &tree->whole, list);
    for (size_t i = 0; ok && i < tree->controller_count; i++) {
        const PowerSum *sum = &tree->controllers[i].sum;
        if (sum->jobs.end - sum->jobs.first < jobs)
            ok = search_domain(&search, sum, list);
    }
    free(search.standing);
    free(search.is_member);
    free(search.by_rate);
    free(list);
    return ok;
}
