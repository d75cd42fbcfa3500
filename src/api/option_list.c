#include "api/option_list.h"

static bool add_option(OptionList *list, const char *text, const struct option *known,
                       const char *command, Error *error)
{
    const size_t length = strcspn(text, "=");
    const Phrase name = phrase_format("--%.*s", (int)length, text);
    const struct option *found = known;
    while (found->name && strcmp(found->name, name.text + strlen("--")) != 0)
        found++;
    if (!found->name)
        return refuse_option(name.text, known, command, error);
    const bool has_value = text[length] == '=';
    if (found->has_arg == (has_value ? no_argument : required_argument))
        return REFUSE(error, "%s %s value", name.text, has_value ? "takes no" : "needs a");
    if (list->count == MAX_LISTED_OPTIONS)
        return REFUSE(error, "there are over %d options", MAX_LISTED_OPTIONS);
    char *value = has_value ? strdup(text + length + 1) : NULL;
    list->items[list->count].option = found->val;
    list->items[list->count++].value = value;
    return value || !has_value || OUT_OF_MEMORY(error);
}

bool option_list_read(OptionList *list, const char *const *options, const struct option *known,
                      const char *command, Error *error)
{
    for (; options && *options; options++)
        if (!add_option(list, *options, known, command, error))
            return false;
    return true;
}

void option_list_free(OptionList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].value);
}
