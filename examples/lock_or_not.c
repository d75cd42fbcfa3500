/* Asks the library whether a fleet locks at a few delays, and what the theory says.

       cc lock_or_not.c $(pkg-config --cflags --libs capsync) -o lock_or_not */
#include <capsync/capsync.h>
#include <stdio.h>

static int report(capsync_scenario *scenario, const char *delay)
{
    if (capsync_scenario_set(scenario, "throttle.delay", delay) != CAPSYNC_OK)
        return 0;
    capsync_result *result = capsync_solve(scenario);
    if (!result)
        return 0;
    printf("delay %-7s critical gain %5.3f   r = %5.3f   swing %5.2f M%s\n", delay,
           capsync_result_values(result, "onset_gain_critical", NULL)[0],
           capsync_result_values(result, "dde_r", NULL)[0],
           capsync_result_values(result, "dde_power_std", NULL)[0] / 1e6,
           capsync_result_unit(result, "dde_power_std"));
    capsync_result_free(result);
    return 1;
}

int main(void)
{
    capsync_scenario *scenario = capsync_scenario_new();
    const int ok = capsync_scenario_set(scenario, "models", "[dde, onset]") == CAPSYNC_OK &&
                   report(scenario, "100 ms") && report(scenario, "0.25 T") &&
                   report(scenario, "0.75 T");
    if (!ok)
        fprintf(stderr, "%s\n", capsync_message());
    capsync_scenario_free(scenario);
    return !ok;
}
