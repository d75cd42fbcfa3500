#include "request/analyze_request.h"

#include "base/machine.h"
#include "store/output_file.h"

/* Those up to STAGES bear on the result, and are in the order of `analyze_long_options`. */
enum { JOBS = OPTION_SWEEP + 1, TIME, DEVICE, POWER, UNIT, TIME_UNIT, DECIMAL_MARK, DEVICES };
enum { INTERVAL = DEVICES + 1, GAP, MIN_PERIOD, MAX_PERIOD, PERCENTILE, STAGES };
enum { WRITE_FLEET = 'W', AS_JSON = 'J', FORCE = 'F' };
enum { WRITE_HALL = 'H', HALL_POWER = 'P', HALL_JOBS = 'N' };

const struct option analyze_long_options[] = {
    {"jobs", required_argument, NULL, JOBS},
    {"time", required_argument, NULL, TIME},
    {"device", required_argument, NULL, DEVICE},
    {"power", required_argument, NULL, POWER},
    {"unit", required_argument, NULL, UNIT},
    {"time-unit", required_argument, NULL, TIME_UNIT},
    {"decimal-mark", required_argument, NULL, DECIMAL_MARK},
    {"devices", required_argument, NULL, DEVICES},
    {"interval", required_argument, NULL, INTERVAL},
    {"gap", required_argument, NULL, GAP},
    {"min-period", required_argument, NULL, MIN_PERIOD},
    {"max-period", required_argument, NULL, MAX_PERIOD},
    {"percentile", required_argument, NULL, PERCENTILE},
    {"stages", required_argument, NULL, STAGES},
    {"write-fleet", required_argument, NULL, WRITE_FLEET},
    {"write-hall", required_argument, NULL, WRITE_HALL},
    {"hall-power", required_argument, NULL, HALL_POWER},
    {"hall-jobs", required_argument, NULL, HALL_JOBS},
    {"json", no_argument, NULL, AS_JSON},
    {"force", no_argument, NULL, FORCE},
    {"output", required_argument, NULL, 'o'},
    {"set", required_argument, NULL, OPTION_SET},
    {"threads", required_argument, NULL, 'j'},
    {0},
};

static bool read_number(AnalysisOptions *options, int option, const char *value, Error *error)
{
    const bool is_time = option != DEVICES && option != PERCENTILE;
    Quantity given;
    if (!quantity_parse(value, is_time ? (UnitSet){SECONDS} : (UnitSet){UNITLESS, IN_PERCENT},
                        &given, error))
        return false;
    const double number = given.number;
    if (option == PERCENTILE) {
        if (number < 0 || number > 100)
            return REFUSE(error, "it must be from 0 to 100");
        options->percentile = number;
    } else if (option == DEVICES) {
        if (number < 1 || number > MAX_DEVICES || number != floor(number))
            return REFUSE(error, "it must be a whole number from 1 to %d", MAX_DEVICES);
        options->overrides.turns = (size_t)number;
    } else {
        if (number < 1e-9 || number > 1e9)
            return REFUSE(error, "it must be from 1 ns to 1e9 s");
        double *times[] = {&options->overrides.interval, &options->overrides.gap,
                           &options->periods.min, &options->periods.max};
        *times[option - INTERVAL] = number;
        options->periods.is_given |= option == MIN_PERIOD || option == MAX_PERIOD;
    }
    return true;
}

static bool read_stages(size_t *stages, const char *value, Error *error)
{
    char *end;
    *stages = strtoul(value, &end, 10);
    if (strcasecmp(value, "auto") == 0)
        *stages = AUTO_STAGES;
    else if (*end || *stages < 2 || *stages > MAX_FITTED_STAGES)
        return REFUSE(error, "it takes auto, or a whole number from 2 to %d", MAX_FITTED_STAGES);
    return true;
}

static bool read_choice(AnalyzeRequest *request, int option, const char *value, Error *error)
{
    LogOverrides *overrides = &request->options.overrides;
    const char **texts[] = {&request->options.map_path, &overrides->time, &overrides->device,
                            &overrides->power,          &overrides->unit, &overrides->time_unit};
    if (request->choice_count == MAX_CHOICES)
        return REFUSE(error, "there are over %d options", MAX_CHOICES);
    request->choices[request->choice_count].name = analyze_long_options[option - JOBS].name;
    request->choices[request->choice_count++].value = value;
    if (option == STAGES)
        return read_stages(&request->options.stages, value, error);
    if (option > DECIMAL_MARK)
        return read_number(&request->options, option, value, error);
    if (option < DECIMAL_MARK)
        *texts[option - JOBS] = value;
    else if (word_index(value, WORDS(".", ",")) >= 0)
        overrides->decimal_mark = value[0];
    else
        return REFUSE(error, "it takes . or ,");
    return true;
}

