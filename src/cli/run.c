/* capsync run */
#include "base/machine.h"
#include "cli/command.h"
#include "cli/gpu.h"
#include "cli/progress.h"
#include "cli/run_profile.h"
#include "cli/run_request.h"
#include "cli/signals.h"
#include "cli/summary.h"
#include "report/job_log.h"
#include "report/slice_json.h"
#include "study/open.h"
#include "sweep/worker_pool.h"

static RemoteWorkers *remote;

void run_with_remote_workers(RemoteWorkers *others)
{
    remote = others;
}

static bool print_estimate(const Study *study, const RunOptions *options, Error *error)
{
    const Destination destination = options->destination;
    size_t done;
    if (!sweep_output_preview(study, destination, &done, error))
        return false;
    const ShardMap map = shard_map(study, destination.shard);
    const size_t points = map.task_count * map.task_points;
    const int at_once = pool_size(study, options->threads, map.task_count);
    const double seconds = study->seconds * (double)(points - done) / (double)study->points;
    Layout layout;
    shard_layout(&map, study, &layout);

    printf("points  %zu, all valid", points);
    if (done > 0)
        printf("; %zu are done", done);
    if (destination.path)
        printf("\nfile    %s, %s", destination.path, format_bytes(layout_bytes(&layout)).text);
    else
        printf("\nfile    none; it would be %s", format_bytes(layout_bytes(&layout)).text);
    printf("\nmemory  %s\n", format_bytes(at_once * study->peak_bytes + 10e6).text);
    printf("time    about %s on %d thread%s\n", format_duration(seconds / at_once).text, at_once,
           at_once == 1 ? "" : "s");
    return true;
}

static void print_outcome(const char *path, const Outcome *outcome, double seconds)
{
    const Progress *progress = &outcome->progress;
    const size_t solved = progress->done - progress->earlier;
    if (progress->reused > 0)
        printf("Reused %zu point%s\n", progress->reused, progress->reused == 1 ? "" : "s");
    if (solved + progress->failed == 0)
        printf("%s is %scomplete\n", path ? path : "The result",
               progress->reused ? "" : "already ");
    else
        printf("Solved %zu point%s in %s%s%s\n", solved, solved == 1 ? "" : "s",
               format_duration(seconds).text, path ? ", into " : "", path ? path : "");
}

/* What `show --json` prints of the same result. */
static bool print_json(const Result *result, Error *error)
{
    const Field *fields[MAX_FIELDS];
    const size_t count = list_brief_fields(&result->layout, true, fields);
    Slice slices[MAX_FIELDS] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = slice_read(&slices[i], result, fields[i], &(Selection){0}, error);
    if (ok)
        ok = write_slices_json(stdout, &result->layout, slices, count, error);
    for (size_t i = 0; i < count; i++)
        slice_free(&slices[i]);
    return ok && print_cautions(result, &(Selection){0}, NULL, stderr, error);
}

static bool present_result(const Study *study, const RunRequest *request, const Outcome *outcome,
                           Error *error)
{
    Result *result = outcome->solved ? result_of_records(&study->layout, outcome->solved->record)
                                     : result_open(request->options.destination.path, error);
    if (!result)
        return outcome->solved ? OUT_OF_MEMORY(error) : false;
    bool ok = !request->log_path || write_job_log(result, request->log_path, error);
    if (ok && !request->quiet)
        ok = print_summary(result, &(Selection){0}, &study->layout, error);
    if (ok && request->profile.path)
        ok = write_load_profile(&request->profile, result, &study->first.settings, error);
    if (ok && request->profile.path && !request->quiet)
        print_profile(&request->profile, &study->first.settings);
    if (ok && request->json)
        ok = print_json(result, error);
    result_close(result);
    return ok;
}

