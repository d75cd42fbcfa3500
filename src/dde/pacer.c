#include "dde/pacer.h"

#include "dde/prompt.h"

#include <stdlib.h>

size_t pacer_window(double delay, double step, double period)
{
    /* In a longer window jobs need a second round, which costs what the length saves. */
    return (size_t)clamp(lesser(whole_lag(delay, step), round(period / 2 / step)), 1, MAX_WINDOW);
}

bool pacer_start(Pacer *pacer, const Problem *problem)
{
    const ControlTree *tree = problem->tree;
    /* One step more than enough, so that the end of the run lies inside a window. */
    const double steps = floor(problem->duration / problem->step) + 2;
    pacer->problem = problem;
    pacer->steps = (uint64_t)steps;
    pacer->window = MAX_WINDOW;
    pacer->teams = calloc(tree->group_count, sizeof(Team));
    pacer->regulators = calloc(tree->controller_count, sizeof(Regulator));
    if (!pacer->teams || !pacer->regulators)
        return false;
    for (size_t i = 0; i < tree->controller_count; i++) {
        const Controller *controller = &tree->controllers[i];
        if (!regulator_start(&pacer->regulators[i], problem, i, steps))
            return false;
        pacer->window = min_size(
            pacer->window, pacer_window(controller->delay, problem->step, tree->fleet.mean_period));
        pacer->any_prompt |= regulator_is_prompt(&pacer->regulators[i]);
        pacer->slowing_saves |= controller->throttle.draw.exponent != 0;
        pacer->most = greater(pacer->most, controller->throttle.most);
    }
    return true;
}

void pacer_free(Pacer *pacer)
{
    for (size_t i = 0; pacer->regulators && i < pacer->problem->tree->controller_count; i++)
        regulator_free(&pacer->regulators[i]);
    free(pacer->regulators);
    free(pacer->teams);
}

void team_weigh(Team *team, Weights weights)
{
    team->level += weights.computing;
    team->weight += weights.all;
    team->per_weight = team->weight ? 1 / (double)team->weight : 0;
}

static void impose_dimmer(const Pacer *pacer, const Dimmer *dimmer, size_t group, uint64_t first,
                          size_t steps)
{
    const unsigned priority = pacer->problem->tree->groups[group].bench.priority;
    const double *notches = pacer->sum.slowdown, step = pacer->problem->step;
    double *slowdown = pacer->teams[group].pieces.slowdown;
    for (size_t i = 0; i < steps; i++) {
        const double from = (double)(first + i) * step;
        const double own = dimmer_slowdown(dimmer, notches[i], priority);
        const double lost =
            from + step > dimmer->outage_from ? dimmer_lost(dimmer, from, from + step) : 0;
        slowdown[i] = greater(slowdown[i], own + lost * (dimmer->fallback - own));
    }
}

static void impose(Pacer *pacer, Regulator *regulator, uint64_t first, size_t steps)
{
    const Controller *controller = regulator->controller;
    const double *commands = pacer->sum.slowdown;
    regulator_command(regulator, first, steps, pacer->sum.slowdown);
    for (size_t group = controller->feed.first; group < controller->feed.end; group++) {
        double *slowdown = pacer->teams[group].pieces.slowdown;
        if (controller->dims)
            impose_dimmer(pacer, &controller->dimmer, group, first, steps);
        else
            for (size_t i = 0; i < steps; i++)
                slowdown[i] = greater(slowdown[i], commands[i]);
    }
}

void pacer_plan(Pacer *pacer)
{
    const ControlTree *tree = pacer->problem->tree;
    const uint64_t first = clock_end(&pacer->teams->clock).time >> STEP_BITS;
    const size_t steps = min_size(pacer->window, pacer->steps - first);
    Team *end = pacer->teams + tree->group_count;
    for (Team *team = pacer->teams; team < end; team++)
        for (size_t i = 0; i < steps; i++)
            team->pieces.slowdown[i] = -1;
    for (size_t i = 0; i < tree->controller_count; i++)
        if (!regulator_is_prompt(&pacer->regulators[i]))
            impose(pacer, &pacer->regulators[i], first, steps);
    if (pacer->any_prompt)
        predict_slowdowns(pacer);
    for (Team *team = pacer->teams; team < end; team++)
        clock_open(&team->clock, team->pieces.slowdown, steps);
}

