/* The public functions. */
#include "support.h"

#include <json-c/json.h>
#include <string.h>

Test(library, reads_variables_with_shape_and_unit)
{
    capsync_result *result = solve("fleet.jobs=10 run.duration=10T");
    size_t shape[2];
    cr_expect_eq(capsync_result_shape(result, "dde_r_series", shape, 2), 2);
    cr_expect(shape[0] == 11 && shape[1] == 4);
    cr_expect_eq(capsync_result_shape(result, "dde_power_std", NULL, 0), 0);
    cr_expect_str_eq(capsync_result_unit(result, "dde_power_std"), "W");
    cr_expect(values(result, "time")[10] == 20);
    cr_expect_null(capsync_result_values(result, "dde_power_sdt", NULL));
    cr_expect(strstr(capsync_message(), "did you mean 'dde_power_std'"));
}

Test(library, a_refused_value_leaves_the_scenario_as_it_was)
{
    capsync_scenario *scenario = scenario_with("fleet.jobs=3 fleet.duty=0.4 run.duration=5T");
    cr_expect_eq(capsync_scenario_set(scenario, "fleet.duty", "1.2"), CAPSYNC_BAD_INPUT);
    cr_expect(strstr(capsync_message(), "fleet.duty"));
    cr_expect_eq(capsync_scenario_set(scenario, NULL, "1"), CAPSYNC_BAD_INPUT);
    capsync_result *result = capsync_solve(scenario);
    cr_expect(same_bits(result, solve("fleet.jobs=3 fleet.duty=0.4 run.duration=5T"), "dde_r"));
    capsync_result_free(result);
    capsync_scenario_free(scenario);
}

static int stop_halfway(size_t done, size_t total, void *calls)
{
    ++*(int *)calls;
    return done > 0 && done < total;
}

Test(library, a_stopped_sweep_resumes_and_matches_single_points)
{
    const char *path = scratch_file("");
    capsync_scenario *scenario = scenario_with("fleet.jobs=200 run.duration=20T");
    cr_assert_eq(capsync_scenario_sweep(scenario, "run.seed", "1:10000:10000"), CAPSYNC_OK);
    cr_expect_null(capsync_solve(scenario));
    int calls = 0;
    cr_expect_eq(capsync_run(scenario, path, 2, stop_halfway, &calls), CAPSYNC_STOPPED);
    cr_expect(calls > 1);
    capsync_scenario_free(scenario);

    scenario = capsync_scenario_load(path);
    cr_assert_eq(capsync_run(scenario, path, 0, NULL, NULL), CAPSYNC_OK, "%s", capsync_message());
    capsync_result *result = capsync_result_open(path);
    cr_expect(values(result, "dde_power_std")[9999] ==
              value(solve("fleet.jobs=200 run.duration=20T run.seed=10000"), "dde_power_std"));
    capsync_result_free(result);
    capsync_scenario_free(scenario);
}

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Expects that text at a JSON pointer, such as "/axes/time/units". */
static void expect_member(const char *json, const char *pointer, const char *expected)
{
    json_object *root = json_tokener_parse(json), *member = NULL;
    cr_expect_eq(json_pointer_get(root, pointer, &member), 0, "%s", pointer);
    cr_expect_str_eq(member ? json_object_get_string(member) : "", expected);
    json_object_put(root);
}

