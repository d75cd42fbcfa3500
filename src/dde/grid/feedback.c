#include "dde/grid/feedback.h"

#include "base/array.h"
#include "base/running_sums.h"
#include "dde/grid/step_size.h"

static bool equip_group(GroupState *group, const Fleet *fleet)
{
    group->edges = array_aligned(channel_count(fleet), sizeof(Edges));
    if (takes_fast_path(fleet))
        return group->edges != NULL;
    group->later_means = array_aligned(channel_count(fleet) - 1, sizeof *group->later_means);
    return group->edges && group->later_means && stage_clocks_init(&group->clocks, &fleet->clocks);
}

bool feedback_init(Feedback *feedback, const Problem *problem)
{
    const ControlTree *tree = problem->tree;
    const double steps = grid_run_steps(problem->duration, problem->step);
    *feedback = (Feedback){
        .problem = problem,
        .run_steps = (uint64_t)steps,
        .window_steps = MAX_WINDOW,
        .window = {.length = problem->step, .run_end = problem->duration},
        .groups = array_aligned(tree->group_count, sizeof(GroupState)),
        .channels = channel_count(&tree->fleet),
        .controllers = calloc(tree->controller_count, sizeof(GridController)),
    };
    if (!feedback->groups || !feedback->controllers)
        return false;
    for (size_t i = 0; i < tree->group_count; i++) {
        const double jobs = (double)(tree->groups[i].jobs.end - tree->groups[i].jobs.first);
        feedback->groups[i].events_a_step = 2 * jobs * problem->step / tree->fleet.mean_period;
        if (!equip_group(&feedback->groups[i], &tree->fleet))
            return false;
    }
    Predictor *predictor = &feedback->predictor;
    *predictor = (Predictor){
        .problem = problem, .groups = feedback->groups, .controllers = feedback->controllers};
    for (size_t i = 0; i < tree->controller_count; i++) {
        const Controller *controller = &tree->controllers[i];
        if (!grid_controller_init(&feedback->controllers[i], problem, i, steps))
            return false;
        const size_t allowed =
            window_steps(controller->delay, problem->step, tree->fleet.mean_period);
        feedback->window_steps = min_size(feedback->window_steps, allowed);
        feedback->any_implicit |= grid_controller_is_implicit(&feedback->controllers[i]);
        predictor->power_follows_speed |= controller->curve.exponent != 0;
        predictor->max_slowdown =
            greater(predictor->max_slowdown, controller->throttle.max_slowdown);
    }
    return true;
}

void feedback_free(Feedback *feedback)
{
    for (size_t i = 0; feedback->controllers && i < feedback->problem->tree->controller_count; i++)
        grid_controller_free(&feedback->controllers[i]);
    for (size_t i = 0; feedback->groups && i < feedback->problem->tree->group_count; i++) {
        free(feedback->groups[i].edges);
        free(feedback->groups[i].later_means);
        free(feedback->groups[i].clocks.later);
    }
    free(feedback->controllers);
    free(feedback->groups);
}

void feedback_add_weights(Feedback *feedback, size_t group, WeightSums weights)
{
    GroupState *state = &feedback->groups[group];
    for (size_t c = 0; c < feedback->channels; c++)
        state->weights.drawn[c] += weights.drawn[c];
    state->weights.all += weights.all;
    state->per_weight = per_weight(state->weights);
}

VECTORISED static void apply_commands(Feedback *feedback, GridController *controller)
{
    const Throttle *throttle = &controller->settings->throttle;
    const PowerSum *sum = &controller->settings->sum;
    _Alignas(CACHE_LINE) double commands[MAX_WINDOW], by_priority[MAX_WINDOW];
    grid_controller_command(controller, feedback->window, commands);
    for (size_t group = sum->first; group < sum->end; group++) {
        const double *imposed = commands;
        if (throttle->law->slowdowns) {
            const unsigned priority = feedback->problem->tree->groups[group].priority;
            throttle->law->slowdowns(throttle, feedback->window, commands, priority, by_priority);
            imposed = by_priority;
        }
        double *slowdown = feedback->groups[group].pieces.slowdown;
        for (size_t i = 0; i < feedback->window.count; i++)
            slowdown[i] = greater(slowdown[i], imposed[i]);
    }
}

VECTORISED void feedback_open_window(Feedback *feedback)
{
    const ControlTree *tree = feedback->problem->tree;
    Steps *window = &feedback->window;
    window->first += window->count;
    window->count = min_size(feedback->window_steps, feedback->run_steps - window->first);
    GroupState *end = feedback->groups + tree->group_count;
    for (GroupState *group = feedback->groups; group < end; group++)
        for (size_t i = 0; i < whole_vectors(window->count); i++)
            group->pieces.slowdown[i] = -1;
    for (size_t i = 0; i < tree->controller_count; i++)
        if (!grid_controller_is_implicit(&feedback->controllers[i]))
            apply_commands(feedback, &feedback->controllers[i]);
    if (feedback->any_implicit)
        predict_slowdowns(&feedback->predictor, *window);
    for (GroupState *group = feedback->groups; group < end; group++) {
        work_clock_open(&group->clocks.work, group->pieces.slowdown, window->count,
                        group->events_a_step);
        if (group->clocks.later)
            open_later_clocks(&group->clocks, &tree->fleet.clocks, group->pieces.slowdown,
                              group->events_a_step);
    }
}

