/* capsync analyze */
#include "cli/analyze_text.h"
#include "cli/command.h"
#include "report/analysis_json.h"
#include "request/analyze_outputs.h"

#include <unistd.h>

static bool read_request(AnalyzeRequest *request, int argc, char **argv, Error *error)
{
    static const char *const piped[] = {"-"};
    const struct option *known = analyze_long_options;
    for (int option; (option = next_option(argc, argv, "o:j:", known, error)) != OPTION_END;)
        if (option == OPTION_BAD || !analyze_request_option(request, option, optarg, error))
            return false;
    const char *const *logs = (const char *const *)argv + optind;
    if (optind < argc)
        return analyze_request_finish(request, logs, (size_t)(argc - optind), error);
    if (isatty(STDIN_FILENO))
        return REFUSE(error, "name a log, or pipe one in");
    return analyze_request_finish(request, piped, 1, error);
}

static bool analyze_main(int argc, char **argv, Error *error)
{
    AnalyzeRequest request;
    LogAnalysis analysis = {0};
    bool ok = analyze_request_begin(&request, error) && read_request(&request, argc, argv, error) &&
              analyze(&analysis, &request.options, error) &&
              write_analyze_outputs(&analysis, &request, error);
    if (ok && request.as_json)
        ok = write_analysis_json(stdout, &analysis, error);
    else if (ok)
        print_analysis(&analysis);
    if (ok)
        say_warnings(&analysis.warnings);
    analysis_free(&analysis);
    scenario_free(request.scenario);
    return ok;
}

const Command analyze_command = {
    .name = "analyze",
    .summary = "find jobs, their cycles and their coupling in logs of power",
    .help = "Usage: capsync analyze LOG... [OPTION]...\n"
            "Read logs from nvidia-smi, dcgmi dmon, dcgm-exporter, amd-smi or rocm-smi, the\n"
            "answer to a Prometheus range query, or any table of time and power; - is\n"
            "standard input. Files are joined on their timestamps.\n"
            "\n"
            "  --jobs MAP.csv           rows of device pattern, job, its GPUs, clock offset\n"
            "  --set KEY=VALUE          set a limits or record key\n"
            "  --percentile P           for each minute's power (default: 70)\n"
            "  --stages auto|N          fit stages and regular pauses (default: two levels)\n"
            "  --write-fleet FLEET.csv  write the jobs as a fleet file, for run and assess\n"
            "  --write-hall HALL.yaml   or a scenario of many jobs like the largest; it takes\n"
            "                           --hall-power POWER (at the peak) and --hall-jobs N\n"
            "  -o, --output OUT.h5      write a result file, for show and plot\n"
            "  --force                  replace outputs that hold something else\n"
            "  --json                   print everything, in SI units\n"
            "  -j, --threads N          (default: the CPUs that this process was given)\n"
            "\n"
            "These override what is worked out. A column is a heading, a pattern or a number\n"
            "from 1; several take commas.\n"
            "  --time COLUMN, --device COLUMNS   or none\n"
            "  --power COLUMNS\n"
            "  --unit mW, --time-unit ms\n"
            "  --decimal-mark ,\n"
            "  --devices N              so many take turns, in a log with no index\n"
            "  --interval TIME          between samples, in place of any timestamps\n"
            "  --gap TIME               a longer wait is a gap (default: 3.5 intervals)\n"
            "  --min-period TIME, --max-period TIME\n"
            "\n"
            "Example:\n"
            "  capsync analyze node*.csv --jobs jobs.csv --write-fleet fleet.csv -o logs.h5\n",
    .main = analyze_main,
};
