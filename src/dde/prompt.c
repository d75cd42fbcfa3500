#include "dde/prompt.h"

typedef struct {
    const Pacer *pacer;
    const Controller *controller;
    double known,
        share; /* its reading is the first, plus the second for each watt that jobs draw */
} Loop;

ALWAYS_INLINE double response_to(const Loop *loop, double slowdown)
{
    const PowerSum *feed = &loop->controller->feed;
    double watts = 0;
    for (size_t i = feed->first; i < feed->end; i++) {
        const Group *group = &loop->pacer->problem->tree->groups[i];
        const Pieces *step = &loop->pacer->teams[i].pieces;
        watts += group->supply.drawn * step->load[0] *
                 power_fraction(group->draw, 1 - greater(slowdown, step->slowdown[0]));
    }
    return throttle_slowdown(&loop->controller->throttle, loop->known + loop->share * watts);
}

static double excess(double slowdown, void *context)
{
    return response_to(context, slowdown) - slowdown;
}

static double solve_loop(const Pacer *pacer, const Regulator *regulator)
{
    Loop loop = {pacer, regulator->controller};
    regulator_foresee(regulator, &loop.known, &loop.share);
    if (loop.controller->feed.has_background && pacer->problem->point->settings.background.file) {
        const double from = regulator->tap->meter.now;
        loop.known += loop.share * background_load(pacer->problem, &loop.controller->feed, from,
                                                   from + pacer->problem->step);
    }
    loop.share *= regulator->per_watt;
    /* Slowing lowers the load, so the answer lies between 0 and the response at full speed. */
    const double at_full_speed = response_to(&loop, 0);
    if (!pacer->slowing_saves || at_full_speed == 0 || excess(at_full_speed, &loop) == 0)
        return at_full_speed;
    return solve_root(excess, &loop, 0, at_full_speed);
}

/* From the leaves up, as for the operating point. */
static void solve_loops(Pacer *pacer)
{
    const ControlTree *tree = pacer->problem->tree;
    for (size_t i = 0; i < tree->group_count; i++)
        pacer->teams[i].pieces.slowdown[0] = pacer->teams[i].commanded;
    for (size_t index = tree->controller_count; index-- > 0;) {
        if (!regulator_is_prompt(&pacer->regulators[index]))
            continue;
        const double slowdown = solve_loop(pacer, &pacer->regulators[index]);
        const PowerSum *feed = &tree->controllers[index].feed;
        for (Team *team = pacer->teams + feed->first; team < pacer->teams + feed->end; team++)
            team->pieces.slowdown[0] = greater(team->pieces.slowdown[0], slowdown);
    }
}

void predict_slowdowns(Pacer *pacer)
{
    Team *end = pacer->teams + pacer->problem->tree->group_count;
    for (Team *team = pacer->teams; team < end; team++) {
        team->commanded = team->pieces.slowdown[0];
        team->pieces.load[0] = (double)(int64_t)team->level * team->per_weight;
    }
    solve_loops(pacer);
    for (Team *team = pacer->teams; team < end; team++) {
        double *slowdown = team->pieces.slowdown;
        *slowdown = clamp(*slowdown + team->owed, -1, (1 + pacer->most) / 2);
        team->owed -= *slowdown;
    }
}

void correct_slowdowns(Pacer *pacer)
{
    solve_loops(pacer);
    for (size_t i = 0; i < pacer->problem->tree->group_count; i++)
        pacer->teams[i].owed += pacer->teams[i].pieces.slowdown[0];
}
