/* A libFuzzer target for every reader of users' files. CAPSYNC_READER names which. */
#include "scenario/points_file.h"
#include "scenario/read.h"
#include "study/open.h"
#include "study/study.h"
#include "telemetry/analysis.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void analyze_logs(const char *log, const char *map, const Scenario *scenario)
{
    const AnalysisOptions options = {.paths = &log,
                                     .path_count = 1,
                                     .map_path = map,
                                     .periods = {.max = INFINITY},
                                     .percentile = 70,
                                     .stages = AUTO_STAGES,
                                     .scenario = scenario,
                                     .threads = 1};
    LogAnalysis analysis;
    analyze(&analysis, &options, &(Error){0});
    analysis_free(&analysis);
}

static bool read_into_scenario(Scenario *scenario, const char *reader, const char *path,
                               Error *error)
{
    if (strcmp(reader, "scenario") == 0)
        return scenario_read_file(scenario, path, error);
    if (strcmp(reader, "points") == 0)
        return scenario_read_points(scenario, path, error);
    return scenario_set(scenario, reader, path, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *reader = getenv("CAPSYNC_READER");
    const int file = memfd_create("input", 0);
    if (!reader || write(file, data, size) != (ssize_t)size)
        abort();
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    Scenario *scenario = scenario_new();
    Error error;
    if (strcmp(reader, "log") == 0) {
        analyze_logs(path, NULL, scenario);
    } else if (strcmp(reader, "jobs") == 0) {
        analyze_logs("tests/fuzz/seeds/log/smi.csv", path, scenario);
    } else if (read_into_scenario(scenario, reader, path, &error)) {
        study_free(study_open(scenario_copy(scenario), &error));
    }
    scenario_free(scenario);
    close(file);
    return 0;
}
