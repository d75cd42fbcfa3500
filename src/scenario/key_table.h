/* Every key of a scenario, declared once. Parsing, validation, `capsync keys`, the stored scenario
   and the reference page all come from this table. */
#pragma once

#include "scenario/settings.h"
#include "text/units.h"

typedef enum {
    KEY_NUMBER,
    KEY_INTEGER,
    KEY_CHOICE,
    KEY_FLAG,
    KEY_CHOICE_SET, /* any of the choices, as bits */
    KEY_LIST,       /* of numbers; its value is how many */
    KEY_FILE,       /* the path of an input file */
    KEY_RECORDS,    /* a list of rows with keys of their own; its value is how many */
} KeyType;

typedef struct {
    double low, high;
    bool above_low, below_high; /* whether that end is left out */
} Range;

/* The settings under which a key has no effect. */
typedef enum {
    ALWAYS_USED,
    FILE_LISTS_JOBS,
    KEYS_GIVE_STAGES,
    FILE_GIVES_STAGES,
    NO_PAUSES,
    NO_START_OR_STOP,
    NOT_CAP_LAW,
    NOT_PI_LAW,
    NO_GAIN,
    POWER_IS_FIXED,
    NOT_DIMMER,
    NO_OUTAGE,
    NO_STORAGE,
    NO_BACKGROUND_FILE,
    NO_RULE,
    NOT_ALIGNED,
    NO_KICK,
    NO_TIMETABLE,
    EXACT_METHOD,
    NO_STAGGER,
    NO_CLOCK_READ,
    FILE_GIVES_CURVE,
} UnusedCondition;

typedef struct Key {
    const char *name;
    size_t offset; /* in Settings */
    KeyType type;
    UnitSet units;
    Range range;
    bool may_be_none;
    bool none_is_auto;      /* "auto" is its word for none */
    bool counts_iterations; /* unless it has a unit of time; T is then the job's own iteration */
    size_t max_items;       /* of a list; 0 stands for MAX_LIST */
    bool sums_to_one;       /* a list whose last item makes up for a change in any other */
    const char *const *choices;
    const char *default_text;
    const char *default_rule; /* when the default depends on other keys, how */
    unsigned models;          /* those that read it */
    bool hidden;              /* an axis that capsync adds itself, and not a key for users */
    bool chooses_variables;   /* and changes no number */
    UnusedCondition unused_if;
    unsigned file_column; /* HAS_DUTY or the like, if that column of fleet.file overrides it */
    const char *help;
    const char *summary; /* in a few words; only the keys that most scenarios need have one */

    /* A domain's key has the offset of the key that it stands in for. */
    const struct Key *base;
    const char *domain;

    /* The key of one item of a list, which is counted from 1; see list_item.h. */
    const struct Key *list;
    size_t item;
} Key;

enum { MAX_KEYS = 192 };

extern const Key keys[];
extern const size_t key_count;
extern const char *const model_names[], *const rule_measure_names[];
