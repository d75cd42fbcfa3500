/* The tree of power domains, with `count` expanded, and where in it each job sits. */
#pragma once

#include "fleet/job_table.h"
#include "scenario/scenario.h"

#define NO_DOMAIN SIZE_MAX

typedef struct {
    char name[MAX_DOMAIN_NAME + 8]; /* the copies of "panel" are "panel-1", "panel-2" and so on */
    const DomainRow *row;
    size_t parent;
    size_t end; /* those below it follow it, up to here */
} Domain;

typedef struct {
    Domain *domains;
    const char **names;
    size_t count, roots;
    size_t *leaves, leaf_count;
    uint16_t *job_leaves; /* the leaf domain of each job, if the fleet file says; else NULL */
} Site;

/* Refuses a cycle, and a domain that the tree or the fleet file names and the list lacks. */
bool site_build(Site *site, const Scenario *scenario, const JobTable *job_table, Error *error);
void site_free(Site *site);

static inline bool site_is_leaf(const Site *site, size_t domain)
{
    return site->domains[domain].end == domain + 1;
}

static inline size_t site_leaf_of(const Site *site, size_t job)
{
    if (site->count == 0)
        return 0;
    return site->job_leaves ? site->job_leaves[job] : site->leaves[job % site->leaf_count];
}