Test(library, a_sweep_in_memory_has_the_bits_of_one_in_a_file)
{
    capsync_scenario *scenario =
        scenario_with("fleet.jobs=30 run.duration=20T record.phases=true "
                      "sweep.start.phases=random,aligned continuation.throttle.gain=0.2:1:3");
    const Phrase output = phrase_format("output=%s", scratch_file("something else"));
    capsync_result *kept, *stored;
    cr_expect_eq(capsync_solve_all(scenario, OPTIONS(output.text), NULL, NULL, &stored),
                 CAPSYNC_BAD_INPUT);
    cr_assert_null(stored);
    cr_assert_eq(capsync_solve_all(scenario, OPTIONS(output.text, "force", "threads=1"), NULL, NULL,
                                   &stored),
                 CAPSYNC_OK);
    cr_assert_eq(capsync_solve_all(scenario, NULL, NULL, NULL, &kept), CAPSYNC_OK);
    capsync_scenario_free(scenario);
    cr_expect_eq(count_of(kept, "dde_phase"), 2 * 2 * 3 * 30);
    cr_expect(same_bits(kept, stored, "dde_phase") && same_bits(kept, stored, "dde_r"));

    char *ours, *theirs;
    cr_assert_eq(capsync_result_contents(kept, &ours), CAPSYNC_OK);
    cr_assert_eq(capsync_result_contents(stored, &theirs), CAPSYNC_OK);
    cr_expect_str_eq(ours, theirs);
    expect_member(ours, "/axes/start_phases/values/1", "aligned");
    expect_member(ours, "/variables/dde_phase/axes/3", "job");
    expect_member(ours, "/variables/dde_status/type", "integer");
    capsync_json_free(ours);
    capsync_json_free(theirs);
    capsync_result_free(kept);
    capsync_result_free(stored);
}

Test(library, options_are_checked_as_the_commands_check_them)
{
    const char *const cases[][2] = {{"thread=2", "did you mean '--threads'"},
                                    {"threads", "--threads needs a value"},
                                    {"force=no", "--force takes no value"},
                                    {"set=fleet.jobs", "KEY=VALUE"},
                                    {"vary=fleet.duty=0:2", "out of range"}};
    capsync_scenario *scenario = scenario_with("fleet.jobs=3");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *json;
        cr_expect_eq(capsync_assess(scenario, OPTIONS(cases[i][0]), NULL, NULL, &json),
                     CAPSYNC_BAD_INPUT);
        cr_expect(!json && strstr(capsync_message(), cases[i][1]), "%s", capsync_message());
    }
    cr_expect_eq(capsync_assess(scenario, NULL, NULL, NULL, NULL), CAPSYNC_BAD_INPUT);
    capsync_scenario_free(scenario);
}

static int stop_at_once(size_t done, size_t total, void *user)
{
    return done == 0 && total == 0 && user == NULL;
}

Test(library, a_stopped_assessment_gives_no_verdict_and_spoils_no_later_one)
{
    capsync_scenario *scenario = scenario_with("fleet.jobs=20 run.duration=200T");
    const char *const *options = OPTIONS("vary=run.seed=1", "set=throttle.gain=1", "threads=2");
    char *json;
    cr_expect_eq(capsync_assess(scenario, options, stop_at_once, NULL, &json), CAPSYNC_STOPPED);
    cr_assert_null(json);
    cr_assert_eq(capsync_assess(scenario, options, NULL, NULL, &json), CAPSYNC_OK);
    expect_member(json, "/verdict", "locks");
    capsync_json_free(json);
    capsync_scenario_free(scenario);
}

Test(library, analyzes_a_log_unless_it_is_stopped)
{
    const char *const *logs = OPTIONS(TEST_DATA "/h100-stages.csv");
    char *json;
    cr_expect_eq(capsync_analyze(logs, NULL, stop_at_once, NULL, &json), CAPSYNC_STOPPED);
    cr_expect_eq(capsync_analyze(logs + 1, NULL, NULL, NULL, &json), CAPSYNC_BAD_INPUT);
    cr_assert_eq(capsync_analyze(logs, OPTIONS("set=limits.swing=1kW"), NULL, NULL, &json),
                 CAPSYNC_OK);
    expect_member(json, "/jobs/0/name", "h100-stages:0");
    capsync_json_free(json);
}

Test(library, describes_the_keys)
{
    char *json;
    cr_expect_eq(capsync_keys("fleat", &json), CAPSYNC_BAD_INPUT);
    cr_assert_eq(capsync_keys(NULL, &json), CAPSYNC_OK);
    expect_member(json, "/throttle.delay/default", "0.75 T");
    capsync_json_free(json);
}
