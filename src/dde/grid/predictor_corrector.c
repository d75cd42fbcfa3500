#include "dde/grid/predictor_corrector.h"

typedef struct {
    const Predictor *predictor;
    const GridController *controller;
    double known, per_watt; /* the reading is known + per_watt * the watts of the jobs */
} ImplicitStep;

ALWAYS_INLINE double law_response(const ImplicitStep *step, double slowdown)
{
    const Controller *settings = step->controller->settings;
    const Fleet *fleet = &step->predictor->problem->tree->fleet;
    double watts = 0;
    for (size_t i = settings->sum.first; i < settings->sum.end; i++) {
        const Group *group = &step->predictor->problem->tree->groups[i];
        const GroupState *state = &step->predictor->groups[i];
        const Pieces *pieces = &state->pieces;
        const double speed = 1 - greater(slowdown, pieces->slowdown[0]);
        watts += group->power.net_swing * pieces->load[0] * power_fraction(group->curve, speed);
        if (state->later_means)
            watts += group->power.net_swing * later_load(state, fleet, group->curve, 0, speed) +
                     rest_watts(state, fleet, 0);
    }
    return settings->throttle.law->peek(&settings->throttle, &step->controller->law,
                                        step->known + step->per_watt * watts);
}

static double excess_slowdown(double slowdown, void *step)
{
    return law_response(step, slowdown) - slowdown;
}

static double solve_controller(const Predictor *predictor, const GridController *controller,
                               Steps now)
{
    const PowerSum *sum = &controller->settings->sum;
    ImplicitStep step = {.predictor = predictor, .controller = controller};
    double slope;
    grid_controller_linearise(controller, &step.known, &slope);
    if (background_varies(predictor->problem, sum)) {
        const double from = (double)now.first * now.length;
        step.known += slope * background_load(predictor->problem, sum, from, from + now.length);
    }
    step.per_watt = slope * (1 / sum->power.swing);
    /* Slowing lowers the load, so the answer lies between 0 and the response at full speed. */
    const double bound = law_response(&step, 0);
    if (!predictor->power_follows_speed || bound == 0 || excess_slowdown(bound, &step) == 0)
        return bound;
    return solve_root(excess_slowdown, &step, 0, bound);
}

/* This goes from the leaves up, as for the operating point. */
static void solve_controllers(const Predictor *predictor, Steps step)
{
    const ControlTree *tree = predictor->problem->tree;
    GroupState *groups = predictor->groups;
    for (size_t i = 0; i < tree->group_count; i++)
        groups[i].pieces.slowdown[0] = groups[i].explicit_slowdown;
    for (size_t index = tree->controller_count; index-- > 0;) {
        if (!grid_controller_is_implicit(&predictor->controllers[index]))
            continue;
        const double slowdown = solve_controller(predictor, &predictor->controllers[index], step);
        const PowerSum *sum = &tree->controllers[index].sum;
        for (size_t i = sum->first; i < sum->end; i++)
            groups[i].pieces.slowdown[0] = greater(groups[i].pieces.slowdown[0], slowdown);
    }
}

void predict_slowdowns(const Predictor *predictor, Steps step)
{
    assert(step.count <= 1);
    const Fleet *fleet = &predictor->problem->tree->fleet;
    GroupState *end = predictor->groups + predictor->problem->tree->group_count;
    for (GroupState *group = predictor->groups; group < end; group++) {
        group->explicit_slowdown = group->pieces.slowdown[0];
        group->pieces.load[0] =
            (double)(int64_t)group->weights.drawn[WORK_CLOCK] * group->per_weight;
        for (size_t c = WALL_CLOCK; group->later_means && c < channel_count(fleet); c++)
            *channel_means(group, c) =
                (double)(int64_t)group->weights.drawn[c] * channel_unit(group, fleet, c);
    }
    solve_controllers(predictor, step);
    for (GroupState *group = predictor->groups; group < end; group++) {
        double *slowdown = group->pieces.slowdown;
        *slowdown = clamp(*slowdown + group->carried_error, -1, (1 + predictor->max_slowdown) / 2);
        group->carried_error -= *slowdown;
    }
}

void correct_slowdowns(const Predictor *predictor, Steps step)
{
    solve_controllers(predictor, step);
    for (size_t i = 0; i < predictor->problem->tree->group_count; i++)
        predictor->groups[i].carried_error += predictor->groups[i].pieces.slowdown[0];
}
