#include "cli/view.h"

bool view_note(View *view, int option, char *argument, Error *error)
{
    if (view->request_count == COUNT_OF(view->requests))
        return REFUSE(error, "there are more --at and --mean options than axes");
    view->requests[view->request_count].option = option;
    view->requests[view->request_count++].argument = argument;
    return true;
}

static bool apply_request(View *view, int option, char *axis, Error *error)
{
    const Layout *layout = &view->result->layout;
    if (option == OPTION_MEAN)
        return selection_average(&view->selection, layout, axis, error);
    const char *value = split_assignment(axis, "--at", "AXIS=VALUE", error);
    return value && selection_pick(&view->selection, layout, axis, value, error);
}

static bool add_field(View *view, const char *name, Error *error)
{
    const Field *field = field_named(&view->result->layout, name, error);
    for (size_t i = 0; i < view->field_count; i++)
        if (view->fields[i] == field)
            return true;
    if (field)
        view->fields[view->field_count++] = field;
    return field != NULL;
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
    bool ok = true;
    for (int i = 1; ok && i < count; i++)
        ok = add_field(view, arguments[i], error);
    for (size_t i = 0; ok && i < view->request_count; i++)
        ok = apply_request(view, view->requests[i].option, view->requests[i].argument, error);
    return ok || WITHIN(error, "%s", view->path);
}