static bool execute(Study *study, RunRequest *request, Error *error)
{
    const char *path = request->options.destination.path;
    Display display = display_start(request->quiet);
    request->options.report = display_report;
    request->options.owner = &display;

    Outcome outcome;
    bool ok = run_study(study, &request->options, &outcome, error);
    display_end(&display);
    if (!ok && error->fault == FAULT_STOPPED && path) {
        const Error cause = *error;
        error_set(error, FAULT_STOPPED, "%.200s; the same command resumes%s", cause.message,
                  request->options.destination.force ? ", without --force" : "");
    }
    if (ok && !request->quiet && outcome.progress.done > 0)
        print_outcome(path, &outcome, machine_time() - display.began);
    if (ok && !request->quiet && request->options.device &&
        outcome.progress.done > outcome.progress.earlier)
        print_placements(&outcome.progress.placements,
                         remote ? "the ranks' devices" : device_name(request->options.device));
    const bool presents =
        !request->quiet || request->json || request->log_path || request->profile.path;
    if (ok && presents && outcome.progress.done > 0)
        ok = present_result(study, request, &outcome, error);
    if (ok && outcome.other_revision.text[0])
        say("warning: %s is complete, but %s; -o NEW.h5 solves it again into a new file", path,
            outcome.other_revision.text);
    if (ok && request->options.reuse && outcome.progress.earlier == 0)
        say("warning: no finished point of %s is part of this run", request->options.reuse);
    if (ok && outcome.progress.failed > 0)
        ok = FAIL(error, "%zu of %zu points failed; the same command tries them again",
                  outcome.progress.failed, outcome.progress.total);
    free(outcome.solved);
    return ok;
}

static bool run_main(int argc, char **argv, Error *error)
{
    RunRequest request;
    exit_on_stop_signals();
    if (!run_request_read(&request, argc, argv, error)) {
        scenario_free(request.scenario);
        return false;
    }
    request.options.remote = remote;
    if (remote)
        remote->device = request.gpu;
    if (request.options.threads == 0)
        request.options.threads = machine_cpus();
    else if (remote)
        remote->threads = request.options.threads;
    if (request.scenario->axis_count == 0)
        machine_share_heap();
    Study *study = study_open(request.scenario, error);
    bool ok = study && run_prepare(study, &request.options, error);
    if (ok && request.profile.path)
        ok = check_load_profile(&request.profile, &study->first.settings, error);
    if (ok && request.gpu && !request.dry_run)
        ok = (request.options.device = open_gpu(request.gpu, error)) != NULL;
    if (ok)
        say_warnings(&study->warnings);
    if (ok && request.dry_run) {
        ok = print_estimate(study, &request.options, error);
        if (ok && request.gpu)
            print_expected_placements(study, request.options.destination.shard);
    } else if (ok) {
        catch_stop_signals();
        ok = execute(study, &request, error);
    }
    device_close(request.options.device);
    study_free(study);
    return ok;
}

const Command run_command = {
    .name = "run",
    .summary = "solve a scenario, or a sweep of it",
    .help = "Usage: capsync run [SCENARIO.yaml | OLD.h5] [OPTION]...\n"
            "Solve a scenario; with none, the defaults. The same command again resumes it.\n"
            "\n"
            "  -o, --output OUT.h5  the result file (default: none for one point, and the\n"
            "                       scenario's name with .h5 for a sweep)\n"
            "  --set KEY=VALUE      set a key; 'capsync keys' lists them\n"
            "  --sweep KEY=VALUES   sweep a key over A,B,C or FROM:TO:COUNT[:log]\n"
            "  --points TABLE.csv   solve one point for each row; the headings are keys\n"
            "  -j, --threads N      (default: the CPUs that this process was given)\n"
            "  --gpu[=NAME]         solve what a GPU can on one, through OpenCL; NAME is its\n"
            "                       number or part of its name, and 'any' takes a CPU too\n"
            "  --shard I/N          solve share I of N, counted from 0; %s in -o becomes I\n"
            "  --reuse OLD.h5       copy the points that an earlier file has already solved\n"
            "  --write-log LOG.csv  write each job's power as a log, for 'capsync analyze'\n"
            "  --write-profile FILE write the site's load after the transient, in MW and Mvar\n"
            "    --profile-step TIME                 (default: record.power_interval)\n"
            "    --profile-format csv|pscad|opendss  (default: csv)\n"
            "    --power-factor PF                   negative if it leads (default: 1)\n"
            "  --dry-run            check every point, and estimate size, memory and time\n"
            "  --memory SIZE|none   with --dry-run, the memory of the node that will solve it\n"
            "  --force              start afresh, replacing the output\n"
            "  --json               print the results as 'capsync show --json' does\n"
            "  --quiet              print only warnings and errors\n"
            "\n"
            "Exit status: 0 done, 1 failed, 2 bad input, 75 stopped by a signal and resumable.\n"
            "\n"
            "Example:\n"
            "  capsync run --set fleet.jobs=500 --sweep throttle.delay=0:1.5T:61 -o delay.h5\n",
    .main = run_main,
};
