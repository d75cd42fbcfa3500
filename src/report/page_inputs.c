#include "report/page_inputs.h"

#include "report/html.h"
#include "scenario/value.h"
#include "scenario/write.h"

/* A longer input file would take too many pages. */
enum { MOST_QUOTED_BYTES = 20000 };

static void write_value(FILE *page, const Key *key, const Entry *entry)
{
    const char *unit = unit_symbol(key->units.dimension, SCALE_SI);
    if (entry->path) {
        html_text(page, entry->path);
    } else if (key->type == KEY_LIST) {
        for (size_t i = 0; i < (size_t)entry->value.number; i++)
            fprintf(page, "%s%s", i > 0 ? ", " : "", value_text(key, entry->items[i]).text);
    } else if (key->type == KEY_NUMBER && entry->value.scale == SCALE_SI &&
               isfinite(entry->value.number) && key->units.dimension != UNITLESS) {
        fputs(format_value(entry->value.number, unit).text, page);
    } else {
        html_text(page, value_text(key, entry->value).text);
    }
}

/* The limits and the runs are told elsewhere. Of the defaults, those that switch nothing on are
   left out. */
static bool is_an_input(const Key *key, const Entry *entry, bool is_stated)
{
    static const char *const elsewhere[] = {"models", "limits", "run", "record", "start", "kick"};
    for (size_t i = 0; i < COUNT_OF(elsewhere); i++)
        if (name_is_within(key->name, elsewhere[i]))
            return false;
    const double number = entry->value.number;
    const bool is_off = isinf(number) || (number == 0 && key->type != KEY_CHOICE);
    return is_stated || !is_off || key == KEY(throttle.power_exponent) || key == KEY(fleet.jitter);
}

static void write_keys(FILE *page, const Study *study, const Scenario *scenario)
{
    fputs("<table>\n<thead><tr><th>Key<th>Value<th>Source<th>Meaning</thead>\n", page);
    for (size_t i = 0; i < scenario_key_count(study->scenario); i++) {
        const Key *key = scenario_key(study->scenario, i);
        const Entry *entry = scenario_entry(study->scenario, key);
        const bool is_stated = scenario_states(scenario, key);
        if (!study->in_use[i] || key->hidden || !is_an_input(key, entry, is_stated))
            continue;
        fputs("<tr>", page);
        html_element(page, "td", key->name);
        fputs("<td>", page);
        write_value(page, key, entry);
        fprintf(page, "<td>%s", is_stated ? "stated" : "default");
        /* The first sentence or clause of its help. */
        const char *end = strstr(key->help, ". ");
        const int length = (int)(end ? (size_t)(end - key->help) + 1 : strlen(key->help));
        html_element(page, "td class=\"note\"", phrase_format("%.*s", length, key->help).text);
    }
    fputs("</table>\n", page);
}

void write_inputs(FILE *page, const Assessment *assessment, const Scenario *scenario)
{
    const Trial *trial = &assessment->classification.trial;
    const RunSettings *run = &trial_settings(trial)->run;
    fputs("<h2>Inputs and assumptions</h2>\n<ul>\n", page);
    fprintf(
        page,
        "<li>Each run lasts %s, of which the last %s are measured. There are %d seeds, each from "
        "a random start, from a common start, and with no throttle.\n",
        format_duration(run->duration).text, format_duration(run->duration - run->transient).text,
        SEEDS);
    fputs("<li>A job passes through stages of constant power, and the throttle slows it. The "
          "electrical network, voltage, cooling and the dynamics of power supplies are not "
          "modelled.\n"
          "<li>A band filter is a second-order Butterworth high-pass and low-pass. Spectra have a "
          "Hann taper; a line is the mean of two adjacent bins, scaled so that a sine never reads "
          "below its amplitude. An operator's own method may differ.\n"
          "<li>Each measure is the greatest that these runs gave. Other seeds and longer runs can "
          "give more. This is a simulation, and no proof of compliance.\n",
          page);
    for (size_t i = 0; i < assessment->warnings.count; i++) {
        fputs("<li><b>Warning:</b> ", page);
        html_text(page, assessment->warnings.lines[i]);
        fputs(".\n", page);
    }
    fputs("</ul>\n", page);
    write_keys(page, trial->study, scenario);
}

static void write_input_file(FILE *page, const Entry *entry)
{
    html_element(page, "h3", entry->path);
    if (strlen(entry->contents) <= MOST_QUOTED_BYTES)
        html_element(page, "pre", entry->contents);
    else
        fprintf(page, "<p>Its %s are too many to quote; keep the file with this page.</p>\n",
                format_bytes((double)strlen(entry->contents)).text);
}

/* Only stated keys are written, because an assessment chooses some of the others itself. */
bool write_reproduction(FILE *page, const Scenario *scenario)
{
    bool *stated = calloc(scenario_key_count(scenario), sizeof *stated);
    for (size_t i = 0; stated && i < scenario_key_count(scenario); i++) {
        const Key *key = scenario_key(scenario, i);
        stated[i] = scenario_states(scenario, key) || key->type == KEY_RECORDS;
    }
    char *yaml = stated ? scenario_to_yaml(scenario, stated) : NULL;
    free(stated);
    if (!yaml)
        return false;
    fputs("<h2>To reproduce this</h2>\n<p>Save this scenario as study.yaml. With "
          "capsync " CAPSYNC_VERSION
          ", run <code>capsync assess study.yaml --report study.html</code>.</p>\n",
          page);
    html_element(page, "pre id=\"scenario\"", yaml[0] ? yaml : "models: [dde]\n");
    free(yaml);
    for (size_t i = 0; i < key_count; i++)
        if (scenario->entries[i].contents)
            write_input_file(page, &scenario->entries[i]);
    return true;
}
