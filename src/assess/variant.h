/* One run of a scenario with some keys changed. */
#pragma once

#include "dde/measure/job_samples.h"
#include "study/study.h"

typedef struct {
    char key[64], value[256];
} Change;

/* As `--set` would take them. A zeroed list is empty. */
typedef struct {
    Change *items;
    size_t count, capacity;
    bool out_of_memory;
} Changes;

/* Replaces any earlier change to the key. */
void changes_add(Changes *changes, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);
void changes_append(Changes *changes, const Changes *more);
void changes_free(Changes *changes);

/* A copy of the scenario with the changes made, for the caller to free. */
Scenario *scenario_changed(const Scenario *scenario, const Changes *changes, Error *error);

typedef struct {
    Study *study;
    double *record;
    JobSamples jobs; /* empty unless the dde model is solved */
} Variant;

/* Uses one thread, as an assessment has many runs. Free the variant even if this fails. */
bool variant_solve(Variant *variant, const Scenario *scenario, const Changes *changes,
                   Error *error);
void variant_free(Variant *variant);

/* A variable's values; NULL if it was not recorded. */
const double *variant_values(const Variant *variant, const char *name);

/* A variable's first value; NaN if it was not recorded. */
double variant_value(const Variant *variant, const char *name);
