#include "fleet/site.h"

typedef struct {
    Site *site;
    const Scenario *scenario;
    size_t parent_row[MAX_DOMAIN_ROWS];
    size_t copies[MAX_DOMAIN_ROWS], made[MAX_DOMAIN_ROWS];
} SiteBuilder;

static bool find_parents(SiteBuilder *builder, Error *error)
{
    const Scenario *scenario = builder->scenario;
    for (size_t i = 0; i < scenario->domain_count; i++) {
        const DomainRow *row = scenario->domains[i];
        builder->parent_row[i] = NO_DOMAIN;
        if (row->parent[0] &&
            !scenario_find_domain(scenario, row->parent, &builder->parent_row[i], error))
            return WITHIN(error, "domains.%s.parent", row->name);
    }
    return true;
}

static bool refuse_cycle(const SiteBuilder *builder, size_t member, Error *error)
{
    DomainRow *const *rows = builder->scenario->domains;
    Phrase ring = {""};
    size_t row = member;
    do {
        const size_t used = strlen(ring.text);
        snprintf(ring.text + used, sizeof ring.text - used, "%s -> ", rows[row]->name);
    } while ((row = builder->parent_row[row]) != member);
    return REFUSE(error, "domains: the parents form a cycle, %s%s; they must lead up to a root",
                  ring.text, rows[member]->name);
}

static bool count_copies(SiteBuilder *builder, Error *error)
{
    const Scenario *scenario = builder->scenario;
    double total = 0;
    for (size_t i = 0; i < scenario->domain_count; i++) {
        double copies = 1;
        for (size_t row = i, depth = 0; row != NO_DOMAIN; row = builder->parent_row[row]) {
            if (depth++ > scenario->domain_count)
                return refuse_cycle(builder, row, error);
            copies *= (double)scenario->domains[row]->count;
        }
        builder->copies[i] = (size_t)lesser(copies, MAX_DOMAINS);
        total += copies;
    }
    builder->site->count = (size_t)lesser(total, MAX_DOMAINS);
    if (total > MAX_DOMAINS)
        return REFUSE(error, "domains: the counts make %.4g domains; the limit is %d", total,
                      MAX_DOMAINS);
    return true;
}

/* Appends every copy of the rows below `parent_row`, each followed by its own subtree. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static size_t append_subtrees(SiteBuilder *builder, size_t parent_row, size_t parent, size_t next)
{
    Site *site = builder->site;
    for (size_t i = 0; i < builder->scenario->domain_count; i++) {
        const DomainRow *row = builder->scenario->domains[i];
        for (size_t copy = 0; builder->parent_row[i] == parent_row && copy < row->count; copy++) {
            const size_t index = next;
            Domain *domain = &site->domains[index];
            *domain = (Domain){.row = row, .parent = parent};
            snprintf(domain->name, sizeof domain->name, builder->copies[i] > 1 ? "%s-%u" : "%s",
                     row->name, (unsigned)(uint16_t)++builder->made[i]);
            site->names[index] = domain->name;
            site->roots += parent == NO_DOMAIN;
            next = domain->end = append_subtrees(builder, i, index, index + 1);
            if (site_is_leaf(site, index))
                site->leaves[site->leaf_count++] = index;
        }
    }
    return next;
}

static bool check_names_differ(const Site *site, const Scenario *scenario, Error *error)
{
    for (const Domain *domain = site->domains; domain < site->domains + site->count; domain++)
        for (size_t i = 0; i < scenario->domain_count; i++)
            if (scenario->domains[i] != domain->row &&
                strcasecmp(scenario->domains[i]->name, domain->name) == 0)
                return REFUSE(error, "domains: '%s' is also the name of a copy of '%s'",
                              domain->name, domain->row->name);
    return true;
}

static bool has_name(const Domain *domain, const char *name)
{
    return !*name || strcasecmp(name, domain->name) == 0 ||
           (domain->row && strcasecmp(name, domain->row->name) == 0);
}

static void explain_missing_leaf(const Site *site, const Scenario *scenario, const char *name,
                                 Error *error)
{
    scenario_find_domain(scenario, name, &(size_t){0}, error);
    for (size_t i = 0; i < site->count; i++)
        if (has_name(&site->domains[i], name))
            error_set(error, FAULT_INPUT,
                      "the domain '%s' has others below it; a job sits in a leaf", name);
}

/* A name that fits several leaves, as a blank fits all, deals its jobs out in turn. */
static bool assign_leaves(Site *site, const Scenario *scenario, const JobTable *job_table,
                          Error *error)
{
    size_t *turns = calloc(job_table->domain_count, sizeof *turns);
    site->job_leaves = calloc(job_table->jobs, sizeof *site->job_leaves);
    bool ok = true;
    if (!turns || !site->job_leaves)
        ok = OUT_OF_MEMORY(error);
    for (size_t job = 0; ok && job < job_table->jobs; job++) {
        const size_t number = (size_t)job_table->columns[COLUMN_DOMAIN][job];
        const NamedDomain *named = &job_table->domains[number];
        size_t tried = 0, leaf;
        do
            leaf = site->leaves[(turns[number] + tried) % site->leaf_count];
        while (!has_name(&site->domains[leaf], named->name) && ++tried < site->leaf_count);
        if (tried == site->leaf_count) {
            explain_missing_leaf(site, scenario, named->name, error);
            ok = WITHIN(error, "%s:%zu", ENTRY(scenario, fleet.file)->path, named->line);
        }
        /* With one leaf of that name, the search can stay where it is. */
        turns[number] += tried + (strcasecmp(named->name, site->domains[leaf].name) != 0);
        site->job_leaves[job] = (uint16_t)leaf;
    }
    free(turns);
    return ok;
}

bool site_build(Site *site, const Scenario *scenario, const JobTable *job_table, Error *error)
{
    *site = (Site){0};
    if (scenario->domain_count == 0)
        return true;
    SiteBuilder builder = {.site = site, .scenario = scenario};
    if (!find_parents(&builder, error) || !count_copies(&builder, error))
        return false;
    site->domains = calloc(site->count, sizeof *site->domains);
    site->names = calloc(site->count, sizeof *site->names);
    site->leaves = calloc(site->count, sizeof *site->leaves);
    if (!site->domains || !site->names || !site->leaves)
        return OUT_OF_MEMORY(error);
    append_subtrees(&builder, NO_DOMAIN, NO_DOMAIN, 0);
    if (!check_names_differ(site, scenario, error))
        return false;
    return !job_table->columns[COLUMN_DOMAIN] || assign_leaves(site, scenario, job_table, error);
}

void site_free(Site *site)
{
    free(site->domains);
    free(site->names);
    free(site->leaves);
    free(site->job_leaves);
}