/* Makes each step a piece, whose load is for now the exact mean of the gate. */
static void integrate_edges(Team *restrict team, double step_length)
{
    Edges *edges = &team->edges;
    const double scale = team->per_weight / STEP_TICKS;
    const int64_t first_step = (int64_t)(team->clock.origin.time >> STEP_BITS);
    const size_t steps = team->pieces.count = team->clock.steps;
    uint64_t level = team->level;
    for (size_t step = 0; step < steps; step++) {
        /* Each change counts from its own time to the step's end. */
        const Ticks end = (step + 1) * STEP_TICKS;
        const uint64_t area = level * STEP_TICKS + edges->change[step] * end - edges->moment[step];
        level += edges->change[step];
        team->pieces.load[step] = (double)(int64_t)area * scale;
        team->pieces.until[step] = (double)(first_step + (int64_t)step + 1) * step_length;
        edges->change[step] = edges->moment[step] = 0;
    }
    team->level = level;
}

static void apply_draw(Pieces *pieces, PowerCurve draw)
{
    /* A poll holds the slowdown for many steps, and a power is slow to raise. */
    double slowdown = 0, share = 1;
    for (size_t step = 0; draw.exponent != 0 && step < pieces->count; step++) {
        if (pieces->slowdown[step] != slowdown) {
            slowdown = pieces->slowdown[step];
            share = power_fraction(draw, 1 - slowdown);
        }
        pieces->load[step] *= share;
    }
}

/* The window as one tap sees it. Its slowdown is the mean over its jobs. */
static const Pieces *pieces_at(Pacer *pacer, const Tap *tap)
{
    const Problem *problem = pacer->problem;
    const Group *groups = problem->tree->groups;
    const PowerSum *feed = &tap->feed;
    const bool varies = feed->has_background && problem->point->settings.background.file;
    if (feed->end == feed->first + 1 && groups[feed->first].supply.drawn == feed->supply.swing &&
        !varies)
        return &pacer->teams[feed->first].pieces;

    Pieces *restrict sum = &pacer->sum;
    const size_t steps = sum->count = pacer->teams->pieces.count;
    for (size_t i = 0; i < steps; i++) {
        const double until = sum->until[i] = pacer->teams->pieces.until[i];
        sum->load[i] = varies ? background_load(problem, feed, until - problem->step, until) : 0;
        sum->slowdown[i] = 0;
    }
    for (size_t group = feed->first; group < feed->end; group++) {
        const Pieces *own = &pacer->teams[group].pieces;
        const double share = group_share(&groups[group], feed);
        const double weight = groups[group].supply.swing / feed->supply.swing;
        for (size_t i = 0; i < steps; i++) {
            sum->load[i] += share * own->load[i];
            sum->slowdown[i] += weight * own->slowdown[i];
        }
    }
    return sum;
}

void pacer_settle(Pacer *pacer)
{
    const ControlTree *tree = pacer->problem->tree;
    const Taps *taps = pacer->problem->taps;
    for (size_t i = 0; i < tree->group_count; i++)
        integrate_edges(&pacer->teams[i], pacer->problem->step);
    if (pacer->any_prompt)
        correct_slowdowns(pacer);
    for (size_t i = 0; i < tree->group_count; i++)
        apply_draw(&pacer->teams[i].pieces, tree->groups[i].draw);
    for (size_t i = 0; i < taps->count; i++) {
        const Pieces *pieces = pieces_at(pacer, &taps->items[i]);
        if (i < tree->controller_count)
            regulator_sense(&pacer->regulators[i], pieces->load, pieces->count);
        meter_add(&taps->items[i].meter, pieces);
    }
}
