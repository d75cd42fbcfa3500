#include "report/cautions.h"

#include "store/field_stats.h"
#include "study/models.h"

/* The bits of a model's status that concern one variable alone; with NULL, any one. */
static unsigned own_cautions(const Field *status, const char *variable)
{
    unsigned bits = 0;
    for (size_t i = 0; i < MODEL_COUNT; i++) {
        const Model *model = models[i];
        if (strcmp(status->metadata.name, phrase_format("%s_status", model->name).text) != 0)
            continue;
        for (size_t k = 0; k < model->variable_count; k++)
            if (!variable || strcmp(variable, model->variables[k].name) == 0)
                bits |= model->variables[k].own_cautions;
    }
    return bits;
}

bool list_cautions(const Result *result, const Selection *selection, const char *variable,
                   Warnings *cautions, Error *error)
{
    const Layout *layout = &result->layout;
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        const unsigned shown =
            variable ? own_cautions(field, variable) : ~own_cautions(field, NULL);
        if (!field->cautions || field->own_rank > 0 || shown == 0)
            continue;
        FieldStats stats;
        if (!gather_stats(result, field, selection, &stats, error))
            return false;
        const int model_length = (int)(strlen(field->metadata.name) - strlen("_status"));
        for (size_t bit = 0; bit < MAX_FLAG_BITS && field->cautions[bit]; bit++) {
            if (stats.with_bit[bit] == 0 || !(shown >> bit & 1))
                continue;
            const Phrase where =
                phrase_format(" at %zu of %zu points", stats.with_bit[bit], stats.counts[0]);
            warnings_add(cautions, "%.*s%s: %s", model_length, field->metadata.name,
                         stats.counts[0] > 1 ? where.text : "", field->cautions[bit]);
        }
    }
    return true;
}
