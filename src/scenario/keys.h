/* Looks up keys in the table. */
#pragma once

#include "scenario/key_table.h"
#include "text/words.h"

/* The key behind a member of Settings, as in KEY(throttle.delay). */
#define KEY(member) key_at(offsetof(Settings, member))
const Key *key_at(size_t offset);

/* The place of a key in the table. A domain's keys have none. */
static inline size_t key_index(const Key *key)
{
    return (size_t)(key - keys);
}

/* The unit of a number that names none. */
static inline Unit key_bare_unit(const Key *key)
{
    return (Unit){.scale = key->counts_iterations ? SCALE_PERIOD : SCALE_SI, .factor = 1};
}

/* Whether the waveform keys give the jobs their stages. A fleet file's own columns come first. */
static inline bool keys_give_stages(const Settings *settings)
{
    const WaveformSettings *lists = &settings->waveform;
    return lists->shares.count + lists->levels.count + lists->susceptibility.count > 0 &&
           !(settings->file_columns & (HAS_DUTY | HAS_WAVEFORM));
}

/* Whether any job may pause. */
static inline bool may_pause(const Settings *settings)
{
    return isfinite(settings->pause.every) || settings->file_columns & HAS_PAUSE_EVERY;
}

static inline bool has_storage(const Settings *settings)
{
    return settings->storage.power > 0;
}

static inline bool throttle_senses_storage(const Settings *settings)
{
    return has_storage(settings) && settings->storage.throttle_senses == SENSES_GRID;
}

/* Two scenarios have their own copies of a domain's keys. */
bool same_key(const Key *a, const Key *b);

/* Finds a key in any letter case, or says what may have been meant. */
const Key *key_find(const char *name, Error *error);

/* Whether the name is the section's own, or one below it. A key is in a section only if below. */
bool name_is_within(const char *name, const char *section);
bool key_is_in(const Key *key, const char *section);

/* Whether `name` is the first part of some key's name. */
bool key_is_section(const char *name);

/* Says why the key has no effect at a point, or returns NULL if it has one. */
const char *key_unused_reason(const Key *key, const Settings *settings);

/* The name with "_" for ".", as axes and stored input files have it. */
Phrase key_flat_name(const Key *key);
