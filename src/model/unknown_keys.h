/* A solver that covers only part of a model lists the keys that it knows. Any other key, such as
   one that is added later, must then be at its default, and so cannot be ignored in silence. */
#pragma once

#include "model/model.h"
#include "scenario/entry.h"

typedef struct {
    const Key *keys[MAX_KEYS];
    Entry defaults[MAX_KEYS];
    size_t count;
} UnknownKeys;

/* Lists the model's keys that `known` leaves out. It names keys or sections, and ends in NULL. */
void unknown_keys_list(UnknownKeys *unknown, unsigned model, const char *const *known);

/* The first of them that has an effect on these settings and is not at its default, or NULL. */
const Key *unknown_key_in_use(const UnknownKeys *unknown, const Point *point,
                              const Settings *settings);
