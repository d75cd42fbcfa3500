/* What is done to the jobs from outside during a run, as one list in order of time. */
#pragma once

#include "dde/stepper.h"

typedef struct {
    double time;
    bool (*apply)(Stepper *); /* false if memory is short */
} Intervention;

enum { MAX_INTERVENTIONS = 1 };

/* Fills in the list, and ends it with one more entry whose time is infinite. */
void list_interventions(const Settings *settings, Intervention list[MAX_INTERVENTIONS + 1]);
