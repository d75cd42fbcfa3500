/* What `auto` chooses. Results depend on it, so a row changes only with the dde model's revision.
 */
#include "support.h"

#include "dde/exact.h"
#include "dde/method_choice.h"

enum { GRID, EXACT };

static const struct {
    const char *settings;
    int method;
    double step; /* that the grid takes, or would take */
} choices[] = {
    {"fleet.jobs=1", EXACT, 0.00068933823529411769},
    {"fleet.jobs=10", EXACT, 0.0020215633423180594},
    {"fleet.jobs=30", EXACT, 0.0032258064516129032},
    {"fleet.jobs=50", GRID, 0.003937007874015748},
    {"fleet.jobs=100", GRID, 0.0050335570469798654},
    {"fleet.jobs=1000", GRID, 0.0078125},
    {"fleet.jobs=1e4", GRID, 0.0078125},
    {"fleet.jobs=1e6", GRID, 0.0078125},
    {"fleet.jobs=100 throttle.delay=0", EXACT, 0.0050429470653742406},
    {"fleet.jobs=100 throttle.delay=1e-4", EXACT, 0.0050429470653742406},
    {"fleet.jobs=100 throttle.delay=0.003", EXACT, 0.0030000000000000001},
    {"fleet.jobs=100 throttle.delay=0.02", EXACT, 0.0050000000000000001},
    {"fleet.jobs=100 throttle.delay=0.14", GRID, 0.0050000000000000001},
    {"fleet.jobs=100 throttle.delay=40", GRID, 0.0050428643469490669},
    {"fleet.jobs=1e4 throttle.delay=0", GRID, 0.0078125},
    {"fleet.jobs=1e4 throttle.delay=1e-4", GRID, 0.0078125},
    {"fleet.jobs=1e4 throttle.delay=0.003", GRID, 0.0078125},
    {"fleet.jobs=1e4 throttle.delay=0.02", GRID, 0.0066666666666666671},
    {"fleet.jobs=1e4 throttle.delay=0.14", GRID, 0.0077777777777777784},
    {"fleet.jobs=1e4 throttle.delay=40", GRID, 0.0078125},
    {"fleet.jobs=100 throttle.gain=0", GRID, 0.0078125},
    {"fleet.jobs=100 throttle.gain=0.2", GRID, 0.0078125},
    {"fleet.jobs=100 throttle.gain=1", EXACT, 0.0012605042016806723},
    {"fleet.jobs=100 throttle.gain=5", EXACT, 0.00080645161290322581},
    {"fleet.jobs=1e4 throttle.gain=0", GRID, 0.0078125},
    {"fleet.jobs=1e4 throttle.gain=0.2", GRID, 0.0078125},
    {"fleet.jobs=1e4 throttle.gain=1", GRID, 0.0027829313543599257},
    {"fleet.jobs=1e4 throttle.gain=5", GRID, 0.0017814726840855108},
    {"start.phases=aligned", GRID, 0.0031380753138075313},
    {"start.phases=aligned fleet.jobs=100", GRID, 0.0017814726840855108},
    {"kick.at=5", GRID, 0.0031380753138075313},
    {"run.step=0.001", GRID, 0.001},
    {"run.step=0.5", GRID, 0.0088757396449704144},
    {"fleet.period=30", GRID, 0.1171875},
    {"throttle.cap=75% throttle.power_exponent=0 throttle.delay=1", GRID, 0.0078125},
    {"throttle.cap=75% throttle.band=2% throttle.power_exponent=0 throttle.delay=1", GRID,
     0.0014204545454545455},
    {"fleet.jobs=2 throttle.power_exponent=2", GRID, 0.00096092248558616276},
    {"throttle.power_exponent=2 throttle.delay=0.001", GRID, 0.001},
    {"fleet.jobs=2 sensor.lags=[0.2]", GRID, 0.00096092248558616276},
    {"sensor.poll=0.002", GRID, 0.002},
    {"fleet.jobs=2 smoother.floor=0.5", GRID, 0.00096092248558616276},
    {"fleet.jobs=2 throttle.law=dimmer throttle.cap=75% throttle.power_exponent=5 throttle.delay=1",
     GRID, 0.0078125},
    {"throttle.power_exponent=0 throttle.delay=1 domains=[{name:\ta,count:\t8,cap:\t75%}]", GRID,
     0.0054054054054054057},
};

Test(method_choice, is_as_released)
{
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const Point *point = point_with("%s", choices[i].settings);
        const MethodChoice choice = choose_method(point);
        cr_expect_eq(choice.method == &exact_method, choices[i].method == EXACT, "%s",
                     choices[i].settings);
        EXPECT_RELATIVE(auto_step(point), choices[i].step, 1e-14);
        if (choices[i].method == GRID)
            cr_expect_eq(choice.step, auto_step(point), "%s", choices[i].settings);
    }
}
