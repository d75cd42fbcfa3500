#include "cli/view.h"

bool view_add_axis_option(View *view, int option, char *argument, Error *error)
{
    if (view->axis_option_count == COUNT_OF(view->axis_options))
        return REFUSE(error, "there are more --at and --mean options than axes");
    view->axis_options[view->axis_option_count++] = (AxisOption){option, argument};
    return true;
}

static bool apply_axis_option(View *view, AxisOption given, Error *error)
{
    const Layout *layout = &view->result->layout;
    if (given.option == OPTION_MEAN)
        return selection_average(&view->selection, layout, given.argument, error);
    const char *value = split_assignment(given.argument, "--at", "AXIS=VALUE", error);
    if (!value)
        return false;
    return selection_pick(&view->selection, layout, given.argument, value, error);
}

static bool add_field(View *view, const char *name, Error *error)
{
    const Field *field = field_named(&view->result->layout, name, error);
    if (!field)
        return false;
    for (size_t i = 0; i < view->field_count; i++)
        if (view->fields[i] == field)
            return true;
    view->fields[view->field_count++] = field;
    return true;
}

bool view_open(View *view, int count, char **arguments, Error *error)
{
    if (count == 0)
        return REFUSE(error, "name a result file");
    view->path = arguments[0];
    view->result = result_open(view->path, error);
    if (!view->result)
        return false;
    if (layout_rows(&view->result->layout) == 0)
        return REFUSE(error, "'%s' has no points: there were more shards than tasks", view->path);
    for (int i = 1; i < count; i++)
        if (!add_field(view, arguments[i], error))
            return WITHIN(error, "%s", view->path);
    for (size_t i = 0; i < view->axis_option_count; i++)
        if (!apply_axis_option(view, view->axis_options[i], error))
            return WITHIN(error, "%s", view->path);
    return true;
}

void view_close(View *view)
{
    selection_free(&view->selection);
    result_close(view->result);
}
