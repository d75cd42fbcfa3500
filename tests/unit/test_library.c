/* The public functions. */
#include "support.h"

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
