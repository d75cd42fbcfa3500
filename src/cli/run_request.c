#include "cli/run_request.h"

#include "base/machine.h"
#include "cli/run_profile.h"
#include "cli/scenario_options.h"
#include "scenario/read.h"
#include "store/output_file.h"
#include "store/result.h"

#include <stdlib.h>
#include <string.h>

enum { SHARD = OPTION_SWEEP + 1, REUSE, DRY_RUN, MEMORY, FORCE, QUIET, GPU, WRITE_LOG, JSON };

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},
    {"set", required_argument, NULL, OPTION_SET},
    {"sweep", required_argument, NULL, OPTION_SWEEP},
    {"points", required_argument, NULL, OPTION_POINTS},
    {"json", no_argument, NULL, JSON},
    {"threads", required_argument, NULL, 'j'},
    {"gpu", optional_argument, NULL, GPU},
    {"shard", required_argument, NULL, SHARD},
    {"reuse", required_argument, NULL, REUSE},
    {"dry-run", no_argument, NULL, DRY_RUN},
    {"memory", required_argument, NULL, MEMORY},
    {"force", no_argument, NULL, FORCE},
    {"quiet", no_argument, NULL, QUIET},
    {"write-log", required_argument, NULL, WRITE_LOG},
    {"write-profile", required_argument, NULL, WRITE_PROFILE},
    {"profile-step", required_argument, NULL, PROFILE_STEP},
    {"profile-format", required_argument, NULL, PROFILE_FORMAT},
    {"power-factor", required_argument, NULL, POWER_FACTOR},
    {0},
};

static bool read_shard(const char *text, Shard *shard, Error *error)
{
    char *slash, *end = NULL;
    const long index = strtol(text, &slash, 10);
    long count = 0;
    if (slash > text && *slash == '/')
        count = strtol(slash + 1, &end, 10);
    if (!end || *end || index < 0 || index >= count || count > MAX_SHARDS)
        return REFUSE(error,
                      "--shard takes I/N, with I from 0 to N - 1 and N at most %d, not '%.40s'",
                      MAX_SHARDS, text);
    *shard = (Shard){.index = (size_t)index, .count = (size_t)count};
    return true;
}

static bool read_memory(const char *text, double *bytes, Error *error)
{
    Quantity size = {.number = INFINITY};
    if (strcmp(text, "none") != 0 &&
        !quantity_parse(text, (UnitSet){.dimension = BYTES}, &size, error))
        return WITHIN(error, "--memory");
    *bytes = size.number;
    return size.number > 0 || REFUSE(error, "--memory must be above 0");
}

static bool read_option(RunRequest *request, int option, const char **output, Error *error)
{
    request->dry_run |= option == DRY_RUN;
    request->quiet |= option == QUIET || option == JSON;
    request->json |= option == JSON;
    request->options.destination.force |= option == FORCE;
    if (option == 'o')
        *output = optarg;
    if (option == GPU)
        request->gpu = optarg ? optarg : "";
    if (option == OPTION_POINTS && request->points_path)
        return REFUSE(error, "--points takes one table");
    if (option == OPTION_POINTS)
        request->points_path = optarg;
    if (option == WRITE_LOG)
        request->log_path = optarg;
    if (option == REUSE)
        request->options.reuse = optarg;
    if (option == SHARD)
        return read_shard(optarg, &request->options.destination.shard, error);
    if (option == MEMORY)
        return read_memory(optarg, &request->options.memory, error);
    if (option == 'j')
        return read_threads(optarg, &request->options.threads, error);
    return option != OPTION_BAD && read_profile_option(&request->profile, option, error);
}

/* Copies the pattern, with the shard's index for each "%s". */
static bool expand_output(RunRequest *request, const char *pattern, Error *error)
{
    enum { MAX_SUFFIX = 32 };
    const Shard shard = request->options.destination.shard;
    if (!shard.count && strstr(pattern, "%s"))
        return REFUSE(error, "the output has %%s in its name, which needs a --shard");
    size_t length = 0;
    for (const char *at = pattern; *at; at++) {
        if (length >= PATH_MAX - MAX_SUFFIX)
            return REFUSE(error, "the output's path is too long");
        if (strncmp(at, "%s", 2) != 0) {
            request->output[length++] = *at;
            continue;
        }
        length += (size_t)sprintf(request->output + length, "%zu", shard.index);
        at++;
    }
    return check_output_name(request->output, "-o", error);
}

