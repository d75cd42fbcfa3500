#include "scenario/keys.h"

#include <ctype.h>
#include <string.h>

const Key *key_at(size_t offset)
{
    const Key *key = keys;
    while (key->offset != offset)
        key++;
    return key;
}

bool same_key(const Key *a, const Key *b)
{
    return a == b || (a->domain && a->base == b->base && a->item == b->item &&
                      strcasecmp(a->domain, b->domain) == 0);
}

static const char *last_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

const Key *key_find(const char *name, Error *error)
{
    Suggestion suggestion = {.word = name};
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden && strcasecmp(name, key->name) == 0)
            return key;
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden)
            suggestion_offer(&suggestion, key->name);
    /* The right word in the wrong section, or in none. */
    for (const Key *key = keys; !suggestion.best && key < keys + key_count; key++)
        if (!key->hidden && strcasecmp(last_part(name), last_part(key->name)) == 0)
            suggestion.best = key->name;
    error_set(error, FAULT_INPUT, "unknown key '%.80s'%s", name,
              suggestion_phrase(&suggestion, "'capsync keys' lists them").text);
    return NULL;
}

bool name_is_within(const char *name, const char *section)
{
    const size_t length = strlen(section);
    return strncasecmp(name, section, length) == 0 && (name[length] == '.' || !name[length]);
}

bool key_is_in(const Key *key, const char *section)
{
    return name_is_within(key->name, section) && key->name[strlen(section)] == '.';
}

bool key_is_section(const char *name)
{
    for (const Key *key = keys; key < keys + key_count; key++)
        if (key_is_in(key, name))
            return true;
    return false;
}

static const RuleSettings *rule_of(const Key *key, const Settings *settings)
{
    const size_t place = key->offset - offsetof(Settings, limits.rules);
    return &settings->limits.rules[place / sizeof(RuleSettings)];
}

static const char *unused_reason(const Key *key, const Settings *settings)
{
    const UnusedCondition condition = key->unused_if;
    const int law = settings->throttle.law, policy = settings->stagger.policy;
    const bool takes_band = law == LAW_CAP || law == LAW_PI;
    const unsigned columns = settings->file_columns;
    switch (condition) {
    case ALWAYS_USED:
        break;
    case FILE_LISTS_JOBS:
        return settings->fleet.file ? "fleet.file lists the jobs" : NULL;
    case KEYS_GIVE_STAGES:
        return keys_give_stages(settings) ? "waveform.shares gives the stages" : NULL;
    case FILE_GIVES_STAGES:
        return columns & (HAS_DUTY | HAS_WAVEFORM) ? "fleet.file has a duty or shares column"
                                                   : NULL;
    case NO_PAUSES:
        return !may_pause(settings) ? "pause.every is none" : NULL;
    case NO_START_OR_STOP:
        return !(columns & HAS_START_OR_STOP) ? "no fleet.file gives a start or a stop" : NULL;
    case NOT_CAP_LAW:
        return !takes_band ? "throttle.law is not cap or pi" : NULL;
    case NOT_PI_LAW:
        return law != LAW_PI ? "throttle.law is not pi" : NULL;
    case NO_GAIN:
        if (takes_band && isfinite(settings->throttle.band))
            return "throttle.band sets the gain";
        return law == LAW_DIMMER ? "throttle.law is dimmer" : NULL;
    case POWER_IS_FIXED:
        return settings->throttle.power_exponent == 0 ? "throttle.power_exponent is 0" : NULL;
    case NOT_DIMMER:
    case NO_OUTAGE:
        if (condition == NO_OUTAGE && isinf(settings->dimmer.outage_at))
            return "dimmer.outage_at is none";
        return law != LAW_DIMMER ? "throttle.law is not dimmer" : NULL;
    case NO_BACKGROUND_FILE:
        return !settings->background.file ? "background.file is none" : NULL;
    case NO_STORAGE:
        return !has_storage(settings) ? "storage.power is 0 (assess still sizes by it)" : NULL;
    case NO_RULE:
        return isinf(rule_of(key, settings)->max) ? "its rule has no max" : NULL;
    case NOT_ALIGNED:
        return settings->start.phases != START_ALIGNED ? "start.phases is not aligned" : NULL;
    case NO_KICK:
        return isinf(settings->kick.at) ? "kick.at is none" : NULL;
    case NO_TIMETABLE:
        return isinf(settings->scatter.timetable) ? "scatter.timetable is none" : NULL;
    case EXACT_METHOD:
        return settings->run.method == METHOD_EXACT ? "run.method exact takes no steps" : NULL;
    case NO_STAGGER:
        return policy == POLICY_NONE ? "stagger.policy is none" : NULL;
    case NO_CLOCK_READ:
        if (!(settings->models & 1U << MODEL_CLOCK) && policy != POLICY_ADAPTIVE)
            return "stagger.policy is not adaptive";
        break;
    case FILE_GIVES_CURVE:
        return settings->provision.file ? "provision.file gives the curve" : NULL;
    }
    return NULL;
}

const char *key_unused_reason(const Key *key, const Settings *settings)
{
    if (settings->file_columns & key->file_column)
        return "fleet.file has that column";
    return unused_reason(key, settings);
}

Phrase key_flat_name(const Key *key)
{
    Phrase flat = {""};
    for (size_t i = 0; key->name[i]; i++)
        flat.text[i] = (char)(key->name[i] == '.' ? '_' : tolower((unsigned char)key->name[i]));
    return flat;
}
