/* The site's storage over one run on the grid: it turns the load into what the grid supplies, and
   keeps its own records. */
#pragma once

#include "control/storage.h"
#include "dde/measure/probe.h"

typedef struct {
    Storage storage;
    StorageState state;
    StorageState final; /* after the last step that begins within the run */
    const Probe *whole;

    double *charges; /* at the end of each bin of the power's series; may be NULL */
    size_t bin;
    /* Over the measured time. The last two are in joules. */
    double peak, least_charge, most_charge, discharged, lost;
} SiteStorage;

SiteStorage site_storage_for(const StorageSettings *settings, double step, StorageState initial,
                             const Probe *whole, double *charges);

/* Takes the next steps of the whole site's load. `supplied` may be the same pieces. */
void storage_supply(SiteStorage *site, const Pieces *load, Pieces *supplied);

void storage_store(const SiteStorage *site, double *const *values);