/* Finds the exact mean of a channel over each step, and clears its edges. */
ALWAYS_INLINE void integrate_channel(GroupState *group, size_t channel, double unit, size_t steps)
{
    Edges *restrict edges = &group->edges[channel];
    double *restrict means = channel_means(group, channel);
    _Alignas(CACHE_LINE) uint64_t drawn[MAX_WINDOW];
    running_sums(group->weights.drawn[channel], edges->change, whole_vectors(steps), drawn);
    for (size_t step = 0; step < whole_vectors(steps); step++) {
        assert(channel != WORK_CLOCK || drawn[step] <= group->weights.all);
        const uint64_t change = edges->change[step];
        means[step] = mean_over_step(step, drawn[step] - change, change, edges->moment[step], unit);
        edges->change[step] = edges->moment[step] = 0;
    }
    group->weights.drawn[channel] = drawn[steps - 1];
}

/* Makes each step a piece, whose load is for now that of the work clock at full speed. */
VECTORISED static void integrate_edges(const Feedback *feedback, GroupState *group)
{
    const Steps window = feedback->window;
    time_pieces(&group->pieces, window);
    integrate_channel(group, WORK_CLOCK, group->per_weight, window.count);
    for (size_t c = WALL_CLOCK; c < feedback->channels; c++)
        integrate_channel(group, c, channel_unit(group, &feedback->problem->tree->fleet, c),
                          window.count);
}

/* This is power_fraction with its loops turned inside out, so that they vectorise. */
VECTORISED static void apply_power_curve(Pieces *pieces, PowerCurve curve)
{
    const size_t count = whole_vectors(pieces->count);
    const bool is_whole = is_small_whole(curve.exponent);
    _Alignas(CACHE_LINE) double power[MAX_WINDOW];
    for (size_t i = 0; i < count; i++)
        power[i] = 1 - pieces->slowdown[i];
    for (int factors = 1; is_whole && factors < (int)curve.exponent; factors++)
        for (size_t i = 0; i < count; i++)
            power[i] *= 1 - pieces->slowdown[i];
    for (size_t i = 0; !is_whole && i < count; i++)
        power[i] = plain_exp(curve.exponent * plain_log(power[i]));
    for (size_t i = 0; i < count; i++)
        pieces->load[i] *= 1 - curve.coverage + curve.coverage * power[i];
}

/* The window as one probe sees it, made in `total` unless it is one group's own. Its slowdown is
   the mean over its jobs. */
static const Pieces *sum_groups(const Feedback *feedback, const PowerSum *sum,
                                Pieces *restrict total)
{
    const Problem *problem = feedback->problem;
    const Group *groups = problem->tree->groups;
    const Fleet *fleet = &problem->tree->fleet;
    const bool varies = background_varies(problem, sum);
    if (sum->end == sum->first + 1 && groups[sum->first].power.net_swing == sum->power.swing &&
        !varies && !fleet->schedule.is_used)
        return &feedback->groups[sum->first].pieces;

    total->count = feedback->window.count;
    total->from = feedback->groups->pieces.from;
    for (size_t i = 0; i < total->count; i++) {
        const double until = feedback->groups->pieces.until[i];
        total->until[i] = until;
        total->load[i] = varies ? background_load(problem, sum, until - problem->step, until) : 0;
        total->slowdown[i] = 0;
    }
    for (size_t group = sum->first; group < sum->end; group++) {
        const Pieces *own = &feedback->groups[group].pieces;
        const double share = group_share(&groups[group], sum);
        const double weight = groups[group].power.swing / sum->power.swing;
        for (size_t i = 0; i < total->count; i++) {
            total->load[i] += share * own->load[i];
            total->slowdown[i] += weight * own->slowdown[i];
        }
        for (size_t i = 0; fleet->schedule.is_used && i < total->count; i++)
            total->load[i] += rest_watts(&feedback->groups[group], fleet, i) / sum->power.swing;
    }
    return total;
}

void feedback_close_window(Feedback *feedback)
{
    const ControlTree *tree = feedback->problem->tree;
    const Probes *probes = feedback->problem->probes;
    for (size_t i = 0; i < tree->group_count; i++)
        integrate_edges(feedback, &feedback->groups[i]);
    if (feedback->any_implicit)
        correct_slowdowns(&feedback->predictor, feedback->window);
    for (size_t i = 0; i < tree->group_count; i++) {
        GroupState *group = &feedback->groups[i];
        if (tree->groups[i].curve.exponent != 0)
            apply_power_curve(&group->pieces, tree->groups[i].curve);
        for (size_t step = 0; group->later_means && step < group->pieces.count; step++)
            group->pieces.load[step] += later_load(group, &tree->fleet, tree->groups[i].curve, step,
                                                   1 - group->pieces.slowdown[step]);
    }
    for (size_t i = 0; i < probes->count; i++) {
        Pieces total;
        const Pieces *pieces = sum_groups(feedback, &probes->items[i].sum, &total);
        if (feedback->problem->storage && &probes->items[i] == probes->whole) {
            storage_supply(feedback->problem->storage, pieces, &total);
            pieces = &total;
        }
        if (i < tree->controller_count)
            grid_controller_sense(&feedback->controllers[i], feedback->window, pieces->load);
        probe_add(&probes->items[i], pieces);
    }
}
