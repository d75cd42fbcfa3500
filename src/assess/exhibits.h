/* The runs that a report draws: the one that shows the scenario at its worst, and the same seed and
   start after the best remedy, and with the least storage. */
#pragma once

#include "assess/assess.h"
#include "assess/setup.h"

typedef struct {
    Variant run; /* its study is NULL if there is no such run */
    RunMetrics metrics;
    double cap;          /* INFINITY if the whole site has none */
    const double *watts; /* over the measured time */
    size_t count;
    double start, interval;
} Exhibit;

enum { AS_IT_STANDS, WITH_REMEDY, WITH_STORAGE, EXHIBITS };

typedef struct {
    RunChoice choice;
    Exhibit items[EXHIBITS];
} Exhibits;

/* Free the exhibits even on failure. */
bool solve_exhibits(Exhibits *exhibits, const Assessment *assessment, const Scenario *scenario,
                    Error *error);
void exhibits_free(Exhibits *exhibits);

static inline const Settings *exhibit_settings(const Exhibit *exhibit)
{
    return &exhibit->run.study->first.settings;
}