static bool read_hall_size(HallSize *hall, int option, const char *value, Error *error)
{
    const char *name = option == HALL_POWER ? "--hall-power" : "--hall-jobs";
    Quantity given;
    if (!quantity_parse(value, (UnitSet){option == HALL_POWER ? WATTS : UNITLESS}, &given, error))
        return WITHIN(error, "%s", name);
    const double number = given.number;
    if (option == HALL_POWER && (number < 1e3 || number > 1e15))
        return REFUSE(error, "%s must be from 1 kW to 1e15 W; with no unit it is in watts", name);
    if (option == HALL_JOBS && (number < 1 || number > MAX_JOBS || number != floor(number)))
        return REFUSE(error, "%s must be a whole number from 1 to %d", name, MAX_JOBS);
    if (option == HALL_POWER)
        hall->power = number;
    else
        hall->jobs = (size_t)number;
    return true;
}

bool analyze_request_begin(AnalyzeRequest *request, Error *error)
{
    *request = (AnalyzeRequest){
        .options = {.periods.max = INFINITY, .percentile = 70, .threads = machine_cpus()}};
    request->options.scenario = request->scenario = scenario_new();
    return request->scenario || OUT_OF_MEMORY(error);
}

bool analyze_request_option(AnalyzeRequest *request, int option, char *value, Error *error)
{
    request->as_json |= option == AS_JSON;
    request->force |= option == FORCE;
    if (option == 'o')
        request->output = value;
    if (option == WRITE_FLEET || option == WRITE_HALL) {
        if (request->fleet_path && request->writes_hall != (option == WRITE_HALL))
            return REFUSE(error, "choose one of --write-fleet and --write-hall");
        request->fleet_path = value;
        request->writes_hall = option == WRITE_HALL;
    }
    if (option == HALL_POWER || option == HALL_JOBS)
        return read_hall_size(&request->hall, option, value, error);
    if (option == 'j')
        return read_threads(value, &request->options.threads, error);
    if (option >= JOBS && option <= STAGES && !read_choice(request, option, value, error))
        return WITHIN(error, "--%s", analyze_long_options[option - JOBS].name);
    return apply_scenario_option(request->scenario, option, value, error);
}

static bool check_keys(const Scenario *scenario, Error *error)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        const bool is_read =
            key_is_in(key, "limits") || (key_is_in(key, "record") && !key->chooses_variables);
        if (scenario_axis(scenario, key) || (scenario_entry(scenario, key)->given && !is_read))
            return REFUSE(error,
                          "--set: %s has no bearing on logs; analyze takes the limits keys, and "
                          "record.harmonics, .interval, .power_interval and .segment",
                          key->name);
    }
    return true;
}

static bool check_output(const char *path, const AnalysisOptions *options, Error *error)
{
    if (!check_output_name(path, "an output", error))
        return false;
    bool is_input = same_file(path, options->map_path);
    for (size_t i = 0; i < options->path_count; i++)
        is_input |= same_file(path, options->paths[i]);
    if (is_input)
        return REFUSE(error, "'%s' is an input; write elsewhere", path);
    return true;
}

bool analyze_request_finish(AnalyzeRequest *request, const char *const *logs, size_t count,
                            Error *error)
{
    AnalysisOptions *options = &request->options;
    options->paths = logs;
    options->path_count = count;
    if (request->writes_hall != (request->hall.power > 0) ||
        request->writes_hall != (request->hall.jobs > 0))
        return REFUSE(error, "--write-hall, --hall-power and --hall-jobs go together");
    if (!check_keys(request->scenario, error))
        return false;
    if (request->output && request->fleet_path && strcmp(request->output, request->fleet_path) == 0)
        return REFUSE(error, "-o and --write-%s name the same file",
                      request->writes_hall ? "hall" : "fleet");
    if (!check_output(request->output, options, error))
        return false;
    return check_output(request->fleet_path, options, error);
}
