#include "cli/request.h"

#include "cli/command.h"
#include "scenario/read.h"
#include "store/output_file.h"
#include "study/provenance.h"

#include <stdlib.h>
#include <string.h>

enum { SHARD = OPTION_SWEEP + 1, REUSE, DRY_RUN, FORCE, QUIET, WRITE_LOG };

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},
    {"set", required_argument, NULL, OPTION_SET},
    {"sweep", required_argument, NULL, OPTION_SWEEP},
    {"threads", required_argument, NULL, 'j'},
    {"shard", required_argument, NULL, SHARD},
    {"reuse", required_argument, NULL, REUSE},
    {"dry-run", no_argument, NULL, DRY_RUN},
    {"force", no_argument, NULL, FORCE},
    {"quiet", no_argument, NULL, QUIET},
    {"write-log", required_argument, NULL, WRITE_LOG},
    {0},
};

static bool read_shard(const char *text, Shard *shard, Error *error)
{
    char *slash, *end = NULL;
    const long index = strtol(text, &slash, 10);
    const long count = slash > text && *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (!end || *end || index < 0 || index >= count || count > MAX_SHARDS)
        return REFUSE(error,
                      "--shard takes I/N, with I from 0 to N - 1 and N at most %d, not '%.40s'",
                      MAX_SHARDS, text);
    *shard = (Shard){(size_t)index, (size_t)count};
    return true;
}

bool read_threads(const char *text, int *threads, Error *error)
{
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > MAX_THREADS)
        return REFUSE(error, "-j takes a number of threads from 1 to %d, not '%.40s'", MAX_THREADS,
                      text);
    *threads = (int)number;
    return true;
}

static bool read_option(Request *request, int option, const char **output, Error *error)
{
    request->dry_run |= option == DRY_RUN;
    request->quiet |= option == QUIET;
    request->options.destination.force |= option == FORCE;
    if (option == 'o')
        *output = optarg;
    if (option == WRITE_LOG)
        request->log_path = optarg;
    if (option == REUSE)
        request->options.reuse = optarg;
    if (option == SHARD)
        return read_shard(optarg, &request->options.destination.shard, error);
    if (option == 'j')
        return read_threads(optarg, &request->options.threads, error);
    return option != OPTION_BAD;
}

Scenario *scenario_of_arguments(int argc, char **argv, Error *error)
{
    if (argc - optind > 1) {
        error_set(error, FAULT_INPUT,
                  "unexpected argument '%.80s'; %s takes one scenario, and a value "
                  "with a space needs quotes",
                  argv[optind + 1], argv[0]);
        return NULL;
    }
    Scenario *scenario = optind < argc ? scenario_load(argv[optind], error) : scenario_new();
    if (!scenario && optind == argc)
        (void)OUT_OF_MEMORY(error);
    if (scenario && optind < argc && scenario_is_blank(scenario))
        say("warning: %s sets no keys, so the defaults apply", argv[optind]);
    return scenario;
}

bool change_scenario(Scenario *scenario, int argc, char **argv, const char *letters,
                     const struct option *known, Error *error)
{
    optind = 0;
    for (int option; (option = next_option(argc, argv, letters, known, error)) != OPTION_END;) {
        if (option != OPTION_SET && option != OPTION_SWEEP)
            continue;
        const char *flag = option == OPTION_SET ? "--set" : "--sweep";
        char *name = optarg;
        const char *value =
            split_assignment(name, flag, option == OPTION_SET ? "KEY=VALUE" : "KEY=VALUES", error);
        if (!value)
            return false;
        if (!(option == OPTION_SET ? scenario_set : scenario_sweep)(scenario, name, value, error))
            return WITHIN(error, "%s", flag);
    }
    return true;
}

/* Copies the pattern, with the shard's index for each "%s". */
static bool expand_output(Request *request, const char *pattern, Error *error)
{
    const Shard shard = request->options.destination.shard;
    if (!shard.count && strstr(pattern, "%s"))
        return REFUSE(error, "the output has %%s in its name, which needs a --shard");
    size_t length = 0;
    for (const char *at = pattern; *at; at++) {
        if (length >= PATH_MAX - 32)
            return REFUSE(error, "the output's path is too long");
        if (strncmp(at, "%s", 2) != 0) {
            request->output[length++] = *at;
            continue;
        }
        length += (size_t)sprintf(request->output + length, "%zu", shard.index);
        at++;
    }
    request->options.destination.path = request->output;
    return length > 0 || REFUSE(error, "-o needs the name of a file");
}

/* A result file goes on in place, as the shard that it is. */
static bool continue_in_place(Request *request, const char *source, Error *error)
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

static bool check_not_input(const Request *request, const char *path, const char *source,
                            Error *error)
{
    bool is_input = same_file(path, source);
    for (size_t i = 0; i < key_count; i++)
        is_input |= same_file(path, request->scenario->entries[i].path);
    return !is_input || REFUSE(error, "'%s' is an input of this run; write elsewhere", path);
}

/* With no -o, a sweep takes the scenario's name, and one point writes no file. */
static bool name_output(Request *request, const char *source, const char *output, Error *error)
{
    const bool from_result = source && result_has_signature(source);
    const bool sharded = request->options.destination.shard.count > 0;
    if (!output && !sharded && request->scenario->axis_count == 0)
        return true;
    if (!output && !sharded && from_result)
        return continue_in_place(request, source, error);
    const char *slash = source ? strrchr(source, '/') : NULL;
    const char *name = !source ? "sweep" : slash ? slash + 1 : source;
    const char *dot = strrchr(name, '.');
    char derived[NAME_MAX + 16];
    snprintf(derived, sizeof derived, "%.*s%s.h5",
             (int)min_size(dot ? (size_t)(dot - name) : strlen(name), NAME_MAX), name,
             sharded ? "-%s" : "");
    if (!expand_output(request, output ? output : derived, error))
        return false;

    return check_not_input(request, request->output, from_result ? NULL : source, error);
}

static bool prepare_log(Request *request, const char *source, Error *error)
{
    const char *path = request->log_path;
    if (!path)
        return true;
    if (request->scenario->axis_count > 0 ||
        !((unsigned)ENTRY(request->scenario, models)->value.number & 1U << MODEL_DDE))
        return REFUSE(error, "--write-log needs one point of the dde model");
    if (strcmp(path, request->output) == 0)
        return REFUSE(error, "-o and --write-log name the same file");
    return check_not_input(request, path, source, error) &&
           output_check(path, request->options.destination.force, error) &&
           scenario_set(request->scenario, "record.job_power", "true", error);
}

bool request_read(Request *request, int argc, char **argv, Error *error)
{
    *request = (Request){.scenario = NULL};
    const char *output = NULL;
    for (int option; (option = next_option(argc, argv, "o:j:", options, error)) != OPTION_END;)
        if (!read_option(request, option, &output, error))
            return false;
    const char *source = optind < argc ? argv[optind] : NULL;
    request->scenario = scenario_of_arguments(argc, argv, error);
    return request->scenario &&
           change_scenario(request->scenario, argc, argv, "o:j:", options, error) &&
           name_output(request, source, output, error) && prepare_log(request, source, error);
}