/* A result file is resumed in place, as the shard that it is. */
static bool resume_in_place(RunRequest *request, const char *source, Error *error)
{
    Result *result = result_open(source, error);
    if (!result)
        return false;
    request->options.destination.shard =
        (Shard){result->provenance.shard_index, result->provenance.shard_count};
    request->options.destination.path = source;
    result_close(result);
    return true;
}

static bool check_not_run_input(const RunRequest *request, const char *path, const char *source,
                                Error *error)
{
    return check_not_input(request->scenario, path, source, error) &&
           check_not_input(request->scenario, path, request->points_path, error);
}

/* With no -o, a sweep takes the scenario's name, and one point writes no file. */
static bool name_output(RunRequest *request, const char *source, const char *output, Error *error)
{
    const bool from_result = source && result_has_signature(source);
    const bool sharded = request->options.destination.shard.count > 0;
    if (!output && !sharded && request->scenario->axis_count == 0)
        return true;
    if (!output && !sharded && from_result)
        return resume_in_place(request, source, error);
    const char *name = source ? basename(source) : "sweep";
    const char *dot = strrchr(name, '.');
    const Shard shard = request->options.destination.shard;
    const int stem = (int)min_size(dot ? (size_t)(dot - name) : strlen(name), NAME_MAX);
    request->options.destination.path = request->output;
    if (!output && sharded)
        snprintf(request->output, sizeof request->output, "%.*s-%zu.h5", stem, name, shard.index);
    else if (!output)
        snprintf(request->output, sizeof request->output, "%.*s.h5", stem, name);
    else if (!expand_output(request, output, error))
        return false;
    return check_not_run_input(request, request->output, from_result ? NULL : source, error);
}

/* A file that an option writes from the result. Its path may be NULL. */
static bool check_export(const RunRequest *request, const char *option, const char *path,
                         const char *source, Error *error)
{
    if (!path)
        return true;
    if (!check_output_name(path, option, error))
        return false;
    if (request->scenario->axis_count > 0 ||
        !((unsigned)ENTRY(request->scenario, models)->value.number & 1U << MODEL_DDE))
        return REFUSE(error, "%s needs one point of the dde model", option);
    if (strcmp(path, request->output) == 0)
        return REFUSE(error, "-o and %s name the same file", option);
    return check_not_run_input(request, path, source, error) &&
           output_check(path, request->options.destination.force, error);
}

static bool prepare_exports(RunRequest *request, const char *source, Error *error)
{
    const char *log = request->log_path, *profile = request->profile.path;
    if (log && profile && strcmp(log, profile) == 0)
        return REFUSE(error, "--write-log and --write-profile name the same file");
    if (!check_export(request, "--write-log", log, source, error) ||
        !check_export(request, "--write-profile", profile, source, error))
        return false;
    if (log && !scenario_set(request->scenario, "record.job_power", "true", error))
        return false;
    return prepare_profile(&request->profile, request->scenario, error);
}

bool run_request_read(RunRequest *request, int argc, char **argv, Error *error)
{
    *request = (RunRequest){0};
    const char *output = NULL;
    for (int option; (option = next_option(argc, argv, "o:j:", options, error)) != OPTION_END;)
        if (!read_option(request, option, &output, error))
            return false;
    if (request->options.memory > 0 && !request->dry_run)
        return REFUSE(error, "--memory goes with --dry-run");
    if (request->json && request->dry_run)
        return REFUSE(error, "--json prints results, and --dry-run has none");
    if (request->options.memory == 0)
        request->options.memory = machine_memory();
    const char *source = optind < argc ? argv[optind] : NULL;
    request->scenario = scenario_of_arguments(argc, argv, error);
    if (!request->scenario ||
        !change_scenario(request->scenario, argc, argv, "o:j:", options, error) ||
        !name_output(request, source, output, error))
        return false;
    return prepare_exports(request, source, error);
}
