/* Saving and restoring the state of the delay equation. */
#include "support.h"

#include "dde/state.h"

#define LOOP "throttle.delay=1 throttle.power_exponent=2 "
#define EXPECT_SAME_BYTES(a, b, size) \
    cr_expect(memcmp((const char *)(a), (const char *)(b), size) == 0, #a)

static void fill_with_draws(RunState *state, const ControlTree *tree)
{
    state->elapsed = draw(0, 1e6);
    for (size_t job = 0; job < tree->fleet.count; job++)
        state->phases[job] = draw(-1e6, 1e6);
    for (size_t i = 0; i < tree->controller_count; i++) {
        ControllerState *own = &state->controllers[i];
        own->law.command = draw(0, tree->controllers[i].throttle.max_command);
        for (size_t k = 0; k < MAX_LAW_MEMORY; k++)
            own->law.memory[k] = draw(-1, 1);
        for (size_t k = 0; k < 100 * i; k++)
            history_append(&own->history, (double)k - 1000 + draw(0, 1), draw(0, 1));
    }
}

/* A load is saved in watts, so it comes back with the rounding of that conversion and no more. */
static void expect_same_history(const History *saved, const History *restored, const PowerSum *sum)
{
    cr_assert_eq(restored->count, saved->count);
    for (size_t k = 0; k < saved->count; k++) {
        const HistoryPiece *piece = &saved->pieces[k];
        cr_expect_eq(restored->pieces[k].until, piece->until);
        cr_expect_eq(restored->pieces[k].load, watts_to_load(sum, load_to_watts(sum, piece->load)));
        EXPECT_NEAR(restored->pieces[k].load, piece->load, 1e-15);
    }
}

static void expect_round_trip(const Point *point)
{
    ControlTree tree;
    RunState saved, restored;
    Buffer buffer = {0};
    Error error;
    cr_assert(control_tree_build(&tree, point, &error));
    cr_assert(state_start(&saved, &tree, point));
    fill_with_draws(&saved, &tree);
    state_save(&saved, &tree, &buffer);
    cr_assert(!buffer.out_of_memory);
    cr_assert(state_restore(&restored, &tree, buffer.bytes));

    cr_expect_eq(restored.elapsed, saved.elapsed);
    EXPECT_SAME_BYTES(restored.phases, saved.phases, tree.fleet.count * sizeof(double));
    cr_assert_eq(restored.controller_count, tree.controller_count);
    for (size_t i = 0; i < tree.controller_count; i++) {
        EXPECT_SAME_BYTES(&restored.controllers[i].law, &saved.controllers[i].law,
                          sizeof(LawState));
        expect_same_history(&saved.controllers[i].history, &restored.controllers[i].history,
                            &tree.controllers[i].sum);
    }
    free(buffer.bytes);
    state_free(&saved);
    state_free(&restored);
    control_tree_free(&tree);
}

Test(state, is_restored_as_it_was_saved)
{
    expect_round_trip(point_with("fleet.jobs=1"));
    expect_round_trip(point_with(LOOP "fleet.jobs=77 throttle.law=dimmer throttle.cap=70%%"));
    expect_round_trip(point_with(LOOP "fleet.jobs=61 domains=[{name:\ttop,cap:\t70%%,law:\tdimmer},"
                                      "{name:\tleaf,parent:\ttop,count:\t3,cap:\t75%%}]"));
}
