/* Runs a sweep of tiny points on one thread, and notes the share of its time spent outside the
   models, from reading the scenario to closing the file.

   Usage: overhead POINTS SPECTRUM OUT.h5 LOG */
#include "base/machine.h"
#include "scenario/read.h"
#include "study/open.h"
#include "sweep/run.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("usage: overhead POINTS SPECTRUM OUT.h5 LOG\n", stderr);
        return 2;
    }
    char yaml[512];
    snprintf(yaml, sizeof yaml,
             "{fleet: {jobs: 10}, run: {duration: 40 T}, record: {spectrum: %s},"
             " sweep: {run.seed: {from: 1, to: %s, step: 1}}}",
             argv[2], argv[1]);
    const double began = machine_time();
    const RunOptions options = {
        .destination = {argv[3], .force = true}, .threads = 1, .memory = machine_memory()};
    Error error;
    Outcome outcome;
    Scenario *scenario = scenario_new();
    Study *study = scenario && scenario_read_text(scenario, yaml, "overhead", NULL, &error)
                       ? study_open(scenario, &error)
                       : NULL;
    if (!study || !run_prepare(study, &options, &error) ||
        !run_study(study, &options, &outcome, &error)) {
        fprintf(stderr, "%s\n", scenario ? error.message : "out of memory");
        return 1;
    }
    study_free(study);
    FILE *log = fopen(argv[4], "a");
    return !log ||
           fprintf(log, "%g\n", 1 - outcome.progress.model_seconds / (machine_time() - began)) <
               0 ||
           fclose(log) != 0;
}
