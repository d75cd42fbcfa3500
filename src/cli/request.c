#include "cli/request.h"

#include "base/machine.h"
#include "cli/command.h"
#include "scenario/read.h"
#include "sweep/stored.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SET = 256, SWEEP, DRY_RUN, FORCE, QUIET };

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},  {"set", required_argument, NULL, SET},
    {"sweep", required_argument, NULL, SWEEP}, {"threads", required_argument, NULL, 'j'},
    {"dry-run", no_argument, NULL, DRY_RUN},   {"force", no_argument, NULL, FORCE},
    {"quiet", no_argument, NULL, QUIET},       {0},
};

static bool read_threads(const char *text, int *threads, Error *error)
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
    if (option == 'j')
        return read_threads(optarg, &request->options.threads, error);
    return option != OPTION_BAD;
}

/* A second pass over the options, once there is a scenario to change. */
static bool change_scenario(Scenario *scenario, int argc, char **argv, Error *error)
{
    optind = 0;
    for (int option; (option = next_option(argc, argv, "o:j:", options, error)) != OPTION_END;) {
        if (option != SET && option != SWEEP)
            continue;
        const char *flag = option == SET ? "--set" : "--sweep";
        char *name = optarg;
        const char *value =
            split_assignment(name, flag, option == SET ? "KEY=VALUE" : "KEY=VALUES", error);
        if (!value)
            return false;
        if (!(option == SET ? scenario_set : scenario_sweep)(scenario, name, value, error))
            return WITHIN(error, "%s", flag);
    }
    return true;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* A sweep with no -o takes the scenario's name, and a result file goes on in place. */
static bool name_output(Request *request, const char *source, const char *output, Error *error)
{
    const bool from_result = source && result_has_signature(source);
    if (!output && request->scenario->axis_count == 0)
        return true;
    if (output && !*output)
        return REFUSE(error, "-o needs the name of a file");
    if (!output && from_result)
        output = source;
    const char *slash = source ? strrchr(source, '/') : NULL;
    const char *name = !source ? "sweep" : slash ? slash + 1 : source;
    const char *dot = strrchr(name, '.');
    const int length = output ? snprintf(request->output, PATH_MAX, "%s", output)
                              : snprintf(request->output, PATH_MAX, "%.*s.h5",
                                         (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    if (length >= PATH_MAX - 32)
        return REFUSE(error, "the output's path is too long");
    request->options.destination.path = request->output;

    bool is_input = !from_result && same_file(request->output, source);
    for (size_t i = 0; i < key_count; i++)
        is_input |= same_file(request->output, request->scenario->entries[i].path);
    return !is_input ||
           REFUSE(error, "'%s' is an input of this run; write elsewhere with -o", request->output);
}

bool request_read(Request *request, int argc, char **argv, Error *error)
{
    *request = (Request){.scenario = NULL};
    const char *output = NULL;
    for (int option; (option = next_option(argc, argv, "o:j:", options, error)) != OPTION_END;)
        if (!read_option(request, option, &output, error))
            return false;
    if (argc - optind > 1)
        return REFUSE(error,
                      "unexpected argument '%.80s'; run takes one scenario, and a value "
                      "with a space needs quotes",
                      argv[optind + 1]);
    if (request->options.threads == 0)
        request->options.threads = machine_cpus();

    const char *source = optind < argc ? argv[optind] : NULL;
    request->scenario = source ? scenario_load(source, error) : scenario_new();
    if (!request->scenario)
        return !source && OUT_OF_MEMORY(error);
    if (source && scenario_is_blank(request->scenario))
        say("warning: %s sets no keys, so the defaults apply", source);
    return change_scenario(request->scenario, argc, argv, error) &&
           name_output(request, source, output, error);
}
